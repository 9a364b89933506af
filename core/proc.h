// Reads /proc/PID/stat.
#pragma once

#include <stdint.h>

// The numbers of proc(5).
enum proc_field { PROC_PARENT = 4, PROC_START_TIME = 22 };

// Pid 0 is this process. Returns 0 where the field cannot be read.
uint64_t proc_field(uint64_t pid, enum proc_field field);
