#!/bin/sh
# Usage: install-from-conda-forge.sh PACKAGE VERSION
# For what Debian lacks, and only tests and benchmarks need. It goes into build/tools/PACKAGE.
set -eu
home=$(cd "$(dirname "$0")/.." && pwd)/build/tools/$1

[ ! -e "$home/installed" ] || exit 0
if ! command -v micromamba >/dev/null; then
    echo "This needs $1 $2 from conda-forge. Put micromamba on the PATH and try again." >&2
    exit 1
fi
echo "Installing $1 from conda-forge into build/tools/$1"
rm -rf "$home"
micromamba create -q -y -p "$home" -c conda-forge "$1=$2"
touch "$home/installed"
