# Finds the installed Slurm and the source that it was built from. A sched
# plugin needs the controller's own headers, which Slurm does not install.
#
# SPILLWAY_SLURM provides:
#   BUILD_PLUGIN     conditional; false with --disable-plugin
#   SLURM_CPPFLAGS   for files that include Slurm's headers
#   SLURM_RELEASE    such as 24.11.5; a make variable and a string macro
#   SLURM_SOURCE     the source tree
#   slurmlibdir      the folder of Slurm's private library
#   slurmplugindir   where slurmctld looks for plugins

m4_define([spillway_oldest_slurm], [22.05])
m4_define([spillway_tested_slurm], [22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05])

AC_DEFUN([SPILLWAY_SLURM], [
AC_ARG_ENABLE([plugin], [AS_HELP_STRING([--disable-plugin],
	[build only the spillway command, which needs no Slurm])])
AC_ARG_WITH([slurm-source], [AS_HELP_STRING([--with-slurm-source=DIR],
	[source of the installed Slurm, pristine or configured; only read])])
AC_ARG_WITH([slurm], [AS_HELP_STRING([--with-slurm=PREFIX],
	[where Slurm is installed @<:@found on PATH@:>@])])
AC_ARG_WITH([slurm-plugin-dir], [AS_HELP_STRING([--with-slurm-plugin-dir=DIR],
	[where to install the plugin @<:@beside Slurm's own plugins@:>@])])

AS_IF([test "$enable_plugin" = no], [
	SLURM_DISTCHECK_FLAGS=--disable-plugin
], [
	_SPILLWAY_SLURM_SOURCE
	_SPILLWAY_SLURM_INSTALLED
	_SPILLWAY_SLURM_RELEASE
	_SPILLWAY_SLURM_PLUGIN_DIR
	_SPILLWAY_SLURM_HEADERS
	SLURM_DISTCHECK_FLAGS="--with-slurm-source='$SLURM_SOURCE' \
${with_slurm:+--with-slurm='$with_slurm'} \
--with-slurm-plugin-dir='\$\${libdir}/slurm'"
])
AC_SUBST([SLURM_DISTCHECK_FLAGS])
AM_CONDITIONAL([BUILD_PLUGIN], [test "$enable_plugin" != no])
])

# Sets SLURM_SOURCE and slurm_source_release.
AC_DEFUN([_SPILLWAY_SLURM_SOURCE], [
AS_CASE([$with_slurm_source], [''|yes|no], [AC_MSG_ERROR([dnl
the plugin needs the source of the installed Slurm.
Give --with-slurm-source=DIR, or run contrib/bootstrap, which fetches Debian's.
To build only the spillway command, give --disable-plugin.])])
for slurm_file in META src/slurmctld/slurmctld.h; do
	AS_IF([test ! -r "$with_slurm_source/$slurm_file"], [AC_MSG_ERROR([dnl
$with_slurm_source is not a Slurm source tree: cannot read $slurm_file in it])])
done
AC_SUBST([SLURM_SOURCE], [$(cd "$with_slurm_source" && pwd)])
slurm_source_release=$(sed -n 's/^[[ 	]]*Version:[[ 	]]*//p' \
	"$SLURM_SOURCE/META")
])

# Sets SLURMCTLD and SLURM_RELEASE.
AC_DEFUN([_SPILLWAY_SLURM_INSTALLED], [
AS_IF([test -n "$with_slurm"],
	[slurm_path=$with_slurm/sbin],
	[slurm_path=$PATH:/usr/local/sbin:/usr/sbin])
AC_PATH_PROG([SLURMCTLD], [slurmctld], [], [$slurm_path])
AS_IF([test -z "$SLURMCTLD"], [AC_MSG_ERROR([dnl
there is no slurmctld in $slurm_path.
Give --with-slurm=PREFIX, or --disable-plugin to build only the command.])])
AC_MSG_CHECKING([the installed Slurm's release])
SLURM_RELEASE=$("$SLURMCTLD" -V | sed 's/^[[^ ]]* \([[0-9.]]*\).*/\1/')
AC_MSG_RESULT([$SLURM_RELEASE])
AS_IF([test -z "$SLURM_RELEASE"],
	[AC_MSG_ERROR([$SLURMCTLD -V printed no release])])
AC_SUBST([SLURM_RELEASE])
AC_DEFINE_UNQUOTED([SLURM_RELEASE], ["$SLURM_RELEASE"],
	[The Slurm release that the plugin is built for.])
])

AC_DEFUN([_SPILLWAY_SLURM_RELEASE], [
AS_IF([test "$slurm_source_release" != "$SLURM_RELEASE"], [AC_MSG_ERROR([dnl
$SLURM_SOURCE is the source of Slurm $slurm_source_release,
but $SLURMCTLD is $SLURM_RELEASE and would refuse the plugin.
Give the source of $SLURM_RELEASE, or name another Slurm by --with-slurm=PREFIX.])])
AS_VERSION_COMPARE([$SLURM_RELEASE], [spillway_oldest_slurm], [AC_MSG_ERROR([dnl
Slurm $SLURM_RELEASE is too old: Spillway needs spillway_oldest_slurm or later])])
AS_CASE([" spillway_tested_slurm "], [*" ${SLURM_RELEASE%.*} "*], [],
	[AC_MSG_WARN([dnl
Spillway has not been run on Slurm $SLURM_RELEASE, only on: spillway_tested_slurm.
Run the cluster tests before you use it; see docs/development.md.])])
])

# Slurm's default PluginDir is the folder of its private library.
AC_DEFUN([_SPILLWAY_SLURM_PLUGIN_DIR], [
AC_MSG_CHECKING([where Slurm looks for plugins])
slurmlibdir=$(ldd "$SLURMCTLD" 2>/dev/null |
	sed -n 's|.*=> \(/.*\)/libslurmfull[[^/]]*$|\1|p')
AS_CASE([$with_slurm_plugin_dir], [''|yes|no], [slurmplugindir=$slurmlibdir],
	[slurmplugindir=$with_slurm_plugin_dir])
AC_MSG_RESULT([$slurmplugindir])
AS_IF([test -z "$slurmplugindir"], [AC_MSG_ERROR([dnl
cannot tell where $SLURMCTLD looks for plugins.
Give --with-slurm-plugin-dir=DIR; "scontrol show config" prints it as PluginDir.])])
AC_SUBST([slurmplugindir])
AC_SUBST([slurmlibdir], [${slurmlibdir:-$slurmplugindir}])
])

# Slurm's configure defines NDEBUG unless it is given --enable-developer. No
# record's layout depends on that, but without it Slurm's macros call functions
# that only a developer build has, so NDEBUG suits every build.
AC_DEFUN([_SPILLWAY_SLURM_HEADERS], [
SLURM_CPPFLAGS="-DNDEBUG -isystem $SLURM_SOURCE"
AS_IF([test ! -f "$SLURM_SOURCE/config.h" ||
	test ! -f "$SLURM_SOURCE/slurm/slurm_version.h"], [
	_SPILLWAY_SLURM_GENERATE([$ac_pwd/slurm-headers])
	SLURM_CPPFLAGS="-isystem $ac_pwd/slurm-headers $SLURM_CPPFLAGS"
])
AC_SUBST([SLURM_CPPFLAGS])
])

# _SPILLWAY_SLURM_GENERATE(DIR): makes Slurm's two generated headers in DIR,
# unless they are there already for this source.
AC_DEFUN([_SPILLWAY_SLURM_GENERATE], [
AC_MSG_CHECKING([for Slurm's generated headers])
slurm_stamp="$SLURM_SOURCE $SLURM_RELEASE"
AS_IF([test "$(cat "$1/stamp" 2>/dev/null)" = "$slurm_stamp"], [
	AC_MSG_RESULT([(cached) $1])
], [(
	unset CFLAGS CPPFLAGS LDFLAGS LIBS
	rm -rf "$1" && mkdir "$1" && cd "$1" &&
	$SHELL "$SLURM_SOURCE/configure" --no-create --disable-debug &&
	./config.status config.h slurm/slurm_version.h &&
	echo "$slurm_stamp" >stamp
) >&AS_MESSAGE_LOG_FD 2>&1], [
	AC_MSG_RESULT([$1])
], [
	AC_MSG_RESULT([no])
	AC_MSG_ERROR([Slurm's configure failed in $1; see config.log])
])
])
