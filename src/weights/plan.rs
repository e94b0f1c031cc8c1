//! Resampling a state that has only one copy in memory.

use core::hint::select_unpredictable;

/// Reorders sorted ancestors so that every survivor is its own ancestor. Spare copies go to the
/// slots of particles that died, so no copy overwrites a source. `sorted` is used up.
pub(crate) fn keep_in_place(sorted: &mut [u32], ancestors: &mut [u32]) {
    const DEAD: u32 = u32::MAX;
    ancestors.fill(DEAD);
    // Who dies is random, so neither loop branches on it. The spares gather at the front.
    let (mut spares, mut previous) = (0, DEAD);
    for index in 0..sorted.len() {
        let survivor = sorted[index];
        (ancestors[survivor as usize], sorted[spares]) = (survivor, survivor);
        (spares, previous) = (spares + usize::from(survivor == previous), survivor);
    }
    let mut used = 0;
    for slot in ancestors {
        let dead = *slot == DEAD;
        *slot = select_unpredictable(dead, sorted[used], *slot);
        used += usize::from(dead);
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
