//! Turning a call's pointers into slices, once they are known to be sound and apart.

use crate::handle::{EMUQ_SIMD_BEST, emuq_handle};
use core::slice;
use emuq::simd::LevelName;
use emuq::{Level, Result, Workspace, ensure, error};

/// A count from the caller.
pub fn count(name: &'static str, value: i64) -> Result<usize> {
    ensure!(value >= 0, Shape, "{} is {}, but cannot be negative", name, value);
    usize::try_from(value).map_err(|_| error!(Shape, "{} is {}, which is too large", name, value))
}

/// The values in `n` columns of `dim`. It saturates, so an absurd product fits no memory.
pub fn extent(dim: i64, n: i64) -> Result<usize> {
    Ok(count("dim", dim)?.saturating_mul(count("n", n)?))
}

/// A size in words as the caller's bytes.
pub fn bytes(words: usize) -> Result<i64> {
    let fits = words <= isize::MAX as usize / 8;
    ensure!(fits, Shape, "a problem of this size needs more memory than can be addressed");
    Ok(8 * words as i64)
}

/// Memory that the call has borrowed.
struct Region {
    name: &'static str,
    start: usize,
    end: usize,
    /// 1 or 0. A `bool` leaves padding, and copying that stalls on the stores before it.
    written: usize,
}

/// The most arrays in one call. Firmware has less stack, and none of the calls with more.
const REGIONS: usize = if cfg!(feature = "std") { 16 } else { 13 };

/// One call's view of its handle. The handle stays a raw pointer, because results may be written
/// into it: `&h.block_size` is a natural place for a size.
pub struct Call {
    pub handle: *mut emuq_handle,
    /// Where positions count from.
    pub origin: usize,
    regions: heapless::Vec<Region, REGIONS>,
}

