#!/usr/bin/env bats
# spillway_metrics_file, as Prometheus's own tools read it.
# shellcheck disable=SC2154 # helpers' variables

load helpers

# Leaves a metrics file that has seen a move and a refusal.
run_some_jobs() {
	metrics=$BATS_TEST_TMPDIR/spillway.prom
	start_cluster -p a:1x1 -p b:1x1 \
		--params "spillway_groups=a+b,spillway_metrics_file=$metrics"
	submit -p a -a 1-3
	wait_until grep -qsx 'spillway_moves_total{from="a",to="b"} 1' "$metrics"
	wait_until grep -qx 'spillway_refusals_total{reason="above_t1"} 1' "$metrics"
}

# The kernel picks a server's port.
find_port() {
	address=$(ss -Hltnp | awk -v pid="pid=$1," 'index($0, pid) { print $4 }')
	[[ $address ]]
}

start_exporter() {
	in_background prometheus-node-exporter --web.listen-address=127.0.0.1:0 \
		--collector.disable-defaults --collector.textfile \
		--collector.textfile.directory="$BATS_TEST_TMPDIR"
	wait_until find_port $!
}

has_series() {
	curl -sSf --noproxy '*' "http://$address/api/v1/query" --data-urlencode "query=$1" |
		json_holds '.data.result | length > 0'
}

@test "every query of the dashboard has an answer in a Prometheus that scrapes the file" {
	run_some_jobs
	start_exporter
	jq -n --arg target "$address" '{global: {scrape_interval: "1s"}, scrape_configs:
		[{job_name: "node", static_configs: [{targets: [$target]}]}]}' >prometheus.yml
	in_background prometheus --config.file=prometheus.yml --storage.tsdb.path=series \
		--web.listen-address=127.0.0.1:0
	wait_until find_port $!
	wait_until has_series spillway_info
	submit -p a
	jq -r '.panels[].targets[].expr | gsub("\\$__[a-z_]+"; "5m") | gsub("\\$instance"; ".+")' \
		"$top/contrib/monitoring/dashboard.json" >queries
	(($(wc -l <queries) > 20))
	while read -r query; do wait_until has_series "$query"; done <queries
}

@test "the file passes promtool, and node_exporter serves it" {
	run_some_jobs
	promtool check metrics <"$metrics"
	start_exporter
	curl -sSf --noproxy '*' "http://$address/metrics" >page
	grep -x 'node_textfile_scrape_error 0' page
	grep -x 'spillway_moves_total{from="a",to="b"} 1' page
	grep -x 'spillway_moves_total{from="b",to="a"} 0' page
	grep -x 'spillway_level_ratio{partition="a"} 2' page
	grep -x 'spillway_t1_ratio{partition="b"} 1' page
}

@test "the file is replaced whole, and never rewritten in place" {
	run_some_jobs
	ln "$metrics" "$metrics.link"
	cp "$metrics.link" before
	wait_until not test "$metrics" -ef "$metrics.link"
	cmp "$metrics.link" before
}

@test "the dashboard, the alerts and the manual name only metrics that exist" {
	run_some_jobs
	grep -o '^spillway_[a-z0-9_]*' "$metrics" | sort -u >written
	sed -n 's/^# TYPE \([^ ]*\) .*/\1/p' "$metrics" | sort >families
	grep -hv '^#' "$top"/contrib/monitoring/* | grep -o 'spillway_[a-z0-9_]*' | sort -u >used
	(($(wc -l <used) > 15))
	diff /dev/null <(comm -23 used written)
	diff families <(sed -n 's/^| .\(spillway_[a-z0-9_]*\).*/\1/p' "$top/docs/monitoring.md" | sort)
}

@test "the alerts pass their unit tests" {
	promtool check rules "$top/contrib/monitoring/alerts.yml"
	promtool test rules "$top/tests/data/alerts-test.yml"
}
