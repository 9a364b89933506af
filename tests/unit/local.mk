if HAVE_CUNIT
check_PROGRAMS += tests/unit/unit
tests_unit_unit_SOURCES = \
	litl/writer.c \
	tests/unit/audit.c tests/unit/audit.h \
	tests/unit/call_test.c \
	tests/unit/clock_test.c \
	tests/unit/communicator_test.c \
	tests/unit/forge.c tests/unit/forge.h \
	tests/unit/format_test.c \
	tests/unit/matcher_test.c \
	tests/unit/message_test.c \
	tests/unit/opening_test.c \
	tests/unit/transcript.c tests/unit/transcript.h \
	tests/unit/unit.c tests/unit/unit.h
tests_unit_unit_CFLAGS = $(converter_cflags) $(CUNIT_CFLAGS)
tests_unit_unit_LDADD = $(converter_libs) $(CUNIT_LIBS)
endif
