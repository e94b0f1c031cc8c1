#!/bin/bash
# Usage: run.sh FOLDER PROGRAM...
# Runs the test programs, each of which stops at its first broken promise.
set -eu -o pipefail

root=$PWD
rm -rf "$1/work"
mkdir "$1/work"
cd "$1/work"
ln -s "$root/tests/reference" reference
shift

for program in "$@"; do
    name=$(basename "$program")
    if [ "$name" = objects ]; then
        valgrind --quiet --error-exitcode=1 --leak-check=full "$root/$program" 2>log ||
            { cat log && exit 1; }
        grep -q 'array temporary' log
    elif [ "$name" = warnings ]; then
        "$root/$program" >expected 2>log || { cat log && exit 1; }
        diff expected log
    else
        # gfortran reports each array that it copies, and only `objects` has strided ones.
        if ! "$root/$program" 2>log || [ -s log ]; then cat log && exit 1; fi
    fi
    echo "ok: $name"
done

# The exported sources are valid C.
"${CC-cc}" -std=c99 -fsyntax-only model.c legacy.c