impl Call {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) unsafe fn new(handle: *mut emuq_handle) -> Result<Self> {
        let origin = (*handle).origin;
        let valid = origin == 0 || origin == 1;
        ensure!(valid, Value, "the handle's origin is {}, not 0 or 1; zero a new handle", origin);
        Ok(Self { handle, origin: origin as usize, regions: heapless::Vec::new() })
    }

    /// Checks some memory against all that has been borrowed so far.
    // Returning a region through memory costs a lone prediction a fifth of its time.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn check(
        &self,
        name: &'static str,
        (start, size, alignment): (usize, usize, usize),
        written: bool,
    ) -> Result<Region> {
        ensure!(start != 0, Pointer, "{} is a null pointer", name);
        let aligned = start & (alignment - 1) == 0;
        ensure!(aligned, Pointer, "{} is not aligned to {} bytes", name, alignment);
        let end = start.wrapping_add(size);
        let addressable = size <= isize::MAX as usize && end >= start;
        ensure!(addressable, Shape, "{} would be larger than memory can be", name);
        for other in &self.regions {
            let apart =
                end <= other.start || other.end <= start || !(written || other.written != 0);
            ensure!(apart, Pointer, "{} overlaps {}", name, other.name);
        }
        let name = if cfg!(feature = "messages") { name } else { "" };
        Ok(Region { name, start, end, written: written.into() })
    }

    #[inline(never)]
    fn borrow(
        &mut self,
        name: &'static str,
        span: (usize, usize, usize),
        written: bool,
    ) -> Result<()> {
        let region = self.check(name, span, written)?;
        self.regions.push(region).map_err(|_| error!(Internal, "{} is one array too many", name))
    }

    /// An array to read. An empty one may be null.
    pub unsafe fn input<'a, T>(
        &mut self,
        name: &'static str,
        start: *const T,
        length: usize,
    ) -> Result<&'a [T]> {
        if length == 0 {
            return Ok(&[]);
        }
        self.borrow(name, span(start, length), false)?;
        Ok(slice::from_raw_parts(start, length))
    }

    /// An array to look at before anything is written, which is not remembered.
    pub unsafe fn peek<'a, T>(
        &self,
        name: &'static str,
        start: *const T,
        length: usize,
    ) -> Result<&'a [T]> {
        if length == 0 {
            return Ok(&[]);
        }
        self.check(name, span(start, length), false).map(|_| slice::from_raw_parts(start, length))
    }

    /// An array to write. An empty one may be null.
    pub unsafe fn output<'a, T>(
        &mut self,
        name: &'static str,
        start: *mut T,
        length: usize,
    ) -> Result<&'a mut [T]> {
        if length == 0 {
            return Ok(&mut []);
        }
        self.borrow(name, span(start, length), true)?;
        Ok(slice::from_raw_parts_mut(start, length))
    }

    /// An array to read, or nothing if it is null.
    pub unsafe fn optional_input<'a, T>(
        &mut self,
        name: &'static str,
        start: *const T,
        length: usize,
    ) -> Result<Option<&'a [T]>> {
        (!start.is_null()).then(|| self.input(name, start, length)).transpose()
    }

    /// An array to write, or nothing if it is null.
    pub unsafe fn optional_output<'a, T>(
        &mut self,
        name: &'static str,
        start: *mut T,
        length: usize,
    ) -> Result<Option<&'a mut [T]>> {
        (!start.is_null()).then(|| self.output(name, start, length)).transpose()
    }

    /// A copy of one value.
    pub unsafe fn value<T: Copy>(&self, name: &'static str, place: *const T) -> Result<T> {
        self.check(name, span(place, 1), false).map(|_| place.read())
    }

    /// One value to write.
    pub unsafe fn place<'a, T>(&mut self, name: &'static str, place: *mut T) -> Result<&'a mut T> {
        self.borrow(name, span(place, 1), true).map(|()| &mut *place)
    }

    /// Writes the answer to a size query.
    pub unsafe fn sizes(
        &mut self,
        (block_size, block_words): (*mut i64, usize),
        (scratch_size, scratch_words): (*mut i64, usize),
    ) -> Result<()> {
        let places =
            (self.place("block_size", block_size)?, self.place("scratch_size", scratch_size)?);
        (*places.0, *places.1) = (bytes(block_words)?, bytes(scratch_words)?);
        Ok(())
    }

    /// Another object's block. Take it after every array that is written.
    pub unsafe fn other_block<'a>(
        &self,
        name: &'static str,
        start: *const u64,
        size: i64,
    ) -> Result<&'a [u64]> {
        let words = count("block_size", size)? / 8;
        self.check(name, span(start, words), false).map(|_| slice::from_raw_parts(start, words))
    }

    /// The handle's block, which may be in flash or shared between threads.
    pub unsafe fn block<'a>(&mut self) -> Result<&'a [u64]> {
        let (start, words) = self.borrow_block(false)?;
        Ok(slice::from_raw_parts(start, words))
    }

    /// The handle's block, to change.
    pub unsafe fn block_mut<'a>(&mut self) -> Result<&'a mut [u64]> {
        let (start, words) = self.borrow_block(true)?;
        Ok(slice::from_raw_parts_mut(start, words))
    }

    unsafe fn borrow_block(&mut self, written: bool) -> Result<(*mut u64, usize)> {
        let start = (*self.handle).block.cast::<u64>();
        let words = count("the handle's block_size", (*self.handle).block_size)? / 8;
        self.borrow("the handle's block", span(start, words), written).map(|()| (start, words))
    }

    pub unsafe fn level(&self) -> Result<Level> {
        match (*self.handle).simd {
            EMUQ_SIMD_BEST => Ok(Level::best()),
            code => Level::named(LevelName::from_code(code.into())?),
        }
    }

    /// The handle's scratch, SIMD level and monitor.
    pub unsafe fn work<'a>(&mut self) -> Result<Workspace<'a>> {
        let words = count("the handle's scratch_size", (*self.handle).scratch_size)? / 8;
        let scratch = self.output("the handle's scratch", (*self.handle).scratch.cast(), words)?;
        let work = Workspace::with_level(scratch, self.level()?);
        Ok(match super::monitor(self.handle) {
            Some(monitor) => work.watched(monitor),
            None => work,
        })
    }

    /// A position from the caller, counted from 0.
    pub fn index(&self, name: &'static str, position: i64) -> Result<usize> {
        let origin = self.origin as i64;
        ensure!(position >= origin, Shape, "{} is {}, but counts from {}", name, position, origin);
        count(name, position - origin)
    }

    /// A particle's number, counted as the caller does.
    pub fn position(&self, index: usize) -> i32 {
        (index + self.origin) as i32
    }
}

#[inline(always)]
fn span<T>(start: *const T, length: usize) -> (usize, usize, usize) {
    (start.addr(), length.saturating_mul(size_of::<T>()), align_of::<T>())
}
