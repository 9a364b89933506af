noinst_LIBRARIES += convert/libconvert.a
convert_libconvert_a_SOURCES = $(converter_sources) \
	convert/awaited.c convert/awaited.h \
	convert/dense.h \
	convert/error.h \
	convert/print.c convert/print.h \
	convert/selection.c convert/selection.h \
	convert/text.c convert/text.h \
	convert/words.c convert/words.h
convert_libconvert_a_CFLAGS = $(converter_cflags)

private_PROGRAMS += lib/hairline/hairline-convert
lib_hairline_hairline_convert_SOURCES = \
	convert/command.c convert/command.h \
	convert/convert_command.c \
	convert/main.c \
	convert/newest_trace.c convert/newest_trace.h \
	convert/print_command.c \
	convert/stats_command.c
lib_hairline_hairline_convert_CFLAGS = $(converter_cflags)
lib_hairline_hairline_convert_LDADD = $(converter_libs)
lib_hairline_hairline_convert_DEPENDENCIES = convert/libconvert.a symbols/libsymbols.a
