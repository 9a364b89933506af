# HAIRLINE_OPTIONAL(name, PREFIX, what is needed, check that sets `found`)
# A dependency that is used where it is found. --with-name fails without it.
AC_DEFUN([HAIRLINE_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not use $3])])
  found=no
  AS_IF([test "$with_$1" != no], [$4])
  AS_IF([test "$found" = yes],
    [$1_summary=yes
     AC_DEFINE([HAVE_$2], [1], [Define where the build uses $3.])],
    [test "${with_$1:-no}" != no], [AC_MSG_ERROR([--with-$1 needs $3])],
    [$1_summary="no (needs $3)"
     $2_LIBS=])
  AC_SUBST([$2_LIBS])
  AM_CONDITIONAL([HAVE_$2], [test "$found" = yes])
])

# HAIRLINE_LINKS(PREFIX, headers, statement): for libraries without a pkg-config file.
AC_DEFUN([HAIRLINE_LINKS], [
  AC_MSG_CHECKING([for $$1_LIBS])
  saved_LIBS=$LIBS
  LIBS="$$1_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([m4_foreach_w([header], [$2], [@%:@include <header>
])], [$3;])], [found=yes], [found=no])
  LIBS=$saved_LIBS
  AC_MSG_RESULT([$found])
])

# HAIRLINE_MPI(name, PREFIX, title, macro that its mpi.h defines, compiler wrappers to try)
# Sets PREFIX_CFLAGS and PREFIX_LIBS from the first wrapper that belongs to this implementation.
AC_DEFUN([HAIRLINE_MPI], [
  AC_ARG_VAR([MPICC], [a site's own MPI compiler wrapper, tried before those on the PATH])
  HAIRLINE_OPTIONAL([$1], [$2], [the mpicc of $3], [
    AC_MSG_CHECKING([for the mpicc of $3])
    AS_CASE([$with_$1], [yes|''], [wrappers="$MPICC $5"], [wrappers=$with_$1])
    saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
    for wrapper in $wrappers; do
      $2_CFLAGS= $2_LIBS=
      for word in $("$wrapper" -show 2>/dev/null); do
        AS_CASE([$word],
          [-I*], [$2_CFLAGS="$$2_CFLAGS -isystem ${word@%:@-I}"],
          [-L*|-l*|-Wl,*], [$2_LIBS="$$2_LIBS $word"])
      done
      CPPFLAGS="$saved_CPPFLAGS $$2_CFLAGS" LIBS="$$2_LIBS $saved_LIBS"
      AC_LINK_IFELSE([AC_LANG_PROGRAM([@%:@include <mpi.h>], [(void)$4; PMPI_Finalize();])],
        [found=yes; break])
    done
    CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
    AS_IF([test "$found" = yes], [AC_MSG_RESULT([$wrapper])], [AC_MSG_RESULT([no])])])
  AS_IF([test "$found" = yes], [$1_summary="yes ($wrapper)"])
  AC_SUBST([$2_CFLAGS])
])
