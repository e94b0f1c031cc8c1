#!/bin/sh
# It fails for large a, and no emulator can predict its noise.
awk -F'[=,]' '/a =/ {
    if ($2 > 0.9) exit 3
    printf "y = %.17g\nz = %.17g\n", $2 * $2 + 0.1 * log($4) + 0.25 * $6, $2 - 0.1 * $6
    printf "noise = %.17g\n", ($2 * 123456.789) % 1
}' in.nml >out.txt
