# What the command shares with the recorder.
job_sources = \
	core/arch/arch.h \
	core/catalog.c core/catalog.h \
	core/claim.c core/claim.h \
	core/environment.c core/environment.h \
	core/job.c core/job.h \
	core/launchers.c core/launchers.h \
	core/ledger.c core/ledger.h \
	core/proc.c core/proc.h \
	core/system.c core/system.h \
	litl/checksum.c litl/checksum.h litl/format.h

# Bound at once, since lazy binding in a signal handler or on a small stack is not safe.
# The hot paths are optimised whatever CFLAGS the rest is built with. Vector loads of words
# that were just stored one by one would stall them.
recorder_cflags = $(AM_CFLAGS) -O2 -fno-tree-vectorize -fPIC -ftls-model=initial-exec -fvisibility=hidden -fno-plt -fasynchronous-unwind-tables
recorder_ldflags = -shared -Wl,-z,now -Wl,-z,noexecstack

private_PROGRAMS += lib/hairline/libhairline.so
lib_hairline_libhairline_so_SOURCES = $(job_sources) $(builtin_module_sources) \
	core/admit.c core/exec.c core/export.h core/module.h core/record.h \
	core/clock.c core/clock.h \
	core/definitions.c core/definitions.h \
	core/guard.c core/guard.h \
	core/held_file.c core/held_file.h \
	core/image.c core/image.h \
	core/notice.c core/notice.h \
	core/objects.c core/objects.h \
	core/plugins.c core/plugins.h \
	core/process.c core/process.h \
	core/stream.c core/stream.h \
	core/symbol.c core/symbol.h \
	core/thread.c core/thread.h \
	litl/definition.c litl/definition.h \
	litl/record.c litl/record.h litl/varint.h litl/vocabulary.h \
	litl/encode.h litl/writer.c litl/writer.h
lib_hairline_libhairline_so_CFLAGS = $(recorder_cflags)
lib_hairline_libhairline_so_LDFLAGS = $(recorder_ldflags) -Wl,-Bsymbolic-functions -Wl,-z,defs
if X86_64
lib_hairline_libhairline_so_LDFLAGS += -Wl,--version-script=$(srcdir)/core/versions.map
endif
EXTRA_DIST += core/versions.map
