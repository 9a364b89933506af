// What tables and printed events call the operations of the trace's vocabulary.
#pragma once

#include "litl/vocabulary.h"

extern const char *const collective_words[LITL_COLLECTIVE_COUNT];
extern const char *const access_words[LITL_ACCESS_COUNT];
extern const char *const sync_words[LITL_SYNC_COUNT];
extern const char *const file_operation_words[LITL_FILE_OPERATION_COUNT];
