# shellcheck shell=bash
# Sourced from the checkout's root. It moves to a new folder outside, which is removed on exit.
set -eu -o pipefail

root=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"
# The projects here are no part of the build that started them.
unset MAKEFLAGS MAKELEVEL CARGO_TARGET_DIR

# Usage: from_manual LANGUAGE PAGE
from_manual() {
    "$root/tests/docs/extract.sh" "$1" "$root/$2" 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    "$@" >"$outside/log" 2>&1 || { cat "$outside/log" && exit 1; }
}

# Usage: cmake_build FOLDER [OPTION...]
cmake_build() {
    quietly cmake -S "$1" -B "$1/build" "${@:2}"
    quietly cmake --build "$1/build" --parallel 2
}

# Usage: links static|shared PROGRAM
links() {
    local found=static
    if [[ $(readelf --dynamic "$2") = *libemuq.so* ]]; then found=shared; fi
    [ "$found" = "$1" ] || { echo "$2 links the $found library" && exit 1; }
}

# Usage: prints TEXT COMMAND...
prints() {
    quietly "${@:2}"
    grep -qF -- "$1" "$outside/log" || { cat "$outside/log" && exit 1; }
    echo "ok: ${*:2}"
}
