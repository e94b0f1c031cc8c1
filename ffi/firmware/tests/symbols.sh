#!/bin/sh
# Usage: symbols.sh FOLDER
# Checks what the archive in FOLDER defines and needs, and what its single-precision images link.
set -eu

status=0
names() { arm-none-eabi-nm --demangle --format=just-symbols "$@" | grep -v -e '^$' -e '\.o:$'; }
# Both take the promise, and then grep's arguments for the names in $symbols.
none() {
    promise=$1 && shift
    if echo "$symbols" | grep -E "$@"; then echo "FAILED: $promise" && status=1; fi
}
some() {
    promise=$1 && shift
    if ! echo "$symbols" | grep -qE "$@"; then echo "FAILED: $promise" && status=1; fi
}

symbols=$(names --extern-only --defined-only "$1/libemuq.a")
none "the archive defines only emuq_*" -v '^emuq_'
symbols=$(names --undefined-only "$1/libemuq.a")
some "it leaves copying to the C library" '^__aeabi_memcpy'
none "it needs no mathematics from the firmware" -v '^(__aeabi_.*|memcmp|strlen|emuq_on_panic)$'

doubles='^__aeabi_(d|.*2d$)|^__.*df'
other_jobs='emuq(_ffi)?::(filter|weights|rng|protocol|abc|rejection|dist|history)|libm::'
messages='emuq::error::text|emuq_message'

symbols=$(names "$1/f32/predict_only.elf")
some "prediction is linked" '^emuq_gp_predict_f32$'
none "prediction links no software doubles" "$doubles"
none "prediction links no other job" "$other_jobs"
symbols=$(echo "$symbols" | grep -E '^emuq_[a-z0-9_]*$')
none "prediction links no other call" -v '^emuq_(gp_predict_f32|gp_outside_f32|on_panic)$'

for image in predict_only four_jobs; do
    symbols=$(names "$1/f32/$image.elf")
    none "$image links no message" "$messages|core::fmt"
    none "$image links nothing of fitting or files" 'gp::(fit|search|export)|optim::|archive::'
done

# The patterns do match where they should.
symbols=$(names "$1/f32/everything.elf")
some "other jobs can be seen" "$other_jobs"
some "messages can be seen" "$messages"
case $1 in *cortex-m4) some "software doubles can be seen" "$doubles" ;; esac
none "even messages link none of Rust's formatting" 'core::fmt::(Formatter|write|num|float)|flt2dec'

symbols=$(arm-none-eabi-objdump --disassemble "$1/f32/predict_only.elf")
some "square roots are taken in hardware" 'vsqrt\.f32'
exit $status
