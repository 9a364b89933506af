noinst_LIBRARIES += convert/libconvert.a
convert_libconvert_a_SOURCES = $(converter_sources) convert/error.h
convert_libconvert_a_CFLAGS = $(converter_cflags)
