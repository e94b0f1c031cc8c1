//! The core needs the default floating-point state: no traps, rounding to nearest, and subnormals.
//! A host may have any other, and gets its own back, exception flags included.

pub use implementation::{enter, leave};

#[cfg(target_arch = "x86_64")]
mod implementation {
    use core::arch::asm;

    const DEFAULT: u32 = 0x1F80;
    const FLAGS: u32 = 0x3F;

    #[inline(always)]
    unsafe fn read() -> u32 {
        let mut state = 0_u32;
        asm!("stmxcsr [{}]", in(reg) &raw mut state, options(nostack));
        state
    }

    #[inline(always)]
    unsafe fn write(state: u32) {
        asm!("ldmxcsr [{}]", in(reg) &raw const state, options(nostack));
    }

    #[inline(always)]
    pub unsafe fn enter() -> u32 {
        let host = read();
        if host & !FLAGS != DEFAULT {
            write(DEFAULT | host & FLAGS);
        }
        host
    }

    #[inline(always)]
    pub unsafe fn leave(host: u32) {
        if read() != host {
            write(host);
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod implementation {
    use core::arch::asm;

    #[inline(always)]
    pub unsafe fn enter() -> [u64; 2] {
        let (control, flags): (u64, u64);
        asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) flags, options(nostack));
        if control != 0 {
            asm!("msr fpcr, xzr", options(nostack));
        }
        [control, flags]
    }

    #[inline(always)]
    pub unsafe fn leave([control, flags]: [u64; 2]) {
        if control != 0 {
            asm!("msr fpcr, {}", in(reg) control, options(nostack));
        }
        asm!("msr fpsr, {}", in(reg) flags, options(nostack));
    }
}

#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
mod implementation {
    use core::arch::asm;

    /// The rounding mode, flushing to zero, default NaNs, and the traps that some cores have.
    const MODES: u32 = 0x03C0_9F00;

    #[inline(always)]
    pub unsafe fn enter() -> u32 {
        let host: u32;
        asm!("vmrs {}, fpscr", out(reg) host, options(nostack));
        leave(host & !MODES);
        host
    }

    #[inline(always)]
    pub unsafe fn leave(host: u32) {
        asm!("vmsr fpscr, {}", in(reg) host, options(nostack));
    }
}

/// RISC-V has no traps, and software floating point has no state.
#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    all(target_arch = "arm", target_abi = "eabihf")
)))]
mod implementation {
    pub struct Unchanged;

    pub unsafe fn enter() -> Unchanged {
        Unchanged
    }

    pub unsafe fn leave(_: Unchanged) {}
}
