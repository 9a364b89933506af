converter_sources += \
	convert/timeline/accesses.c convert/timeline/accesses.h \
	convert/timeline/actors.c convert/timeline/actors.h \
	convert/timeline/alignment.c convert/timeline/alignment.h \
	convert/timeline/awaited.c convert/timeline/awaited.h \
	convert/timeline/bindings.c convert/timeline/bindings.h \
	convert/timeline/calls.c convert/timeline/calls.h \
	convert/timeline/clock.c convert/timeline/clock.h \
	convert/timeline/communicators.c convert/timeline/communicators.h \
	convert/timeline/definitions.c convert/timeline/definitions.h \
	convert/timeline/delays.c convert/timeline/delays.h \
	convert/timeline/directory.c convert/timeline/directory.h \
	convert/timeline/events.h \
	convert/timeline/groups.c convert/timeline/groups.h \
	convert/timeline/handles.c convert/timeline/handles.h \
	convert/timeline/hash.c convert/timeline/hash.h \
	convert/timeline/heap.c convert/timeline/heap.h \
	convert/timeline/hosts.c convert/timeline/hosts.h \
	convert/timeline/hull.c convert/timeline/hull.h \
	convert/timeline/image.c convert/timeline/image.h \
	convert/timeline/links.c convert/timeline/links.h \
	convert/timeline/locks.c convert/timeline/locks.h \
	convert/timeline/matcher.c convert/timeline/matcher.h \
	convert/timeline/meanings.c convert/timeline/meanings.h \
	convert/timeline/messages.c convert/timeline/messages.h \
	convert/timeline/objects.c convert/timeline/objects.h \
	convert/timeline/offsets.c convert/timeline/offsets.h \
	convert/timeline/operations.c convert/timeline/operations.h \
	convert/timeline/order.h \
	convert/timeline/places.c convert/timeline/places.h \
	convert/timeline/play.c convert/timeline/play.h \
	convert/timeline/pool.c convert/timeline/pool.h \
	convert/timeline/progress.c convert/timeline/progress.h \
	convert/timeline/ranks.c convert/timeline/ranks.h \
	convert/timeline/requests.c convert/timeline/requests.h \
	convert/timeline/routes.c convert/timeline/routes.h \
	convert/timeline/store.c convert/timeline/store.h \
	convert/timeline/strand.c convert/timeline/strand.h \
	convert/timeline/threads.c convert/timeline/threads.h \
	convert/timeline/trace.c convert/timeline/trace.h \
	litl/checksum.c \
	litl/decoder.c litl/decoder.h \
	litl/definition.c \
	litl/reader.c litl/reader.h \
	litl/reader_cursor.c litl/reader_cursor.h \
	litl/reader_extent.c litl/reader_extent.h \
	litl/reader_io.c litl/reader_io.h \
	litl/reader_live.c litl/reader_live.h \
	litl/reader_scan.c litl/reader_scan.h \
	litl/record.c
