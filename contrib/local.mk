dist_man_MANS = contrib/man/spillway.1 contrib/man/sched_spillway.8

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = contrib/completion/spillway

examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = contrib/examples/equal.conf contrib/examples/owners.conf
dist_examples_DATA += contrib/examples/gpus.conf contrib/examples/cloud.conf

monitoringdir = $(pkgdatadir)/monitoring
dist_monitoring_DATA = contrib/monitoring/alerts.yml
dist_monitoring_DATA += contrib/monitoring/dashboard.json

EXTRA_DIST += contrib/packaging tests/packages tests/data/alerts-test.yml
