#!/bin/sh
# Runs every linter on the named files and folders, or on the whole project. Start it with
# `make lint`, which prepares build/lint. One linter's failure does not stop the others.
set -u
cd "$(dirname "$0")/.." || exit 1

[ $# -gt 0 ] || set -- .
files=$(find "$@" \( -path './build*' -o -name .git -o -name node_modules \) -prune -o -type f -print) || exit 1
files=$(echo "$files" | sed 's|^\./||' | sort)
failed=""

matching() {
    echo "$files" | grep -E "$1"
}

# Usage: lint NAME PATTERN XARGS-ARGUMENTS...
lint() {
    name=$1
    pattern=$2
    shift 2
    echo "== $name"
    matching "$pattern" | tr '\n' '\0' | xargs -0 -r "$@" || failed="$failed $name"
}

check_lua_types() {
    PATH=$PWD/build/tools/lua-language-server/bin:$PATH
    command -v lua-language-server >/dev/null ||
        tools/install-from-conda-forge.sh lua-language-server 3.17 || return 1
    lua-language-server --check=src/script/lua --checklevel=Warning --configpath="$PWD/.luarc.json" \
        --logpath="$PWD/build/lint/lua-log" --metapath="$PWD/build/lint/lua-meta"
}

lint clang-format '\.([ch]|cpp)$' clang-format --dry-run -Werror
lint layers '^src/.*\.[ch]$' awk -f tools/layers.awk
lint shellcheck '\.sh$|^\.ci/run$' shellcheck
lint luacheck '\.lua$' luacheck --quiet
if matching '^src/script/lua/' >/dev/null; then
    echo "== lua-language-server"
    check_lua_types || failed="$failed lua-language-server"
fi
lint eslint '\.m?js$' npx eslint --max-warnings 0
if matching '^src/inspector/page/.*\.js$' >/dev/null; then
    echo "== tsc"
    npx tsc || failed="$failed tsc"
fi
# The option spares a line for each file that counts the warnings in system headers.
lint clang-tidy '\.(c|cpp)$' -n 1 -P "${JOBS:-1}" clang-tidy --quiet -p build/lint \
    --extra-arg=-fno-caret-diagnostics

if [ -n "$failed" ]; then
    echo "Failed:$failed" >&2
    exit 1
fi
