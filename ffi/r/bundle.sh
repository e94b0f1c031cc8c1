#!/bin/bash
# Usage, from the root: ffi/r/bundle.sh FOLDER
# Writes rust.tar.xz, the Rust sources with just the crates that the library needs, and COPYRIGHTS.
set -euo pipefail

out=$(realpath "$1")
credits=$PWD/ffi/install/credits.sh
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

cp -R --parents src ffi/src ffi/Cargo.toml Cargo.lock LICENSE-* NOTICE "$stage"
awk '
    /^\[/ { skip = /^\[(dev-dependencies|\[)/ }
    /^members *=/ { $0 = "members = [\"ffi\"]" }
    !skip
' Cargo.toml >"$stage/Cargo.toml"

# This also drops from the lock file what the shortened manifest no longer reaches.
"${CARGO:-cargo}" vendor --quiet --respect-source-config --versioned-dirs \
    --manifest-path "$stage/Cargo.toml" "$stage/vendor" >/dev/null
cd "$stage"
mkdir .cargo
cat >.cargo/config.toml <<'END'
[source.crates-io]
replace-with = "bundled"

[source.bundled]
directory = "vendor"
END
used=$("$credits" names all emuq-ffi)
{
    cat NOTICE
    printf '\nThese Rust crates are bundled in src/rust.tar.xz, with their licence files.\n'
    "$credits" credits all emuq-ffi
} >"$out/COPYRIGHTS"
for crate in vendor/*; do
    if grep -qxF "${crate#vendor/}" <<<"$used"; then
        rm -rf "$crate"/{tests,benches,examples,.github}
    else
        # Cargo reads the manifest of an optional dependency even when it is never built, and
        # wants a target for it.
        find "$crate" -mindepth 1 -maxdepth 1 ! -name Cargo.toml ! -name .cargo-checksum.json \
            ! -iname 'LICEN[CS]E*' -exec rm -rf {} +
        mkdir "$crate/src"
        touch "$crate/src/lib.rs"
    fi
    sed -i -E 's/"files":\{[^}]*\}/"files":{}/' "$crate/.cargo-checksum.json"
done
tar --sort=name --owner=0 --group=0 --numeric-owner -cJf "$out/rust.tar.xz" .
