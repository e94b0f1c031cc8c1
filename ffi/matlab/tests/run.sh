#!/bin/sh
# Usage: OCTAVE=command run.sh ARCHIVE
# Unpacks the toolbox outside the checkout, builds it, and runs its examples, manual and tests.
set -eu

tests=$(cd "$(dirname "$0")" && pwd)
checkout=$tests/../../..
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

toolbox="$folder/a name with spaces"
mkdir "$toolbox"
tar -xzf "$1" -C "$toolbox" --strip-components=1
cd "$folder"

octave() {
    $OCTAVE --path "$toolbox" "$@"
}

# The host warns of a function that hides one of its own, among much else. A slow machine
# must not add reports of progress.
quietly() {
    (export EMUQ_PROGRESS_AFTER=Inf; octave "$@") 2>warnings || { cat warnings >&2; exit 1; }
    if grep . warnings >&2; then exit 1; fi
}

if octave --eval emuq.library_version 2>refusal; then exit 1; fi
grep -q 'run emuq.build' refusal
quietly --eval 'emuq.build; emuq.library_version;'
echo 'test matlab builds_in_one_call_and_works_at_once ... ok'

for example in "$toolbox"/examples/*.m; do
    quietly "$example" >printed
done
echo 'test matlab examples_run ... ok'

{
    echo "warning('off', 'Octave:gnuplot-graphics'); set(0, 'DefaultFigureVisible', 'off');"
    for page in "$toolbox/README.md" "$toolbox"/matlab-*.md; do
        "$checkout/tests/docs/extract.sh" matlab "$page"
    done
} >manual.m
quietly manual.m >printed
echo 'test matlab manual_runs ... ok'

# Only a session with a prompt outlives Ctrl-C.
octave --interactive --no-line-editing <"$tests/interrupt.txt" >session 2>&1
[ "$(grep -c 'resumed to the same result' session)" -eq 4 ] || { cat session; exit 1; }
echo 'test matlab ctrl_c_leaves_work_that_can_be_resumed ... ok'
for words in 'emuq: fitting, about' 'long calls were stopped'; do
    grep -q "$words" session || { cat session; exit 1; }
done
echo 'test matlab long_calls_report_progress_and_stop_at_ctrl_c ... ok'

EMUQ_REFERENCE=$checkout/tests/reference EMUQ_TOOLBOX=$toolbox EMUQ_OCTAVE=$OCTAVE \
    octave --path "$tests" --path "$tests/support" --eval run_all
