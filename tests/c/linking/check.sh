#!/usr/bin/env bash
# Both libraries export only emuq_*, leave the host's maths alone, and link from C and C++.
set -euo pipefail

out=build/tests/c/linking
source=tests/c/linking/host_maths.c
mkdir -p "$out"

declared=$(grep -oP '^(int32_t |const char \*)\Kemuq_\w+' include/emuq.h | sort)
diff <(echo "$declared") <(nm -g --defined-only -j build/lib/libemuq.a | grep -Ev '^$|:$' | sort)
diff <(echo "$declared") <(nm -D --defined-only -j build/lib/libemuq.so | sort)

flags=(-Wall -Wextra -Wpedantic -Werror -Iinclude -DWITH_EMUQ)
cc "$source" -lm -o "$out/plain"
cc -std=c99 "${flags[@]}" "$source" build/lib/libemuq.a -lpthread -ldl -lm -o "$out/static"
c++ -std=c++11 "${flags[@]}" -x c++ "$source" -Lbuild/lib -lemuq -lm -o "$out/shared"
cmp <("$out/plain") <("$out/static")
cmp <("$out/plain") <(LD_LIBRARY_PATH=build/lib "$out/shared")
echo "test the_libraries_are_sealed ... ok"
