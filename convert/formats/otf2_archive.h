// Opens an OTF2 archive whose writers stream to disk.
#pragma once

#include <otf2/otf2.h>

#define ARCHIVE_NAME "traces"

OTF2_Archive *archive_open(const char *directory, uint64_t most_locations);

// They are empty, but readers expect them.
void archive_write_local_definitions(OTF2_Archive *archive, unsigned locations);
