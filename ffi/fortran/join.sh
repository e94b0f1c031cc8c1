#!/bin/sh
# Usage: join.sh SOURCE
# Prints a Fortran source with each include line replaced by the file that it names.
set -eu

awk -F '"' -v folder="$(dirname "$1")" '
    !/^ *include "/ { print; next }
    {
        file = folder "/" $2
        while ((status = getline line < file) > 0) print line
        if (status < 0) { print "cannot read " file > "/dev/stderr"; exit 1 }
        print ""
    }
' "$1"
