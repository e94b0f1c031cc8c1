#!/bin/sh
# Usage: run.sh cortex-m4|cortex-m7 IMAGE
# Runs an image in QEMU at one instruction a nanosecond, and passes on its output and exit status.
set -eu

case $1 in
cortex-m4) board=mps2-an386 ;;
cortex-m7) board=mps2-an500 ;;
*) echo "run.sh knows no board for $1" >&2 && exit 2 ;;
esac
exec timeout 300 qemu-system-arm -M "$board" -display none -monitor none -serial none \
    -chardev stdio,id=console -semihosting-config enable=on,target=native,chardev=console \
    -icount shift=0 -kernel "$2" </dev/null
