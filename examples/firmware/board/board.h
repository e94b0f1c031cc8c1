/* QEMU's MPS2 boards: AN386 has a Cortex-M4F, and AN500 a Cortex-M7. */
#ifndef BOARD_H
#define BOARD_H

/* Writes to the emulator's console. */
void board_print(const char *text);

/* Ends the emulator with this exit status. Returning from `main` does the same. */
__attribute__((noreturn)) void board_exit(int status);

#endif
