#!/bin/sh
# Installs the Debian packages that the named groups need and this machine lacks.
# What counts is whether the program or library is there, however it came.
set -eu

missing=""

need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

program() {
    need "$1" command -v "${2:-$1}"
}

library() {
    need "$1" pkg-config --exists "$2"
}

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E -
}

has_libfuzzer() {
    find "$(clang -print-resource-dir)/lib/" -name 'libclang_rt.fuzzer*' | grep -q .
}

for group in "$@"; do
    case $group in
    build)
        program gcc "${CC:-cc}"
        need libc6-dev has_header stdio.h
        program cmake
        program ninja-build ninja
        program pkg-config
        library libluajit-5.1-dev luajit
        library libyajl-dev yajl
        library libxxhash-dev libxxhash
        library libcglm-dev cglm
        library libzstd-dev libzstd
        library libenet-dev libenet
        library libsodium-dev libsodium
        library libmicrohttpd-dev libmicrohttpd
        library libpng-dev libpng
        ;;
    test)
        library libcmocka-dev cmocka
        program g++ c++
        need libchipmunk-dev has_header chipmunk/chipmunk.h
        library libsdl2-dev sdl2
        ;;
    web)
        program nodejs node
        program npm
        program chromium
        ;;
    bench)
        library liblua5.4-dev lua5.4
        program g++ c++
        ;;
    package)
        program dpkg-dev dpkg-shlibdeps
        program file
        program git
        ;;
    clang) program clang ;;
    fuzz) need libclang-rt-dev has_libfuzzer ;;
    lint)
        program clang-format
        program clang-tidy
        program lua-check luacheck
        program shellcheck
        ;;
    *)
        echo "usage: $0 build|test|web|package|bench|clang|fuzz|lint..." >&2
        exit 2
        ;;
    esac
done

[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Instar needs what Debian calls:$missing" >&2
    echo "This system has no apt-get. Install them with its own package manager and try again." >&2
    exit 1
fi

as_root=""
if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and there is no sudo. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi

echo "Installing missing packages${as_root:+ with sudo}:$missing"
# One unreachable source fails the update, though the packages may well come from another.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
