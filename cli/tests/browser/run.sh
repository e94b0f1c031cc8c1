#!/bin/bash
# Usage, from the root: CHROMIUM=chromium cli/tests/browser/run.sh COMMAND
# Opens the reports of two small studies in a real browser, and checks what it draws.
set -euo pipefail

emuq=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp cli/tests/browser/{study.toml,in.nml,model.sh,inspect.html} "$folder"
cd "$folder"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir=profile --allow-file-access-from-files
    --enable-logging=stderr --dump-dom)
# As root it will not start with its sandbox.
[ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)

# Writes to found.txt what inspect.html says of a page, and all that the browser's console does.
inspect() {
    "$CHROMIUM" "${flags[@]}" "file://$folder/inspect.html?$1" >dom.html 2>log.txt || { cat log.txt && exit 1; }
    sed -n '/<pre/,/<\/pre/p' dom.html >found.txt
    sed -n 's/.*CONSOLE/fault: console/p' log.txt >>found.txt
}

expect() {
    grep -qF -- "$1" found.txt || { cat found.txt && echo "missing: $1" && exit 1; }
}

check() {
    inspect "$1/report.html"
    if grep '^fault' found.txt; then exit 1; fi
    expect "plots: $2"
}

"$emuq" -q match study.toml --out found >ending.txt 2>&1 || { cat ending.txt && exit 1; }
check found 'waves 3, samples 3, pairs 1, outputs 3, cuts 2, validation 3, failures 3'
expect "headline: $(($(wc -l <found/matches.csv) - 1)) matches"
for name in "&lt;img src=x&gt; &amp; 'a'" '=1+1 "b"' 'n, {{ count }}' '&lt;/svg&gt;&lt;script&gt;y'; do
    expect "label: $name"
done

sed -i 's/value = 0.9/value = 9/' study.toml
"$emuq" -q match study.toml --out empty >ending.txt 2>&1 || { cat ending.txt && exit 1; }
check empty 'waves 3, pairs 1, outputs 3'
expect 'headline: Nothing is left'

# The inspection notices a page that is spoilt.
sed 's/<circle cx="[0-9]*"/<circle cx="NaN"/; s/<footer>/<img src="logo.png">&/' empty/report.html >spoilt.html
inspect spoilt.html
for fault in 'fault: it has active content' 'attribute cx' 'Content Security Policy'; do
    expect "$fault"
done
