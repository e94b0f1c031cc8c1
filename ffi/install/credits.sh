#!/bin/bash
# Usage, from a workspace's root: ffi/install/credits.sh FORM TARGET PACKAGE...
# Prints the other people's crates that the packages are built from, for a target triple or for
# `all`. FORM is `names`, `credits`, or `licences` for the credits with each crate's licence files.
set -euo pipefail

form=$1
target=$2
shift 2
cargo=${CARGO:-cargo}

# The metadata alone would count tests' crates too, and the features that they turn on.
used=$("$cargo" tree --locked "${@/#/--package=}" --target "$target" --edges normal,build \
    --prefix none --format '{p}' | awk 'NF { print $1 "-" substr($2, 2) }')
platform=()
[[ $target == all ]] || platform=(--filter-platform "$target")

"$cargo" metadata --locked --format-version 1 "${platform[@]}" | jq -r --arg used "$used" '
    .packages | sort_by(.name, .version)[] | select(.source != null)
    | "\(.name)-\(.version)" as $crate | select($used | split("\n") | index($crate))
    | [$crate, (.authors | join(", ")), .license, .repository, .manifest_path]
    | map(. // "") | join("\u001f")
' | while IFS=$'\x1f' read -r crate authors licence source manifest; do
    if [[ $form == names ]]; then
        echo "$crate"
        continue
    fi
    printf '\n%s\n  Authors: %s\n  Licence: %s\n  Source: %s\n' \
        "$crate" "${authors:-its contributors}" "$licence" "$source"
    [[ $form == licences ]] || continue
    cd "${manifest%/*}"
    find . -maxdepth 2 -type f \( -ipath './LICEN[CS]E*' -o -ipath './COPY*' -o \
        -ipath './NOTICE*' -o -ipath ./UNLICENSE \) | sort | while read -r file; do
        printf '\n  %s:\n\n' "${file#./}"
        sed -e 's/\r$//' -e 's/^./    &/' "$file" | awk 1
    done
done
