bin_PROGRAMS += bin/hairline
bin_hairline_SOURCES = $(job_sources) \
	cli/cli.c cli/cli.h cli/main.c cli/modules.c cli/run.c \
	cli/options.c cli/options.h \
	cli/program.c cli/program.h
bin_hairline_CFLAGS = $(AM_CFLAGS)
