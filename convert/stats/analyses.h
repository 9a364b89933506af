// The analyses that yield a table, each in the file of its name. doc/statistics.md explains them.
#pragma once

#include "convert/stats/study.h"

extern const struct analysis run_analysis, deadlocks_analysis, open_calls_analysis,
    functions_analysis, sites_analysis, ranks_analysis, messages_analysis, sizes_analysis,
    collectives_analysis, one_sided_analysis, files_analysis, locks_analysis;
