#!/bin/sh
# Usage: fuzz.sh SECONDS [NAME...]
# Runs each fuzz target for that long. New inputs and findings go to build/fuzz, not to the seeds.
set -eu
cd "$(dirname "$0")/.."

seconds=$1
shift
if [ $# -eq 0 ]; then
    for source in fuzz/*_fuzz.c; do
        set -- "$@" "$(basename "$source" _fuzz.c)"
    done
fi

for name in "$@"; do
    echo "== $name, for $seconds seconds"
    corpus=build/fuzz/corpus/$name
    mkdir -p "$corpus"
    "build/fuzz/${name}_fuzz" -max_total_time="$seconds" -timeout=10 -verbosity=0 -print_funcs=0 \
        -print_final_stats=1 -artifact_prefix="build/fuzz/$name-" "$corpus" "fuzz/seeds/$name"
done
