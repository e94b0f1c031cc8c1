//! Resampling a state that has only one copy in memory.

/// Reorders sorted ancestors so that every survivor is its own ancestor. Spare copies go to the
/// slots of particles that died, so no copy overwrites a source.
pub(crate) fn keep_in_place(sorted: &[u32], ancestors: &mut [u32]) {
    ancestors.fill(u32::MAX);
    for &survivor in sorted {
        ancestors[survivor as usize] = survivor;
    }
    let spares = sorted.windows(2).filter(|pair| pair[0] == pair[1]);
    for (slot, spare) in ancestors.iter_mut().filter(|slot| **slot == u32::MAX).zip(spares) {
        *slot = spare[0];
    }
}

/// The `(from, to)` copies that in-place ancestors call for. They can be made in any order.
pub fn copy_plan(ancestors: &[u32]) -> impl Iterator<Item = (usize, usize)> + Clone {
    ancestors
        .iter()
        .enumerate()
        .map(|(to, &from)| (from as usize, to))
        .filter(|(from, to)| from != to)
}
