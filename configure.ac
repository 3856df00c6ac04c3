AC_PREREQ([2.69])
AC_INIT([Spillway], [0.1.0], [], [spillway])
AC_CONFIG_SRCDIR([model/settings.c])
AC_CONFIG_AUX_DIR([aux-tools])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes dnl
-Wmissing-prototypes -Wundef -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

SPILLWAY_SLURM

PKG_CHECK_MODULES([CLI], [glib-2.0 json-c libarchive zlib gsl])
AC_CHECK_LIB([csv], [csv_init], [CLI_LIBS="$CLI_LIBS -lcsv"],
	[AC_MSG_ERROR([libcsv is missing])])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
