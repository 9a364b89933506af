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
