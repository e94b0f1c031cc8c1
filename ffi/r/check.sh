#!/bin/bash
# Usage, from the root: ffi/r/check.sh TARBALL LIBRARY
# Checks the package outside the checkout, twice. From its own sources alone, it runs the quick
# start. On the optimised LIBRARY, it runs its tests, the examples and the manual's code.
set -euo pipefail

root=$PWD
library=$(realpath "$2")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$1" "$folder"
tests/docs/extract.sh r docs/r.md 1 >"$folder/quick-start.R"
for page in docs/r.md docs/r-*.md; do
    tests/docs/extract.sh r "$page" >"$folder/manual-$(basename "$page" .md).R"
done
cd "$folder"

# R looks up a repository's index to check dependencies; an empty local one keeps it off the network.
mkdir -p repository/src/contrib
touch repository/src/contrib/PACKAGES
echo "options(repos = c(CRAN = 'file://$folder/repository'))" >profile

check() {
    R_PROFILE_USER=$folder/profile _R_CHECK_TESTS_NLINES_=0 R CMD check --no-manual "$@" emuq_*.tar.gz ||
        { cat emuq.Rcheck/00install.out; exit 1; }
    if grep -E '^Status:.*(ERROR|WARNING)' emuq.Rcheck/00check.log; then exit 1; fi
    exported=$(nm --dynamic --defined-only emuq.Rcheck/emuq/libs/emuq.so | awk '{ print $3 }')
    test "$exported" = R_init_emuq || { echo "The package exports: $exported"; exit 1; }
}

run() {
    R_LIBS=$folder/emuq.Rcheck Rscript -e 'options(warn = 2)' -e "source('$1', print.eval = TRUE)"
}

# Optimising would take minutes, and this run is about how the build is joined up.
EMUQ_LIBRARY='' CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off \
    check --no-tests --no-examples --no-vignettes --no-codoc
run quick-start.R

EMUQ_LIBRARY=$library check
grep -E 'FAIL 0 \| WARN 0 \| SKIP 0 \| PASS [1-9]' emuq.Rcheck/tests/testthat.Rout
for script in "$root"/examples/r/*.R manual-*.R; do run "$script"; done
