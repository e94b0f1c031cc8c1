//! Bad input gets a clear error, and changes nothing.

use crate::ensembles::{CREASE, Design, Ensemble, with_scratch};
use crate::fixture::{fit_sparse, sparse_plan, view};
use emuq::ErrorKind::{self, Memory, Numerical, Value};
use emuq::emulator::{Emulator, Method, Of, Plan};
use emuq::gp::{Options, Shape, Trend};

#[test]
fn a_refused_fit_names_the_cause_and_leaves_the_block_as_it_was() {
    let runs = Ensemble::new(CREASE, Design::Duplicated, 400, 1);
    let (plan, usual) = (sparse_plan(&runs, 80), Options::default());
    let sizes = (plan.block_words(), plan.fit_words());
    let refused = |runs: &Ensemble,
                   plan,
                   options: Options<'_>,
                   (block, scratch),
                   (kind, words): (ErrorKind, &str)| {
        let mut block = vec![7; block];
        let error = with_scratch(scratch, |work| {
            Emulator::fit(&mut block, work, plan, &options, &runs.x, &runs.y).err()
        })
        .unwrap();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
        assert!(block.iter().all(|&word| word == 7));
    };
    let spoiled = |spoil: fn(&mut Ensemble)| {
        let mut runs = runs.clone();
        spoil(&mut runs);
        runs
    };
    refused(&runs, plan, usual, (sizes.0 - 1, sizes.1), (Memory, "the block holds"));
    refused(&runs, plan, usual, (sizes.0, sizes.1 - 1), (Memory, "scratch holds"));
    for (runs, expected) in [
        (spoiled(|runs| runs.y[399] = f64::NAN), (Value, "y[399]")),
        (spoiled(|runs| runs.x[701] = f64::INFINITY), (Value, "x[701]")),
        (spoiled(|runs| runs.x[701] = 1e300), (Value, "input 1 spans")),
        (spoiled(|runs| runs.y[399] = -1e300), (Value, "y spans")),
        (spoiled(|runs| runs.y.truncate(399)), (ErrorKind::Shape, "y holds 399")),
        (spoiled(|runs| runs.x.truncate(799)), (ErrorKind::Shape, "x holds 799")),
    ] {
        refused(&runs, plan, usual, sizes, expected);
    }
    let roomy = Shape { capacity: 401, ..plan.shape };
    for (plan, words) in [
        (Plan { inducing: 1, ..plan }, "inducing is 1"),
        (Plan { shape: roomy, ..plan }, "cannot take more runs"),
        (Plan::new(Shape::new(0, 5000, Trend::Automatic)), "dim is 0"),
        (
            Plan { method: Method::Exact, ..Plan::new(Shape::new(2, 50_001, Trend::Zero)) },
            "the limit is 50000",
        ),
    ] {
        refused(&runs, plan, usual, sizes, (ErrorKind::Shape, words));
    }
    refused(&runs, plan, Options { variance: -1.0, ..usual }, sizes, (Value, "variance"));
    let contradictory = spoiled(|runs| runs.y[399] += 0.1);
    refused(
        &contradictory,
        plan,
        Options { nugget: 0.0, ..usual },
        sizes,
        (Numerical, "contradict each other by"),
    );
}

#[test]
fn a_refused_prediction_writes_no_result() {
    let block = fit_sparse(&Ensemble::new(CREASE, Design::Uniform, 400, 1), 30);
    let (emulator, [mut mean, mut variance]) = (view(&block), [[7.0; 2]; 2]);
    let words = emulator.scratch_words();
    for (x, words, kind) in [
        (&[0.1, 0.2, 0.3][..], words, ErrorKind::Shape),
        (&[0.1, 0.2], words, ErrorKind::Shape),
        (&[0.1, 0.2, 0.3, f64::NAN], words, Value),
        (&[0.1, 0.2, 0.3, 0.4], words - 1, Memory),
    ] {
        let found = with_scratch(words, |work| {
            emulator.predict(work, Of::Run, x, &mut mean, &mut variance)
        });
        assert_eq!((found.unwrap_err().kind(), [mean, variance]), (kind, [[7.0; 2]; 2]));
    }
}
