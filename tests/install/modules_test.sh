#!/bin/sh
# Builds the library and the tool without each optional module in turn. Its libraries must be gone,
# and a new project must run. `make test-minimal` tests the build that has none of them.
set -eu
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: without MODULE GONE, where GONE matches symbols that only this module brings.
without() {
    echo "== without $1"
    cmake -S . -B "$work/build" -G Ninja -DCMAKE_BUILD_TYPE=None -DINSTAR_WERROR=ON \
        -DINSTAR_SCRIPT=ON -DINSTAR_NET=ON -DINSTAR_INSPECTOR=ON -DINSTAR_MCP=ON \
        "-DINSTAR_$1=OFF" -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined >/dev/null
    cmake --build "$work/build" --parallel "${JOBS:-1}" >"$work/log" || { cat "$work/log" && exit 1; }
    nm --dynamic "$work/build/libinstar.so" >"$work/names"
    if grep -E "$2" "$work/names"; then
        exit 1
    fi
    if [ "$1" != SCRIPT ]; then
        rm -rf "$work/game"
        "$work/build/instar" new "$work/game" >/dev/null
        "$work/build/instar" run "$work/game" --ticks 10
    fi
}

without NET ' (enet_|crypto_|instar_server_)'
without INSPECTOR ' (MHD_|instar_inspector_)'
without MCP ' instar_mcp_'
without SCRIPT ' (lua_|png_|MHD_)'
