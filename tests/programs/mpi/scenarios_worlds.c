// Communicators that do not come from MPI_COMM_WORLD alone.
#include "scenarios.h"

static void swap(MPI_Comm comm, int peer, int world_peer, int ints) {
    int buffer[16] = {0};
    expect_message(world_peer, ints, ints * 4L);
    CALL(MPI_Sendrecv_replace, buffer, ints, MPI_INT, peer, ints, MPI_ANY_SOURCE, ints, comm,
         MPI_STATUS_IGNORE);
}

static void disconnect(MPI_Comm comm) {
    expect_collective("free_communicator", 0, 0);
    CALL(MPI_Comm_disconnect, &comm);
}

// Two ranks, each on its own side.
void connect_halves(void) {
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm link;
    if (world_rank == 0)
        CALL(MPI_Open_port, MPI_INFO_NULL, port);
    expect_collective("broadcast", world_rank ? 0 : sizeof port, world_rank ? sizeof port : 0);
    CALL(MPI_Bcast, port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
    expect_collective("create_communicator", 0, 0);
    if (world_rank == 0)
        CALL(MPI_Comm_accept, port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link);
    else
        CALL(MPI_Comm_connect, port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link);
    CALL(MPI_Comm_set_name, link, "the link");
    swap(link, 0, 1 - world_rank, 3);
    disconnect(link);
}

// Two parents start two children, twice. The children are ranks 2 and 3, then 4 and 5.
static void talk_across(MPI_Comm link, bool is_child, int other_first) {
    MPI_Comm merged;
    int own = world_rank % 2;
    swap(link, own, other_first + own, 2);
    expect_collective("create_communicator", 0, 0);
    CALL(MPI_Intercomm_merge, link, is_child, &merged);
    swap(merged, (is_child ? 0 : 2) + 1 - own, other_first + 1 - own, 5);
    expect_collective("free_communicator", 0, 0);
    CALL(MPI_Comm_free, &merged);
    disconnect(link);
}

void spawn(void) {
    char *program = (char *)program_path, *words[] = {"spawned", NULL};
    MPI_Comm link;
    start();
    for (int first = 2; first <= 4; first += 2) {
        expect_collective("create_communicator", 0, 0);
        if (first == 2)
            CALL(MPI_Comm_spawn, world_rank ? program : NULL, world_rank ? words : NULL, 2,
                 MPI_INFO_NULL, 1, MPI_COMM_WORLD, &link, MPI_ERRCODES_IGNORE);
        else
            CALL(MPI_Comm_spawn_multiple, 2, (char *[]){program, program},
                 (char **[]){words, words}, (int[]){1, 1},
                 (MPI_Info[]){MPI_INFO_NULL, MPI_INFO_NULL}, 0, MPI_COMM_WORLD, &link,
                 MPI_ERRCODES_IGNORE);
        expect_collective("broadcast", world_rank ? 0 : 4, 0);
        CALL(MPI_Bcast, &first, 1, MPI_INT, world_rank ? MPI_PROC_NULL : MPI_ROOT, link);
        talk_across(link, false, first);
    }
    finish();
}

void spawned(void) {
    MPI_Comm link;
    int first, rank;
    CALL(MPI_Init, NULL, NULL);
    MPI_Comm_get_parent(&link);
    MPI_Comm_rank(link, &rank);
    CALL(MPI_Bcast, &first, 1, MPI_INT, 0, link);
    expect_open(first + rank, 2);
    expect_collective("broadcast", 0, 4);
    talk_across(link, true, 0);
    finish();
}

#if MPI_VERSION >= 4
// Two ranks that never call MPI_Init.
void session(void) {
    MPI_Session session;
    MPI_Group world, reversed, self, peer;
    MPI_Comm comms[2];
    int rank;
    CALL(MPI_Session_init, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    CALL(MPI_Group_from_session_pset, session, "mpi://WORLD", &world);
    MPI_Group_rank(world, &rank);
    expect_open(rank, 2);
    CALL(MPI_Group_incl, world, 2, (int[]){1, 0}, &reversed);
    CALL(MPI_Group_incl, world, 1, &rank, &self);
    CALL(MPI_Group_excl, world, 1, &rank, &peer);
    CALL(MPI_Comm_create_from_group, reversed, "both", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, comms);
    CALL(MPI_Intercomm_create_from_groups, self, 0, peer, 0, "across", MPI_INFO_NULL,
         MPI_ERRORS_ARE_FATAL, comms + 1);
    swap(comms[0], rank, 1 - rank, 4);
    swap(comms[1], 0, 1 - rank, 6);
    disconnect(comms[0]);
    disconnect(comms[1]);
    CALL(MPI_Session_finalize, &session);
    expect_close();
}
#endif
