// Turns sends and receives into events, and takes them through the matcher.
#pragma once

#include "convert/timeline/operations.h"

// Around the processes' play: start and finish the matcher, if anybody listens to it.
void messages_start(struct play *play);
void messages_finish(struct play *play);

// From now on the process lacks records that may have been messages or collectives.
void messages_lose(struct play *play, const struct process *process);

// As operations_announce.
struct operation *messages_send(struct play *play, struct actor *actor,
                                const struct membership *membership, const uint64_t *fields,
                                bool is_nonblocking);
struct operation *messages_post(struct play *play, struct actor *actor,
                                const struct membership *membership, const uint64_t *fields,
                                bool is_nonblocking);

// As operations_end.
void messages_end_send(struct play *play, const struct operation *operation, enum outcome outcome);
void messages_end_receive(struct play *play, const struct actor *actor, struct operation *operation,
                          enum outcome outcome, const uint64_t *status);
