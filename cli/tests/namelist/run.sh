#!/bin/bash
# Usage, from the root: FC=compiler cli/tests/namelist/run.sh COMMAND
# Has Fortran itself read an awkward namelist that the command has edited.
set -euo pipefail

emuq=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp cli/tests/namelist/* "$folder"
cd "$folder"
$FC reader.f90 -o reader

for ending in '' '\r'; do
    sed -i "s/\$/$ending/" awkward.nml
    "$emuq" --quiet match study.toml --dry-run >shown.txt
    diff expected.txt study/dry-run/stdout.txt
    # Only the lines that set an input may differ, and none is added.
    diff <(grep -n -o '!.*' awkward.nml) <(grep -n -o '!.*' study/dry-run/awkward.nml)
    test "$(wc -l <awkward.nml)" = "$(wc -l <study/dry-run/awkward.nml)"
done
