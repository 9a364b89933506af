# The bare loops that `hairline convert` is measured against.
if BUILD_CONVERT
if HAVE_OTF2
check_PROGRAMS += bench/bare_otf2
bench_bare_otf2_SOURCES = bench/bare_otf2.c convert/formats/otf2_archive.c
bench_bare_otf2_CFLAGS = $(converter_cflags)
bench_bare_otf2_LDADD = $(OTF2_LIBS) $(GLIB_LIBS)
endif

if HAVE_GTG
check_PROGRAMS += bench/bare_paje
bench_bare_paje_SOURCES = bench/bare_paje.c
bench_bare_paje_LDADD = $(GTG_LIBS)
endif
endif
