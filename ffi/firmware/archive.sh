#!/bin/sh
# Usage: [FEATURES=all-methods] archive.sh CPU CARGO_TARGET_DIR SYSROOT ARCHIVE
#
# Builds the sealed library for a Cortex-M. It holds the interface twice. The first copy has no
# messages, and weak symbols. Only the second defines emuq_message, so a linker reads it only for a
# program that calls that, and it then takes over from the first.
set -eu

cpu=$1 sysroot=$3 archive=$4
mkdir -p "$2"
work=$(cd "$2" && pwd)
target=thumbv7em-none-eabihf
export CROSS=arm-none-eabi-

# Rust's own levels for size never unroll a loop, which makes the kernels four times slower. These
# options choose small code, but still unroll the short loops of fixed length.
flags="--sysroot=$sysroot -Ctarget-cpu=$cpu"
for option in force-attribute=optsize force-attribute=minsize unroll-threshold=200 \
    inline-threshold=15 inlinehint-threshold=45; do
    flags="$flags -Cllvm-args=-$option"
done

compile() {
    RUSTFLAGS=$flags "${CARGO:-cargo}" rustc --locked --package emuq-ffi --profile firmware \
        --target $target --target-dir "$work" --no-default-features --features "$2 ${FEATURES-}" \
        -- --emit "llvm-bc=$work/$1.bc,obj=$work/$1.first.o"
}

# Optimises once more. Only now can LLVM see that no panic's text is read, and drop it all. The
# frame pointers, which Rust insists on for this target, go too.
shrink() {
    ${CROSS}readelf --syms --wide "$work/$1.first.o" |
        awk '$4 == "FUNC" && $8 !~ /^OUTLINED/ { print $8 ",frame-pointer=none" }' >"$work/$1.csv"
    "$(rustc --print target-libdir)/../bin/rust-lld" -flavor gnu --relocatable \
        '--lto-newpm-passes=forceattrs,deadargelim,default<Oz>,mergefunc' \
        -mllvm -forceattrs-csv-path="$work/$1.csv" "$work/$1.bc" -o "$work/$1.o"
}

# Takes fmax and the like from Rust's run-time library. Copying and software arithmetic are left to
# the firmware's C library and libgcc, so that it does not carry them twice.
seal() {
    ${CROSS}objcopy --wildcard -L '__aeabi_*' -L 'mem*' -L strlen -R .llvmbc -R .llvmcmd \
        "$work/$target/firmware/libemuq_ffi.a" "$work/unsealed.a"
    ${CROSS}ar t "$work/unsealed.a" | grep '^emuq' | xargs ${CROSS}ar d "$work/unsealed.a"
    ${CROSS}ar rs "$work/unsealed.a" "$work/$1.o"
    "$(dirname "$0")/../seal.sh" "$work/unsealed.a" "$work/sealed.a"
    ${CROSS}ar p "$work/sealed.a" >"$work/$1.o"
    # This note draws a warning beside a C library that has none.
    ${CROSS}objcopy -R .note.GNU-stack "$work/$1.o"
}

compile emuq ''
compile emuq_messages messages
if [ -f "$archive" ] && [ -z "$(find "$work"/*.bc "$0" "$(dirname "$0")/../seal.sh" -newer "$archive")" ]; then
    exit
fi
for copy in emuq emuq_messages; do
    shrink $copy
    seal $copy
done
${CROSS}objcopy --wildcard -W 'emuq_*' -W '!emuq_on_panic' -L emuq_message "$work/emuq.o"
mkdir -p "$(dirname "$archive")"
rm -f "$archive"
${CROSS}ar rcsD "$archive" "$work/emuq.o" "$work/emuq_messages.o"
