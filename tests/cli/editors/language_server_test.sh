#!/bin/sh
# Usage: language_server_test.sh TOOL
# With a new project's settings and definitions, lua-language-server must find the mistakes that
# sample.lua marks, no others, and know every name that the definitions leave to it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=$here/../../../build/tools/lua-language-server/bin:$PATH
if ! command -v lua-language-server >/dev/null; then
    echo "lua-language-server is not installed; \`make lint\` installs it."
    exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1" new "$scratch/game"
cp "$here/sample.lua" "$scratch/game/scripts"
"$1" types "$scratch/game"
# Luau has also deprecated the three that are left out.
awk '/^-- As in Lua, / { for (i = 7; i <= NF; i++) print "print(" ($5 == "_G" ? "" : $5 ".") $i ")" }' \
    "$scratch/game/types/instar.lua" | grep -Ev 'foreach|getn' >"$scratch/game/standard.lua"
grep -q 'math.floor' "$scratch/game/standard.lua"

# It exits with 1 when it finds anything, as it must here.
lua-language-server --check="$scratch/game" --checklevel=Warning --check_format=json \
    --check_out_path="$scratch/found.json" --logpath="$scratch/log" --metapath="$scratch/meta" \
    >/dev/null || true

awk '/ -- [a-z-]+$/ { print NR, $NF }' "$here/sample.lua" | sort >"$scratch/expected"
# Its lines count from zero, and a range has two: its end and its start.
awk -F '[":, ]+' '$2 == "code" { code = $3 } $2 == "line" { print $3 + 1, code }' \
    "$scratch/found.json" | sort -u | diff "$scratch/expected" -
