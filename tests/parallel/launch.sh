#!/bin/bash
# Usage: tests/parallel/launch.sh RANKS THREADS PROGRAM [ARGUMENT...]
# Runs a program under Open MPI on this machine alone, through shared memory.
set -euo pipefail

options=(--oversubscribe --bind-to none --mca pml ob1 --mca btl "self,vader" --timeout 300 -n "$1")
if ((EUID == 0)); then options+=(--allow-run-as-root); fi
OMP_NUM_THREADS=$2 exec mpirun "${options[@]}" "${@:3}"
