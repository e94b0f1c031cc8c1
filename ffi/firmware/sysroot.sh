#!/bin/sh
# Usage: sysroot.sh TARGET CACHE
#
# Prints a sysroot that holds Rust's library for TARGET. It is rustc's own if rustup has added the
# target. Otherwise it is built from source and kept under CACHE, with no `alloc` on bare metal.
set -eu

target=$1
own=$(rustc --print sysroot)
if [ -d "$own/lib/rustlib/$target/lib" ]; then
    echo "$own"
    exit
fi

version=$(rustc --version --verbose | sed -n 's/^release: //p')
mkdir -p "$2/$version"
sysroot=$(cd "$2/$version" && pwd)
library=$sysroot/lib/rustlib/$target/lib

# Prints the folder of the library's source, which must be of rustc's own version.
find_source() {
    folder=lib/rustlib/src/rust/library
    if [ -d "$own/$folder" ]; then
        echo "$own/$folder"
        return
    fi
    if [ ! -d "$sysroot/source/$folder" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "Rust's library for $target is missing. Run: rustup target add $target" >&2
            exit 1
        fi
        micromamba create --yes --quiet --prefix "$sysroot/source" --override-channels \
            --channel conda-forge --no-deps "rust-src=$version" >&2
    fi
    echo "$sysroot/source/$folder"
}

build() {
    case $target in
    *-none-*) crates=core ;;
    *) crates=std,panic_unwind,test ;;
    esac
    source=$(find_source)
    crate=$(mktemp -d)
    trap 'rm -rf "$crate"' EXIT
    mkdir "$crate/src"
    echo '#![no_std]' >"$crate/src/lib.rs"
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$crate/Cargo.toml"
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source RUSTFLAGS=-Cembed-bitcode=yes \
        "${CARGO:-cargo}" build --quiet --release --target "$target" -Zbuild-std="$crates" \
        --manifest-path "$crate/Cargo.toml" --target-dir "$crate/out" >&2
    rm "$crate/out/$target/release/deps"/*empty-*
    mkdir -p "$library.partial"
    cp "$crate/out/$target/release/deps"/lib* "$library.partial"
    mv "$library.partial" "$library"
}

# Under `make -j`, several targets share the one copy of the source.
exec 9>"$sysroot/lock"
if command -v flock >/dev/null; then flock 9; fi
[ -d "$library" ] || build
echo "$sysroot"
