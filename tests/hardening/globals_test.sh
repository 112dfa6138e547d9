#!/bin/sh
# Usage: globals_test.sh LIBRARY
# Engines on different threads may share nothing that is written. The two variables that the library
# has are atomic: the count of engines made, and the flag that the tool sets for Ctrl-C.
set -eu

written=$(objdump --syms "$1" | grep -E '[[:space:]]\.t?(data|bss)(\.[^[:space:]]*)?[[:space:]]' |
    grep -vE '\.data\.rel\.ro|[[:space:]]d[[:space:]]' | awk '{print $NF}')

echo "$written" | grep -q engines_made || {
    echo "no variable was found in $1, so this check is blind"
    exit 1
}
if echo "$written" | grep -vE '^(handle_salt_next\.)?engines_made(\.[0-9]+)?$|^stop_flag$'; then
    echo "Those are shared by all engines. Make them const, or move them into the engine."
    exit 1
fi
