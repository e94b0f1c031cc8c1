#!/bin/sh
# Usage: budgets.sh FOLDER
# Prints the figures of the four-job image that has been run in FOLDER. Fails if one is too high.
set -eu

{
    arm-none-eabi-size "$1/four_jobs.elf" | awk 'NR == 2 { print "flash", $1 + $2; print "statics", $2 + $3 }'
    arm-none-eabi-nm "$1/four_jobs.elf" | awk '$3 ~ /alloc|sbrk/ { n++ } END { print "allocators", n + 0 }'
    cat "$1/four_jobs.txt"
    sed -n 's/^prediction/transformed/p' "$1/transforms.txt"
} | awk '
    function row(title, found, budget) {
        over = found == "" || found > budget
        printf "%-54s %8d %8d%s\n", title, found, budget, over ? "  FAILED" : ""
        failed += over
    }
    { figure[$1] = $2 }
    END {
        printf "%-54s %8s %8s\n", "Cortex-M4F, f32", "Measured", "Budget"
        row("Flash for all four jobs and the emulator, bytes", figure["flash"], 64 * 1024)
        row("RAM with 256 particles, stack included, bytes", figure["statics"] + figure["stack"], 32 * 1024)
        row("Heap functions linked", figure["allocators"], 0)
        row("Stack, bytes", figure["stack"], 2 * 1024)
        row("GP mean and variance, 64 runs, 3 inputs, instructions", figure["prediction"], 15000)
        row("  with warped inputs and a transformed output", figure["transformed"], 15000)
        row("Local-level filter, instructions a particle-step", figure["particle_step"], 300)
        exit failed > 0
    }'
