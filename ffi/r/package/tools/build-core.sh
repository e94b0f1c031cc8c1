#!/bin/sh
# Run in src/. Builds core/libemuq.a from the bundled Rust sources, with no network.
# EMUQ_LIBRARY names a libemuq.a of the same version to use instead.
set -eu

mkdir -p core
if [ -n "${EMUQ_LIBRARY-}" ]; then
    exec cp "$EMUQ_LIBRARY" core/libemuq.a
fi

PATH="$PATH:${HOME-}/.cargo/bin"
if ! command -v cargo >/dev/null; then
    echo 'emuq needs cargo and rustc to build. See https://www.rust-lang.org/tools/install' >&2
    exit 1
fi
rustc --version

work=$PWD/core/work
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/home"
tar -xJf rust.tar.xz -C "$work"
(cd "$work" && CARGO_HOME="$work/home" cargo build --offline --locked --release \
    --jobs "${CARGO_BUILD_JOBS:-2}" --package emuq-ffi --target-dir target)

archive=$work/target/release/libemuq_ffi.a
if ld --version 2>/dev/null | grep -q '^GNU ld' && command -v objcopy readelf >/dev/null; then
    sh ../tools/seal.sh "$archive" core/libemuq.a
else
    cp "$archive" core/libemuq.a
fi
