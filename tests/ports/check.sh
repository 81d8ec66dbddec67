#!/bin/sh
# Runs one build's probes, and compares their hashes and the save that they write with those of the first build checked.
#   check.sh NAME STEPS WORK_FOLDER PROBE_FOLDER [SUFFIX [EMULATOR...]]
set -eu
name=$1 steps=$2 work=$3 probes=$(cd "$4" && pwd) suffix=${5:-}
shift $(($# < 5 ? $# : 5))
cd "$work"

"$@" "$probes/stored_hash$suffix" ${STEPS:+widest} >"$name.stored" || { echo "$name has other bits than are stored:" && cat "$name.stored" && exit 1; }
other=$name.cairn
if [ -e first.cairn ]; then other=first.cairn; fi
"$@" "$probes/probe$suffix" "$steps" "$name.cairn" "$other" >"$name.hashes"
if [ ! -e first.cairn ]; then cp "$name.cairn" first.cairn && cp "$name.hashes" first.hashes; fi

printf '%-12s %s\n' "$name" "$(tr -d '\r' <"$name.hashes")"
[ "$(cut -d ' ' -f 1,2 "$name.hashes")" = "$(cut -d ' ' -f 1,2 first.hashes)" ] || { echo "$name has other hashes" && exit 1; }
cmp "$name.cairn" first.cairn
