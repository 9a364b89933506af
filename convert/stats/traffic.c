#include "convert/stats/traffic.h"

static bool plays_all_of(const struct study *study, const struct group *group) {
    for (unsigned i = 0; group && i < group->size; i++)
        if (!study_process_of(study, group->ranks[i]))
            return false;
    return true;
}

// Others take their members from their parent.
static bool may_add_members(const struct communicator *communicator) {
    return !communicator->parent || communicator->groups[1];
}

uint32_t traffic_events(const struct study *study) {
    uint32_t kinds = EVENT_BIT(SEND) | EVENT_BIT(SEND_UNDONE);
    for (unsigned i = 0; i < study->trace->communicators->len; i++) {
        const struct communicator *communicator = study->trace->communicators->pdata[i];
        if (may_add_members(communicator) && !(plays_all_of(study, communicator->groups[0]) &&
                                               plays_all_of(study, communicator->groups[1])))
            return kinds | EVENT_BIT(RECEIVE);
    }
    return kinds;
}
