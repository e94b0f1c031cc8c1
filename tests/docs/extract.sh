#!/bin/sh
# Usage: extract.sh LANGUAGE PAGE [N]
# Prints a Markdown page's fenced blocks in that language, or only the Nth. Fails if there is none.
set -eu

awk -v fence="\`\`\`$1" -v wanted="${3-0}" '
    /^```$/ { inside = 0 }
    inside && (wanted == 0 || wanted == count) { print; found = 1 }
    $0 == fence { inside = 1; count++ }
    END { exit !found }
' "$2"
