noinst_LIBRARIES += symbols/libsymbols.a
symbols_libsymbols_a_CFLAGS = $(AM_CFLAGS) $(GLIB_CFLAGS)
symbols_libsymbols_a_SOURCES = symbols/symbols.h

if HAVE_SYMBOLS
symbols_libsymbols_a_SOURCES += \
	symbols/debug_file.c symbols/debug_file.h \
	symbols/debug_info.c symbols/debug_info.h \
	symbols/die_ranges.c symbols/die_ranges.h \
	symbols/elf_file.c symbols/elf_file.h \
	symbols/inlines.c symbols/inlines.h \
	symbols/line_table.c symbols/line_table.h \
	symbols/lines.c symbols/lines.h \
	symbols/names.c symbols/names.h \
	symbols/range_map.c symbols/range_map.h \
	symbols/symbols.c

check_PROGRAMS += tests/symbolize
tests_symbolize_SOURCES = tests/programs/symbols/symbolize.c
tests_symbolize_CFLAGS = $(AM_CFLAGS) $(GLIB_CFLAGS)
tests_symbolize_LDADD = symbols/libsymbols.a $(SYMBOLS_LIBS) $(GLIB_LIBS)
else
symbols_libsymbols_a_SOURCES += symbols/without_libraries.c
endif
