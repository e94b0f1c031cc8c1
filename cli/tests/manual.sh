#!/bin/bash
# Usage, from the root: CC=compiler cli/tests/manual.sh COMMAND
# Runs every example in docs/command.md and docs/abc-command.md in an empty folder, and compiles what they export.
set -euo pipefail

PATH=$(dirname "$(realpath "$1")"):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
tests/docs/extract.sh toml docs/command.md >"$folder/inputs.toml"
tests/docs/extract.sh sh docs/command.md >"$folder/examples.sh"
tests/docs/extract.sh toml docs/abc-command.md >"$folder/study.toml"
tests/docs/extract.sh sh docs/abc-command.md >>"$folder/examples.sh"

cd "$folder"
bash -euo pipefail examples.sh >output.txt
grep -q '^flow_mean,flow_sd,head_mean,head_sd$' output.txt
$CC -std=c99 -Wall -Wextra -Wpedantic -Werror -Wno-unused-const-variable -fsyntax-only -x c model.h
rustc --crate-type lib --emit metadata -D warnings model.rs
