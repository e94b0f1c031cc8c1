#!/bin/bash
# Usage, from the root, on an idle machine: benches/parallel.sh FOLDER...
# Times the parallel examples on one core, two threads and two ranks, each at its best of three.
set -euo pipefail

best() {
  for _ in 1 2 3; do tests/parallel/launch.sh "$@" 2>&1 >/dev/null; done |
    awk '$1 == "seconds" && (!best || $2 < best) { best = $2 } END { print best }'
}

for folder in "$@"; do
  for line in "smc2 1000 64" "smc2 1000 1000" "filter 1000000"; do
    read -ra job <<<"$line"
    job[0]=$folder/${job[0]}
    echo "$(best 1 1 "${job[@]}") $(best 1 2 "${job[@]}") $(best 2 1 "${job[@]}")" |
      awk -v name="${folder##*/} $line" '{
        printf "%-24s one core %6.3f s, two threads %.2fx, two ranks %.2fx\n", name, $1, $1 / $2, $1 / $3
      }'
  done
done
