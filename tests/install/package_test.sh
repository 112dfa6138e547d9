#!/bin/sh
# Usage: package_test.sh BUILD-FOLDER
# Makes the Debian package and the source archive, and builds a host from each.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$(dirname "$0")" "$work/host"
cd "$work"

play_new_project() {
    rm -rf game
    "$1" new game
    "$1" run game --ticks 10
}

echo "== the Debian package"
cpack --config "$1/CPackConfig.cmake" -B packages >/dev/null
dpkg-deb --field packages/instar_*.deb Depends | grep 'libyajl-dev.*libyajl2'
dpkg-deb --extract packages/instar_*.deb root
grep -x prefix=/usr "$(find root -name instar.pc)"
cmake -S host -B packaged -G Ninja "-DCMAKE_PREFIX_PATH=$work/root/usr" >/dev/null
cmake --build packaged
packaged/static_host
packaged/shared_host
if [ -e "$1/instar" ]; then
    play_new_project root/usr/bin/instar
fi

echo "== the source archive, as a git repository for FetchContent"
cpack --config "$1/CPackSourceConfig.cmake" -B packages >/dev/null
mkdir source
tar -xzf packages/instar-*.tar.gz -C source --strip-components 1
[ -e source/.ci/run ] && [ ! -e source/build ] && [ ! -e source/.git ] || exit 1
git init -q -b main source
git -C source add .
git -C source -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm source
modules=$(grep -E '^INSTAR_(SCRIPT|NET):BOOL' "$1/CMakeCache.txt" | sed 's/^/-D/')
# shellcheck disable=SC2086 # one word for each module
cmake -S host -B fetched -G Ninja "-DINSTAR_GIT_URL=file://$work/source" $modules >/dev/null
cmake --build fetched --parallel 2 >build.log || cat build.log
fetched/static_host
fetched/shared_host
if [ -e "$1/instar" ]; then
    play_new_project fetched/_deps/instar-build/instar
fi
