#!/bin/sh
# Usage: survey.sh RESULT...
# Prints a row of figures for each image, given the files that hold what the images printed.
set -eu

row='%-30s %7s %7s %6s %11s %14s\n'
# shellcheck disable=SC2059
printf "$row" Image Flash Statics Stack Prediction Particle-step
for result in "$@"; do
    arm-none-eabi-size "${result%.txt}.elf" | awk -v row="$row" -v name="${result%.txt}" '
        FNR == NR { flash = $1 + $2; statics = $2 + $3; next }
        { figure[$1] = $2 }
        END {
            sub(/.*cortex-/, "", name)
            printf row, name, flash, statics, figure["stack"], figure["prediction"], figure["particle_step"]
        }' - "$result"
done
