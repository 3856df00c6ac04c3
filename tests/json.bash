# shellcheck shell=bash

# jq -e, which in jq 1.6 also passes when the command before it printed nothing.
json_holds() {
	local result
	result=$(jq -e "$@") && [[ $result ]]
}
