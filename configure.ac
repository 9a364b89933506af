AC_INIT([Hairline], [0.1.0], [], [hairline])
AC_CONFIG_SRCDIR([litl/format.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# Autoconf removes a core dump after each check, and would complain each time of the folder core/.
rm() {
  for rm_word; do
    shift
    test "$rm_word" = core || set -- "$@" "$rm_word"
  done
  command rm "$@"
}

AC_PROG_CC
AM_PROG_AS
: "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AC_PROG_RANLIB
AC_CANONICAL_HOST
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AC_SYS_LARGEFILE
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

# Before glibc 2.34 these are libraries of their own.
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_key_create], [pthread])

HAIRLINE_MPI([openmpi], [OPENMPI], [Open MPI], [OPEN_MPI], [mpicc.openmpi mpicc])
HAIRLINE_MPI([mpich], [MPICH], [MPICH], [MPICH_VERSION], [mpicc.mpich mpicc])

AC_ARG_ENABLE([convert],
  [AS_HELP_STRING([--disable-convert], [build the recorder alone, for a board or a compute node])])
AS_IF([test "$enable_convert" != no],
  [PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.64 jansson], [missing=], [missing="GLib or Jansson"])],
  [missing=--disable-convert])
AS_IF([test -n "$missing" && test "$enable_convert" = yes],
  [AC_MSG_ERROR([--enable-convert needs GLib and Jansson])])
AS_IF([test -z "$missing"], [convert_summary=yes], [convert_summary="no ($missing)"])
AM_CONDITIONAL([BUILD_CONVERT], [test -z "$missing"])

HAIRLINE_OPTIONAL([symbols], [SYMBOLS], [libelf, libdwarf and libiberty], [
  SYMBOLS_LIBS="-ldwarf -lelf -liberty"
  HAIRLINE_LINKS([SYMBOLS], [gelf.h libdwarf/libdwarf.h libiberty/demangle.h],
    [elf_version(0); dwarf_errmsg(0); cplus_demangle("", 0)])])
HAIRLINE_OPTIONAL([otf2], [OTF2], [libotf2], [
  PKG_CHECK_MODULES([OTF2], [otf2 >= 3.0], [found=yes], [found=no])])
HAIRLINE_OPTIONAL([gtg], [GTG], [GTG], [
  GTG_LIBS="-lgtg"
  HAIRLINE_LINKS([GTG], [GTG.h], [endTrace()])])
HAIRLINE_OPTIONAL([cunit], [CUNIT], [CUnit], [
  PKG_CHECK_MODULES([CUNIT], [cunit], [found=yes], [found=no])])

AS_IF([test -n "$missing"],
  [symbols_summary=no otf2_summary=no gtg_summary=no cunit_summary=no])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

cat <<SUMMARY

Hairline $PACKAGE_VERSION, to be installed under $prefix
  Trace pthread:             yes
  Trace Open MPI:            $openmpi_summary
  Trace MPICH:               $mpich_summary
  Read traces:               $convert_summary
  Name symbols and lines:    $symbols_summary
  Write OTF2:                $otf2_summary
  Write Paje and OTF:        $gtg_summary
  Unit tests:                $cunit_summary
SUMMARY
