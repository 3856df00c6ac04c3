# shellcheck shell=bash disable=SC2154 # contrib/sandbox sets the variables
# Accounting for the sandbox in $dir: slurmdbd on a MariaDB of its own.

# A small database that never waits for the disk.
readonly MARIADB_OPTIONS=(--innodb-buffer-pool-size=32M --innodb-log-file-size=8M
	--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0
	--innodb-use-native-aio=0 --debug-no-sync --skip-name-resolve)

conf_set_accounting() {
	conf_set AccountingStorageType=accounting_storage/slurmdbd \
		AccountingStorageHost=127.0.0.1 \
		"AccountingStoragePort=$((port + DBD_PORT))" \
		"AccountingStoragePass=$dir/munge" \
		AccountingStorageEnforce=associations,limits,qos \
		AccountingStorageTRES=gres/gpu \
		AccountingStoreFlags=job_comment \
		PriorityType=priority/multifactor PriorityWeightAge=1000 \
		PriorityWeightFairshare=10000 PriorityWeightQOS=10000
}

write_accounting_configuration() (
	umask 077
	read -r password </proc/sys/kernel/random/uuid
	cat >"$dir/private/grant.sql" <<-EOF
		CREATE DATABASE IF NOT EXISTS slurm_acct_db;
		CREATE OR REPLACE USER slurm@'127.0.0.1' IDENTIFIED BY '$password';
		GRANT ALL ON slurm_acct_db.* TO slurm@'127.0.0.1';
	EOF
	cat >"$dir/slurmdbd.conf" <<-EOF
		DbdHost=localhost
		DbdPort=$((port + DBD_PORT))
		CommunicationParameters=NoInAddrAny
		AuthType=auth/munge
		AuthInfo=socket=$dir/munge
		SlurmUser=$(id -un)
		PluginDir=$slurm_plugin_dir
		PidFile=$dir/private/slurmdbd.pid
		LogFile=$dir/log/slurmdbd.log
		StorageType=accounting_storage/mysql
		StorageHost=127.0.0.1
		StoragePort=$((port + DATABASE_PORT))
		StorageUser=slurm
		StoragePass=$password
	EOF
)

start_mariadb() {
	spawn mariadb mariadbd --no-defaults "${MARIADB_OPTIONS[@]}" \
		--user="$(id -un)" --datadir="$dir/private/database" \
		--tmpdir="$dir/private" --socket="$dir/private/sql" \
		--init-file="$dir/private/grant.sql" \
		--bind-address=127.0.0.1 --port=$((port + DATABASE_PORT))
	await mariadb listening "sport = $((port + DATABASE_PORT))"
}

start_slurmdbd() {
	spawn slurmdbd "${slurm_environment[@]}" "$slurm_prefix/sbin/slurmdbd" -D
	await slurmdbd listening "sport = $((port + DBD_PORT))"
}

# Makes Slurm's tables, the cluster, and the account "users" with its members.
create_database() {
	local members=${ordinary_users[*]}
	mariadb-install-db --no-defaults "${MARIADB_OPTIONS[@]}" --skip-test-db \
		--datadir="$dir/private/database" --tmpdir="$dir/private" \
		>"$dir/log/mariadb.out" 2>&1 ||
		die "mariadb-install-db failed; see $dir/log/mariadb.out"
	start_mariadb
	start_slurmdbd
	{
		in_sandbox sacctmgr -i add cluster sandbox
		in_sandbox sacctmgr -i add account users
		in_sandbox sacctmgr -i add user "${members// /,}" account=users
	} >>"$dir/log/slurmdbd.out"
	kill_daemon slurmdbd
	stop_daemon mariadb
}

# Creating a database takes seconds, so later sandboxes copy the first one's.
start_accounting() {
	local key template
	write_accounting_configuration
	key=$({ mariadbd --version && id && cat "${BASH_SOURCE[0]}"; } | cksum)
	template=$cache/database-$slurm_release-${key%% *}
	mkdir -p "$cache"
	{
		flock 8
		if [[ ! -d $template ]]; then
			create_database
			rm -rf "$template.new"
			mv "$dir/private/database" "$template.new"
			mv "$template.new" "$template"
		fi
	} 8>"$template.lock"
	cp -r "$template" "$dir/private/database"
	start_mariadb
	start_slurmdbd
}
