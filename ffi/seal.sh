#!/bin/sh
# Usage: [CROSS=tool-prefix-] seal.sh RUST_ARCHIVE SEALED_ARCHIVE
#
# Rust's archive defines cbrt, fmod, memcpy and more, which would replace the host program's own.
# The sealed one is a single object whose only global symbols are emuq_*.
set -eu

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"${CROSS-}readelf" --syms --wide "$1" |
    awk '$5 == "GLOBAL" && $7 != "UND" && $8 ~ /^emuq_/ { print "-u", $8 }' >"$folder/roots"
"${CROSS-}ld" -r --gc-sections --force-group-allocation @"$folder/roots" "$1" -o "$folder/emuq.o"
"${CROSS-}objcopy" --wildcard --keep-global-symbol='emuq_*' --strip-debug \
    -R .llvmbc -R .llvmcmd "$folder/emuq.o"
rm -f "$2"
"${CROSS-}ar" rcsD "$2" "$folder/emuq.o"
