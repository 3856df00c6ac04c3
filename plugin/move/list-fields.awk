# Reads Slurm's preprocessed headers, and lists the members of the records that
# an attempt can change. It fails on a declaration that it does not understand.

BEGIN {
	macro["job_record"] = "JOB_FIELDS"
	macro["job_details"] = macro["job_details_t"] = "DETAILS_FIELDS"
	macro["gres_job_state"] = "GRES_FIELDS"
}

/^(typedef )?struct( [a-z_]+)? [{]$/ {
	tag = $(NF - 1)
	members = odd = ""
	next
}

tag && /^[}]/ {
	name = $2
	sub(/;/, "", name)
	list = tag in macro ? macro[tag] : name in macro ? macro[name] : ""
	if (list && odd)
		exit
	if (list) {
		print "#define " list "(X)" members
		lists++
	}
	tag = ""
}

tag && NF {
	if ($0 !~ /^[A-Za-z0-9_ \t*]+;[ \t]*$/)
		odd = $0
	name = $NF
	gsub(/[*;]/, "", name)
	members = members " \\\n\tX(" name ")"
}

END {
	if (lists != 3) {
		print "cannot list the fields of Slurm's job record: " odd >"/dev/stderr"
		exit 1
	}
}
