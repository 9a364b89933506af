#include "random.h"

#include <string.h>

MPI_Status *any_statuses(void) {
    static MPI_Status statuses[MAX_REQUESTS];
    memset(statuses, poll_choice(256), sizeof statuses);
    for (int i = 0; i < MAX_REQUESTS; i++)
        statuses[i].MPI_ERROR = MPI_SUCCESS; // MPICH's MPI_Testall reads that
    return poll_choice(2) ? statuses : MPI_STATUSES_IGNORE;
}

// Returns whether all have ended. Persistent requests keep their handles, so only the library can
// say that.
static bool complete_some(int count, MPI_Request requests[]) {
    int flag = 0, index = 0, indices[MAX_REQUESTS];
    MPI_Request *one = &requests[poll_choice(count)];
    switch (poll_choice(9)) {
    case 0:
        CALL(MPI_Wait, one, any_statuses());
        return false;
    case 1:
        CALL(MPI_Test, one, &flag, any_statuses());
        return false;
    case 2:
        CALL(MPI_Request_get_status, *one, &flag, any_statuses());
        return false;
    case 3:
        CALL(MPI_Waitany, count, requests, &index, any_statuses());
        return index == MPI_UNDEFINED;
    case 4:
        CALL(MPI_Testany, count, requests, &index, &flag, any_statuses());
        return flag && index == MPI_UNDEFINED;
    case 5:
        CALL(MPI_Waitsome, count, requests, &index, indices, any_statuses());
        return index == MPI_UNDEFINED;
    case 6:
        CALL(MPI_Testsome, count, requests, &index, indices, any_statuses());
        return index == MPI_UNDEFINED;
    case 7:
        CALL(MPI_Testall, count, requests, &flag, any_statuses());
        return flag;
    default:
        CALL(MPI_Waitall, count, requests, any_statuses());
        return true;
    }
}

void complete(int count, MPI_Request requests[]) {
    while (count > 0 && !complete_some(count, requests))
        continue;
}
