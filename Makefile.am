# The build tree has the installed layout, bin/ and lib/hairline/, so it runs in place.
privatedir = $(exec_prefix)/lib/hairline

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR)

bin_PROGRAMS =
private_PROGRAMS =
noinst_LIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
EXTRA_DIST = CHANGELOG.md LICENSE README.md dev doc examples

if BUILD_CONVERT
converter_sources =
converter_cflags = $(AM_CFLAGS) $(GLIB_CFLAGS) $(OTF2_CFLAGS)
converter_libs = convert/libconvert.a symbols/libsymbols.a \
	$(SYMBOLS_LIBS) $(OTF2_LIBS) $(GTG_LIBS) $(GLIB_LIBS) -lm
include symbols/local.mk
include convert/timeline/local.mk
include convert/formats/local.mk
include convert/stats/local.mk
include convert/local.mk
include tests/unit/local.mk
endif

include core/local.mk
include modules/local.mk
include cli/local.mk
include bench/local.mk
include tests/local.mk
