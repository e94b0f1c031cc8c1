#!/bin/bash
# Runs the main job from a new Cargo project that depends on the last commit by its git URL.
# shellcheck source=tests/install/outside.sh
. tests/install/outside.sh

cargo=${CARGO-cargo}
quietly "$cargo" init --name dependent --vcs none
quietly "$cargo" add emuq --git "file://$root" --rev "$(git -C "$root" rev-parse HEAD)"
cp "$root/examples/quickstart.rs" src/main.rs
prints 'inputs are not ruled out' "$cargo" run --quiet
