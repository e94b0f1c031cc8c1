#!/bin/bash
# Usage, from the root: ffi/r/check.sh TARBALL
# Installs the package outside the checkout, from its own sources alone. Then runs R's checks, the
# package's tests, the examples and the manual's code.
set -euo pipefail

root=$PWD
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$1" "$folder"
for page in docs/r.md docs/r-*.md; do
    tests/docs/extract.sh r "$page" >"$folder/manual-$(basename "$page" .md).R"
done
cd "$folder"
unset EMUQ_LIBRARY
# Lighter optimisation halves the build. The agreement suite runs R on the fully optimised library.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=2 CARGO_PROFILE_RELEASE_LTO=off

# R looks up a repository's index to check dependencies; an empty local one keeps it off the network.
mkdir -p repository/src/contrib
touch repository/src/contrib/PACKAGES
echo "options(repos = c(CRAN = 'file://$folder/repository'))" >profile
R_PROFILE_USER=$folder/profile _R_CHECK_TESTS_NLINES_=0 R CMD check --no-manual emuq_*.tar.gz ||
    { cat emuq.Rcheck/00install.out; exit 1; }
if grep -E '^Status:.*(ERROR|WARNING)' emuq.Rcheck/00check.log; then exit 1; fi
grep -E 'FAIL 0 \| WARN 0 \| SKIP 0 \| PASS [1-9]' emuq.Rcheck/tests/testthat.Rout

exported=$(nm --dynamic --defined-only emuq.Rcheck/emuq/libs/emuq.so | awk '{ print $3 }')
test "$exported" = R_init_emuq || { echo "The package exports: $exported"; exit 1; }

for script in "$root"/examples/r/*.R manual-*.R; do
    R_LIBS=$folder/emuq.Rcheck Rscript -e 'options(warn = 2)' \
        -e "source('$script', print.eval = TRUE)"
done
