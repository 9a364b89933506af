// random SEED STEPS: random steps. random SEED: every collective, in every form.
#include "random.h"

#include <stdint.h>
#include <stdlib.h>

enum { SLOTS = 6 };

static uint64_t shared_state, own_state, poll_state;

static int draw(uint64_t *state, int limit) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93U;
    return (int)((bits ^ bits >> 32) % (uint64_t)limit);
}

int shared_choice(int limit) {
    return draw(&shared_state, limit);
}

int own_choice(int limit) {
    return draw(&own_state, limit);
}

int poll_choice(int limit) {
    return draw(&poll_state, limit);
}

// The members of a communicator all hold it in the same slot. Ranks in different communicators
// draw different amounts in a step, so each step starts afresh.
static void take_step(MPI_Comm slots[SLOTS], uint64_t seed, int step) {
    shared_state = seed << 32 | (uint64_t)step;
    int action = shared_choice(8), slot = shared_choice(SLOTS);
    int target = 1 + shared_choice(SLOTS - 1);
    bool derives = action < 2 && target != slot;
    if (derives)
        free_communicator(&slots[target]);
    if (slots[slot] == MPI_COMM_NULL)
        return;
    struct team team = team_of(slots[slot]);
    if (derives) {
        slots[target] = derive_communicator(&team);
    } else if (action < 6) {
        exchange_messages(&team, step * TAGS_A_STEP);
    } else {
        int kind = shared_choice(collective_kinds), form = shared_choice(PERSISTENT);
        run_collective(&team, kind, form, shared_choice(2));
    }
}

static void take_steps(uint64_t seed, int steps) {
    MPI_Comm slots[SLOTS] = {MPI_COMM_WORLD};
    struct team world = team_of(MPI_COMM_WORLD);
    for (int slot = 1; slot < SLOTS; slot++) {
        shared_state = ~(seed << 32 | (uint64_t)slot);
        slots[slot] = derive_communicator(&world);
    }
    for (int step = 0; step < steps; step++)
        take_step(slots, seed, step);
    for (int slot = 1; slot < SLOTS; slot++)
        free_communicator(&slots[slot]);
}

static void run_every_collective(MPI_Comm comm) {
    struct team team = team_of(comm);
    for (int kind = 0; kind < collective_kinds; kind++)
        for (int form = 0; form < 2 * FORM_COUNT; form++)
            run_collective(&team, kind, form / 2, form % 2);
    free_communicator(&comm);
}

int main(int count, char **arguments) {
    static char attached[1 << 22];
    uint64_t seed = strtoull(arguments[1], NULL, 10);
    start();
    CHECK(world_size <= MAX_RANKS);
    shared_state = seed;
    own_state = seed * MAX_RANKS + (uint64_t)world_rank;
    poll_state = ~own_state;
    COUNTED(MPI_Buffer_attach, attached, sizeof attached);
    if (count > 2) {
        take_steps(seed, (int)strtol(arguments[2], NULL, 10));
    } else {
        struct team world = team_of(MPI_COMM_WORLD);
        run_every_collective(make_grid(&world));
        run_every_collective(make_graph(&world));
        run_every_collective(make_chain(&world));
        run_every_collective(make_bridge(&world));
    }
    finish();
}
