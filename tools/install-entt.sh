#!/bin/sh
# EnTT is the benchmarks' peer. Debian has no package for it, so it comes from conda-forge.
set -eu
home=$(dirname "$0")/../build/tools/entt

if [ -f "$home/include/entt/entt.hpp" ] ||
    echo '#include <entt/config/version.h>' | "${CXX:-c++}" -x c++ -E - >/dev/null 2>&1; then
    exit 0
fi
if ! command -v micromamba >/dev/null; then
    echo "The benchmarks need EnTT 3.16. Install its headers, or micromamba to fetch them." >&2
    exit 1
fi
echo "Installing EnTT from conda-forge into build/tools/entt"
micromamba create -q -y -p "$home" -c conda-forge 'entt=3.16'
