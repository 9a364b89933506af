// scenarios NAME: runs one of the scenarios, which say what their trace must hold.
#pragma once

#include "expect.h"

extern const char *program_path;

void persistent(void);
void partitioned(void);
void exchanges(void);
void blind_exchange(void);
void outstanding(void);
void polls(void);
void huge(void);
void threads(void);
void windows(void);
void files(void);
void connect_halves(void);

// These start and end MPI themselves, as `threads` does.
void session(void);
void spawn(void);
void spawned(void);
