//! A refused call changes nothing.

use crate::session::{Session, whole};
use crate::subjects;
use emuq::protocol::Ticket;
use emuq::{ErrorKind, Level};

#[test]
fn a_block_one_word_short_is_refused_untouched() {
    for subject in subjects::all() {
        let file = Session::start(&*subject, Level::best()).save();
        Session::blank(&*subject, Level::best()).with(|block, work| {
            let short = &mut block[1..];
            assert_eq!(subject.start(short, work).unwrap_err().kind(), ErrorKind::Memory);
            assert_eq!(
                (subject.format().load)(&file, short).unwrap_err().kind(),
                ErrorKind::Memory
            );
            assert_eq!(subject.turn(block, work, &mut whole).unwrap_err().kind(), ErrorKind::State);
            assert!(block.iter().all(|&word| word == !0), "{}", subject.name());

            subject.start(block, work).unwrap();
            let cut = block.split_last_mut().unwrap().1;
            assert_eq!(subject.read(cut, work).unwrap_err().kind(), ErrorKind::Memory);
        });
    }
}

#[test]
fn wrong_calls_are_refused_and_change_nothing_at_any_stage() {
    for subject in subjects::all() {
        let (mut session, mut ticket) = (Session::start(&*subject, Level::best()), Ticket(0));
        loop {
            session.with(|block, work| {
                for _before_and_after_asking in 0..2 {
                    let before = block.to_vec();
                    for (call, result) in subject.misuse(block, work, ticket).iter().enumerate() {
                        assert!(result.is_err(), "{} accepted call {call}", subject.name());
                    }
                    assert!(block == before, "{}", subject.name());
                    ticket = subject.ask(block, work).unwrap_or(ticket);
                }
            });
            if !session.turn(&mut |n| whole(n.div_ceil(2))).unwrap() {
                break;
            }
        }
    }
}
