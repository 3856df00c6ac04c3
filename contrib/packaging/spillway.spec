# Build on a host that has the cluster's Slurm installed:
#   rpmbuild -tb spillway-VERSION.tar.gz --define 'slurm_source /usr/src/slurm-24.11.5'
# slurm_package names the package that has slurmctld.
%{!?slurm_package: %global slurm_package slurm-slurmctld}
%{!?slurm_version: %global slurm_version %(rpm -q --quiet %{slurm_package} && rpm -q --qf '%%{VERSION}-%%{RELEASE}' %{slurm_package} || echo 0)}
%{!?slurm_source: %global slurm_source /usr/src/slurm}

# Slurm's private library is covered by the pin, and the plugin is no library.
%global __requires_exclude ^libslurmfull
%global __provides_exclude ^sched_spillway
# spillway-conf finds that library as Slurm's own programs do, by its run path.
%global __brp_check_rpaths %{nil}
# The plugin's calls are bound inside slurmctld, when first made.
%undefine _hardened_build
%undefine _strict_symbol_defs_build

Name:           spillway
Version:        0.1.0
Release:        1.slurm%(echo %{slurm_version} | tr - _)
Summary:        Slurm scheduler plugin that balances partitions
License:        GPL-2.0-or-later
Source0:        spillway-%{version}.tar.gz

BuildRequires:  %{slurm_package} = %{slurm_version}
BuildRequires:  gcc make libcsv-devel
BuildRequires:  pkgconfig(glib-2.0) pkgconfig(gsl) pkgconfig(json-c) pkgconfig(libarchive)
BuildRequires:  pkgconfig(zlib)
Requires:       %{slurm_package} = %{slurm_version}
Suggests:       gnuplot

%description
sched/spillway starts the waiting jobs of an overloaded partition in one that
has room. The spillway command checks its configuration, shows its state,
explains its decisions and replays job histories.

Installing the package changes nothing until slurm.conf names the plugin.

%prep
%autosetup

%build
%configure --with-slurm-source=%{slurm_source}
%make_build

%install
%make_install
(cd %{buildroot} && find . -name sched_spillway.so | cut -c2-) >plugin.files

%preun
if [ "$1" = 0 ] && %{_bindir}/spillway check --json 2>/dev/null |
	grep -q '"scheduler": "sched/spillway"'; then
	echo "spillway: set SchedulerType=sched/backfill first, or slurmctld will not start" >&2
	exit 1
fi

%files -f plugin.files
%license COPYING
%doc CHANGELOG.md docs/*.md docs/figures
%{_bindir}/spillway
%{_prefix}/libexec/spillway
%{_datadir}/spillway
%{_datadir}/bash-completion/completions/spillway
%{_mandir}/man1/spillway.1*
%{_mandir}/man8/sched_spillway.8*
