#!/bin/bash
# Usage: FC='compiler and flags' LIBS='libraries' examples.sh FOLDER
# Runs the examples and the manual's programs, with the objects that are in the folder.
set -eu -o pipefail

root=$PWD
objects=$root/$1
examples=$root/examples/fortran
rm -rf "$objects/examples"
mkdir "$objects/examples"
cd "$objects/examples"
read -ra compiler <<<"$FC -Wall -Wextra -Werror"
read -ra libraries <<<"$objects/emuq.o $objects/emuqf.o $LIBS"

build() {
    "${compiler[@]}" -I"$objects" -I"$root/ffi/fortran/include" "${@:2}" "${libraries[@]}" -o "$1"
}

fail() {
    echo "failed: $1" >&2
    exit 1
}

# Prints the root-mean-square gap between a run's flows and the true ones.
error_of() {
    paste weather.dat "$1" | awk '{ sum += ($6 - $4) ^ 2 } END { print NR == 730 ? sqrt(sum / NR) : "" }'
}

build four_jobs -Wno-unused-parameter "$examples/four_jobs.f"
./four_jobs

build synthetic_weather "$examples"/{synthetic_weather,catchment}.f
./synthetic_weather >weather.dat
build runoff "$examples"/{runoff,catchment}.f
./runoff <<<730 >unbroken.txt
rm restart.bin
for last in 1 295 730; do ./runoff <<<"$last"; done >restarted.txt
cmp unbroken.txt restarted.txt || fail "a restarted run equals an unbroken one"

# Without its marked lines, the model needs nothing of emuq.
rm restart.bin
grep -v '!EMUQ$' "$examples/runoff.f" >original.f
"${compiler[@]}" original.f "$examples/catchment.f" -o original
./original <<<730 >open_loop.txt
filtered=$(error_of unbroken.txt)
open_loop=$(error_of open_loop.txt)
echo "Forecast error on synthetic data, in mm a day: $filtered filtered, $open_loop open loop"
awk "BEGIN { exit !($filtered < 0.8 * $open_loop) }" || fail "the filter beats the open loop"

cat "$root"/docs/fortran*.md >manual.md
for page in $(seq "$(grep -c '^```fortran$' manual.md)"); do
    "$root/tests/docs/extract.sh" fortran manual.md "$page" >"manual$page.f90"
    build "manual$page" -std=f2003 -Wno-unused-dummy-argument "manual$page.f90"
    "./manual$page"
done

# Prints a program that makes one call.
program() {
    printf '%s\n' 'use emuq' 'type(emuq_gp) :: gp' "$1" 'print *, "went on"' end
}

# Without stat, an error stops the program with its message.
stops_with() {
    program "$1" >stops.f90
    build stops -Wno-unused-variable stops.f90
    if ./stops >stops.txt 2>&1 || grep 'went on' stops.txt; then fail "$1 stops"; fi
    grep -qF "$2" stops.txt || fail "$1 says: $2"
}
stops_with 'call gp%fit([1d0], [1d0, 2d0])' 'emuq_gp%fit: x has 1 columns, but needs 2'
stops_with 'call emuqf_rng_normals([0d0, 0d0, 0d0], -1, [0d0], i)' 'emuqf_rng_normals: n is -1'

# A wrong type or name is the compiler's to refuse.
does_not_compile() {
    program "$1" >wrong.f90
    if build wrong wrong.f90 2>wrong.txt; then fail "$1 is refused"; fi
    grep -q "$2" wrong.txt || fail "$1 is refused for $2"
}
does_not_compile 'call gp%save(10)' 'Type mismatch in argument .*file'
does_not_compile 'call gp%save(path="a")' 'Keyword argument .*path'
