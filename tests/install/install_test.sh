#!/bin/sh
# Usage: install_test.sh BUILD-FOLDER
# Installs into a new folder, and uses what is there in each way that a host may.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/prefix
cmake --install "$1" --prefix "$prefix" >/dev/null
cp -R "$(dirname "$0")" "$work/host"
cd "$work/host"

echo "== only instar_ names are exported"
nm --extern-only --defined-only --just-symbols "$(find "$prefix" -name libinstar.a)" >names
nm --dynamic --defined-only --just-symbols "$(find "$prefix" -name libinstar.so)" >>names
[ "$(grep -c '^instar_engine_create$' names)" -eq 2 ]
if grep -v '^instar_' names; then
    exit 1
fi

echo "== each header stands alone, in C and in C++"
for header in "$prefix"/include/instar/*.h; do
    flags="-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I$prefix/include"
    # shellcheck disable=SC2086 # one word for each flag
    {
        "${CC:-cc}" -std=c11 $flags -x c "$header"
        "${CXX:-c++}" -std=c++17 $flags -x c++ "$header"
    }
    name=$(basename "$header")
    [ "$name" = instar.h ] || grep -q "<instar/$name>" "$prefix/include/instar/instar.h"
done

echo "== every function is a symbol, which another language can bind"
if grep -r 'inline' "$prefix/include/instar" | grep static; then
    exit 1
fi
if [ -e "$1/instar" ]; then
    "${CC:-cc}" -E -P "-I$prefix/include" "$prefix/include/instar/instar.h" | grep -v ^typedef |
        grep -oE '\binstar_[a-z0-9_]+\(' | tr -d '(' | sort -u >declared
    sort -u names | diff declared -
fi

echo "== pkg-config, from C and from C++"
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name instar.pc)")${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export PKG_CONFIG_PATH
flags="-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags --libs instar)"
static_flags=$(pkg-config --static --cflags --libs instar | sed 's/-linstar/-l:libinstar.a/')
# shellcheck disable=SC2086 # one word for each flag
{
    "${CC:-cc}" -std=c11 host.c $flags -o c_host
    "${CC:-cc}" -std=c11 host.c $static_flags -o c_static_host
    "${CXX:-c++}" -std=c++17 -x c++ host.c $flags -o cpp_host
}
./c_host
./c_static_host
./cpp_host

echo "== find_package"
cmake -S . -B build -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
cmake --build build
build/static_host
build/shared_host

if [ -e "$1/instar" ]; then
    echo "== the tool"
    "$prefix/bin/instar" new game
    "$prefix/bin/instar" run game --ticks 10
fi
