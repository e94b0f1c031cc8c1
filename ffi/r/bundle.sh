#!/bin/bash
# Usage, from the root: ffi/r/bundle.sh FOLDER
# Writes rust.tar.xz, the Rust sources with just the crates that the library needs, and COPYRIGHTS.
set -euo pipefail

out=$(realpath "$1")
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
used=$("${CARGO:-cargo}" tree --offline --package emuq-ffi --target all --edges normal,build \
    --prefix none --format '{p}' | awk '{ print $1 "-" substr($2, 2) }')

# field CRATE NAME prints a string, or a list of them, from the crate's manifest.
field() {
    awk -v name="$2" '
        $1 == name && $2 == "=" { inside = 1; list = $3 ~ /^\[/ }
        inside { text = text $0 }
        inside && (!list || /\]$/) { exit }
        END { n = split(text, part, "\""); for (i = 2; i < n; i += 2) printf "%s%s", (i > 2 ? ", " : ""), part[i] }
    ' "$1/Cargo.toml"
}

{
    cat NOTICE
    printf '\nThese Rust crates are bundled in src/rust.tar.xz, with their licence files.\n'
} >"$out/COPYRIGHTS"
for crate in vendor/*; do
    if grep -qxF "${crate#vendor/}" <<<"$used"; then
        rm -rf "$crate"/{tests,benches,examples,.github}
        authors=$(field "$crate" authors)
        printf '\n%s\n  Authors: %s\n  Licence: %s\n  Source: %s\n' "${crate#vendor/}" \
            "${authors:-its contributors}" "$(field "$crate" license)" \
            "$(field "$crate" repository)" >>"$out/COPYRIGHTS"
    else
        # Cargo reads the manifest of an optional dependency even when it is never built.
        find "$crate" -mindepth 1 -maxdepth 1 ! -name Cargo.toml ! -name .cargo-checksum.json \
            ! -iname 'LICEN[CS]E*' -exec rm -rf {} +
    fi
    sed -i -E 's/"files":\{[^}]*\}/"files":{}/' "$crate/.cargo-checksum.json"
done
tar --sort=name --owner=0 --group=0 --numeric-owner -cJf "$out/rust.tar.xz" .
