#!/bin/bash
# Usage, from the root: tests/parallel/check.sh FOLDER...
# The programs in each folder are right, and give the same bits on any ranks and threads, and after
# a restart on others.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'cat "$work/log"; echo "failed: $BASH_COMMAND"' ERR
set -E
# There are more threads and ranks than cores.
export OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1

run() { tests/parallel/launch.sh "$@" >"$work/out" 2>"$work/log"; }
value() { awk -v name="$1" '$1 == name { print $2 + 0 }' "$work/$2"; }
within() { awk "BEGIN { exit !(($1 - ($2))^2 < ($3)^2) }"; }

# Usage: same_bits STOP PROGRAM ARGUMENT...
same_bits() {
  local stop=$1 rounds
  shift
  run 1 1 "$@"
  cp "$work/out" "$work/alone"
  rounds=$(value rounds log)
  for layout in "1 2" "1 3" "2 1" "3 1"; do
    run "${layout% *}" "${layout#* }" "$@"
    cmp "$work/out" "$work/alone"
    (($(value moved log) > 0 || ${layout% *} == 1))
  done
  rm -f "$work/checkpoint"
  run 3 1 "$@" "$work/checkpoint" "$stop"
  [[ ! -s $work/out ]]
  run 2 2 "$@" "$work/checkpoint"
  cmp "$work/out" "$work/alone"
  (($(value rounds log) == rounds - stop))
}

# The exact answers are from the Kalman filter, and quadrature over it.
likelihood=$(awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "log_likelihood") at = i }
  $1 == "full" { last = $at } END { print last }' tests/reference/nile_kalman.csv)
evidence=$(awk -F, '$1 == "full" && $2 == 50 { print $3 }' tests/reference/nile_posterior.csv)

for folder in "$@"; do
  same_bits 37 "$folder/filter" 20003
  # Its variance is about 100 over the particles.
  within "$(value log_likelihood alone)" "$likelihood" "4.5 * sqrt(100 / 20003)"
  same_bits 45 "$folder/smc2" 300 32 50
  within "$(value log_evidence alone)" "$evidence" "4.5 * $(value error alone)"
  within "$(value error alone)" 0 0.08
  echo "$folder: the same bits on 1, 2 and 3 ranks or threads, and after a restart"
done
