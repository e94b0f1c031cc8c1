//! The same options give the same bits, however the work is arranged.

use crate::session::{Plan, Session, Subject, whole};
use crate::subjects;
use emuq::Level;
use emuq::rng::Stream;
use std::ops::Range;

/// Each different thing that can be read along the way, with `between` done after every turn.
fn trace(
    subject: &dyn Subject,
    level: Level,
    plan: Plan<'_>,
    between: fn(&mut Session<'_>),
) -> Vec<Vec<u64>> {
    let (mut session, mut trace) = (Session::start(subject, level), Vec::new());
    loop {
        between(&mut session);
        trace.extend(session.read().map(|values| values.into_iter().map(f64::to_bits).collect()));
        if !session.turn(plan).unwrap() {
            trace.dedup();
            return trace;
        }
    }
}

fn assert_changes_nothing(plan: Plan<'_>, between: fn(&mut Session<'_>)) {
    for (subject, level) in
        subjects::all().iter().flat_map(|s| Level::available().map(move |l| (s, l)))
    {
        let plain = trace(&**subject, level, &mut whole, |_| ());
        assert!(plain.len() > 3, "{} did too little to compare", subject.name());
        assert!(
            trace(&**subject, level, plan, between) == plain,
            "{} at {level:?}",
            subject.name()
        );
    }
}

/// One stretch from anywhere in each request, so the rest must be asked for again.
fn one_piece() -> impl FnMut(usize) -> Vec<Range<usize>> {
    let mut stream = Stream::new(1, 0);
    move |n| {
        let first = stream.below(n);
        std::iter::once(first..first + 1 + stream.below(n - first)).collect()
    }
}

#[test]
fn answers_can_come_in_any_order_and_in_pieces_of_any_size() {
    let mut stream = Stream::new(2, 0);
    for size in [1, 5, 64] {
        let shuffled = &mut |n: usize| {
            let mut pieces: Vec<_> = (0..n).step_by(size).map(|at| at..n.min(at + size)).collect();
            (0..pieces.len()).for_each(|index| pieces.swap(index, stream.below(index + 1)));
            pieces
        };
        assert_changes_nothing(shuffled, |_| ());
    }
}

#[test]
fn the_block_can_move_after_every_tell() {
    assert_changes_nothing(&mut one_piece(), |session| session.relocate());
}

#[test]
fn the_block_can_be_saved_and_loaded_after_every_tell() {
    assert_changes_nothing(&mut one_piece(), |session| {
        let file = session.save();
        session.block().fill(!0);
        session.load(&file).unwrap();
        assert!(session.save() == file);
    });
}
