#!/bin/bash
# Usage, from the root: docs/images/seirs-pairs.sh COMMAND
# Draws seirs-pairs.png from the report of examples/seirs. It needs gfortran and rsvg-convert.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp examples/seirs/{params.nml,study.toml} "$folder"
gfortran -O2 examples/seirs/seirs.f90 -o "$folder/seirs"
"$1" match "$folder/study.toml"
"$1" report "$folder/study" --inputs beta1,beta2,beta3,epsilon,gamma
sed -n '/<div class="pairs">/,/<\/svg>/p' "$folder/study/report.html" | tail -n +2 |
    rsvg-convert --background-color white >docs/images/seirs-pairs.png
