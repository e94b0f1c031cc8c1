#!/bin/sh
# Fails unless a test or example calls every subroutine for FORTRAN 77.
set -eu

calls=ffi/fortran/src/generated/emuqf_calls.f90
unrun=$(sed -n 's/^subroutine \(emuqf_[a-z0-9_]*\).*/\1/p' "$calls" | while read -r name; do
    grep -qiw "call $name" ffi/fortran/tests/*.f* examples/fortran/*.f || echo "$name"
done)
[ -z "$unrun" ] || { printf 'No test calls:\n%s\n' "$unrun"; exit 1; }
