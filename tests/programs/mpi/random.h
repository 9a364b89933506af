// A random, valid MPI program. All ranks draw the same plan from the seed, one step at a time.
#pragma once

#include "expect.h"

enum { MAX_RANKS = 8 };

// A number below `limit`: the same one in all members of a communicator, or this rank's own.
int shared_choice(int limit);
int own_choice(int limit);

// Timing decides how often this one is drawn, so it has a sequence apart from the plan.
int poll_choice(int limit);

// A communicator as one member sees it.
struct team {
    MPI_Comm comm;
    int rank, size;
    int partners; // the ranks that it can address
    bool is_inter;
    bool is_first;              // of the two sides, or the only one
    int world_ranks[MAX_RANKS]; // of the partners
};
struct team team_of(MPI_Comm comm);

// Makes a communicator with one of the constructors. It may be MPI_COMM_NULL.
MPI_Comm derive_communicator(const struct team *parent);
MPI_Comm make_grid(const struct team *parent);
MPI_Comm make_graph(const struct team *parent);
MPI_Comm make_chain(const struct team *parent);
MPI_Comm make_bridge(const struct team *parent);
void free_communicator(MPI_Comm *comm);

void exchange_messages(const struct team *team, int first_tag);
enum { TAGS_A_STEP = 4 };

// Ends all the requests, with any of the waits and tests.
void complete(int count, MPI_Request requests[]);

// Statuses full of stale bytes, or the constant that ignores them.
MPI_Status *any_statuses(void);
enum { MAX_REQUESTS = 128 };

enum form { BLOCKING, IMMEDIATE, PERSISTENT, FORM_COUNT };
extern const int collective_kinds;

// Does nothing where the communicator does not allow that kind.
void run_collective(const struct team *team, int kind, enum form form, bool in_place);
