#!/bin/bash
# Usage, from the root: cli/tests/tutorial.sh COMMAND
# Runs every command in docs/tutorial.md on a copy of its example, and checks what they find.
set -euo pipefail

PATH=$(dirname "$(realpath "$1")"):$PATH
root=$PWD
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir -p "$folder/examples/seirs"
cp examples/seirs/{seirs.f90,params.nml,study.toml} "$folder/examples/seirs"
tests/docs/extract.sh sh docs/tutorial.md >"$folder/tutorial.sh"

# The README's commands are among them.
while read -r line; do
    grep -qxF "${line%%    #*}" "$folder/tutorial.sh"
done < <(tests/docs/extract.sh sh README.md 2)

cd "$folder"
bash -euo pipefail tutorial.sh >output.txt 2>&1 || { cat output.txt && exit 1; }
cd examples/seirs

# The program gives the published observations at the values in its namelist.
cp "$root/examples/seirs/params.nml" .
./seirs
sed -n 's/^\([IR][0-9]*\) = { value = \([0-9.]*\).*/\1 = \2/p' study.toml | paste - out.txt |
    awk '$1 != $4 || ($3 - $6) ^ 2 > 1e-4 { wrong = 1 } END { exit wrong || NR != 12 }'

# The truth is kept, and a point far from it is not.
test "$(cut -d, -f2 screened.csv | paste -sd ' ')" = 'nroy 1 0'
test "$(wc -l <study/runs.csv)" -eq 361
test "$(wc -l <study/matches.csv)" -gt 50
for cause in 'out.txt was not written' 'I300, I350: not a finite' 'R100: cut short' 'timeout after'; do
    grep -q "failed: $cause" faulty/runs.csv
done
