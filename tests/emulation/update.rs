//! Adding runs to a fitted emulator.

use crate::fixture::{Data, Emulator, assert_refused, fixed, models, uniforms, wave};
use crate::support::assert_close;
use emuq::gp::{Kernel, Options, Trend};
use emuq::{ErrorKind, Level};

fn assert_same_predictions(a: &Emulator, b: &Emulator, tolerance: f64) {
    let points = uniforms(9, 2 * 10);
    let summary = |emulator: &Emulator| {
        let ((mean, variance), alone) = (emulator.predict(&points), emulator.at(&points[..2]));
        [mean, variance, vec![alone.0, alone.1]].concat()
    };
    summary(a).into_iter().zip(summary(b)).for_each(|(a, b)| assert_close(a, b, tolerance));
}

#[test]
fn adding_runs_gives_the_emulator_of_a_refit() {
    let mut data = Data::sample(1, 2, 27, wave).with_noise(2, 0.05);
    data.x.copy_within(..2, 2 * 16);
    for (level, kernel, trend) in models() {
        let options = fixed(kernel, &[0.3, 0.6], 1.5, 1e-3);
        let mut grown = data.first(4).fit_with_room(level, trend, &options, 23).unwrap();
        for run in 4..27 {
            grown.add_run(&data.x[2 * run..][..2], data.y[run]).unwrap();
            let refit = data.first(run + 1).fit(level, trend, &options).unwrap();
            assert_same_predictions(&grown, &refit, 1e-9);
            assert_close(grown.gp().log_marginal(), refit.gp().log_marginal(), 1e-9);
            assert_close(grown.slopes()[0], refit.slopes()[0], 1e-8);
            assert_close(grown.leave_one_out().0[run], refit.leave_one_out().0[run], 1e-8);
            assert_eq!(grown.gp().range(), refit.gp().range());
        }
        assert_eq!(grown.gp().training().unwrap(), (&data.x[..], &data.y[..]));
        assert_refused(grown.add_run(&[0.5, 0.5], 1.0), ErrorKind::Memory, "capacity is 27");
    }
}

#[test]
fn a_search_on_subsets_leaves_room_for_more_runs() {
    let data = Data::sample(3, 2, 140, wave).with_noise(4, 0.05);
    let (level, trend) = (Level::best(), Trend::Constant);
    let mut grown = data.first(130).fit_with_room(level, trend, &Options::default(), 10).unwrap();
    (130..140).for_each(|run| grown.add_run(&data.x[2 * run..][..2], data.y[run]).unwrap());
    let gp = grown.gp();
    let options = fixed(gp.kernel(), gp.lengthscale(), gp.variance(), gp.nugget());
    assert_same_predictions(&grown, &data.fit(level, trend, &options).unwrap(), 1e-9);
}

#[test]
fn without_a_nugget_a_repeat_changes_nothing_and_a_contradiction_is_refused() {
    let data = Data::sample(5, 2, 8, wave);
    for (level, kernel, trend) in models() {
        let before = data.fit_with_room(level, trend, &fixed(kernel, &[0.3], 1.0, 0.0), 4).unwrap();
        let mut after = before.clone();
        assert_refused(after.add_run(&data.x[..2], data.y[0] + 0.1), ErrorKind::Numerical, "run 8");
        (0..3).for_each(|_| after.add_run(&data.x[..2], data.y[0]).unwrap());
        assert_same_predictions(&after, &before, 1e-7);
        assert!(after.gp().jitter() > 0.0 && after.gp().jitter() < 1e-10);
    }
}

#[test]
fn a_bad_run_is_refused() {
    let options = fixed(Kernel::Matern52, &[0.3], 1.0, 0.0);
    let data = Data::sample(5, 2, 8, wave);
    let mut emulator = data.fit_with_room(Level::best(), Trend::Linear, &options, 1).unwrap();
    assert_refused(emulator.add_run(&[0.5], 1.0), ErrorKind::Shape, "x holds 1");
    assert_refused(emulator.add_run(&[0.5, f64::NAN], 1.0), ErrorKind::Value, "x[1] is NaN");
    assert_refused(emulator.add_run(&[0.5, 0.5], f64::NAN), ErrorKind::Value, "y is NaN");
    assert_refused(emulator.add_run(&[0.5, 1e300], 1.0), ErrorKind::Value, "length scales");
}
