//! Bad input is refused by name. The fixture checks that a refused fit leaves its block alone.

use crate::fixture::{Data, assert_refused, fixed, junk, wave, with_scratch};
use emuq::ErrorKind::{Memory, Numerical, Shape as WrongShape, State, Value};
use emuq::Level;
use emuq::gp::{Gp, Kernel, Options, Shape, Trend};

#[test]
fn bad_options_and_data_are_refused() {
    let (data, usual) = (Data::sample(1, 2, 10, wave), Options::default());
    for (options, kind, cause) in [
        (Options { lengthscale: &[1.0, f64::NAN], ..usual }, Value, "lengthscale[1] is NaN"),
        (Options { lengthscale: &[0.0], ..usual }, Value, "lengthscale[0] is 0"),
        (Options { lengthscale: &[1.0; 3], ..usual }, WrongShape, "lengthscale holds 3"),
        (Options { lengthscale: &[1e-200], ..usual }, Value, "length scales"),
        (Options { variance: -1.0, ..usual }, Value, "variance is -1"),
        (Options { nugget: f64::INFINITY, ..usual }, Value, "nugget is inf"),
        (Options { restarts: 5000, ..usual }, WrongShape, "restarts is 5000"),
        (fixed(Kernel::Matern32, &[1.0], 1e-200, 1e200), Value, "times the variance"),
    ] {
        assert_refused(data.fit(Level::best(), Trend::Constant, &options), kind, cause);
    }
    type Damage = fn(&mut Data);
    let damages: [(Damage, _, _); 6] = [
        (|data| data.x[3] = f64::NAN, Value, "x[3] is NaN"),
        (|data| data.y[4] = f64::NEG_INFINITY, Value, "y[4] is -inf"),
        (|data| data.y[4] = 1e200, Value, "y spans"),
        (|data| data.x[1] = -1e200, Value, "input 1 spans"),
        (|data| data.x.truncate(19), WrongShape, "x holds 19"),
        (|data| *data = data.first(1), WrongShape, "at least 2"),
    ];
    for (damage, kind, cause) in damages {
        let mut data = data.clone();
        damage(&mut data);
        assert_refused(data.fit(Level::best(), Trend::Constant, &usual), kind, cause);
    }
}

#[test]
fn a_buffer_one_word_short_is_refused() {
    let (data, shape) = (Data::sample(1, 2, 10, wave), Shape::new(2, 10, Trend::Constant));
    let (level, options) = (Level::best(), Options::default());
    for (block_short, scratch_short, cause) in [(1, 0, "block holds"), (0, 1, "scratch holds")] {
        let mut block = junk(shape.block_words::<f64>() - block_short);
        with_scratch(level, shape.fit_words() - scratch_short, |work| {
            let fitted = Gp::fit(&mut block, work, shape, &options, &data.x, &data.y);
            assert_refused(fitted, Memory, cause);
        });
    }
    let emulator = data.fit(level, shape.trend, &options).unwrap();
    for (points, words) in [(1, shape.point_words::<f64>()), (2, shape.scratch_words::<f64>())] {
        with_scratch(level, words - 1, |work| {
            let mean = emulator.gp().mean(work, &data.x[..2 * points], &mut [0.0; 2][..points]);
            assert_refused(mean, Memory, "scratch holds");
        });
    }
    assert_refused(Gp::<f64>::view(&emulator.block[..20]), Memory, "block holds 160");
    assert_refused(Gp::<f64>::view(&[0; 100]), State, "no emuq object");
}

#[test]
fn bad_points_are_refused_before_anything_is_written() {
    let data = Data::sample(1, 2, 10, wave);
    let emulator = data.fit(Level::best(), Trend::Linear, &Options::default()).unwrap();
    let late = |value: f64| [vec![0.5; 59], vec![value]].concat();
    for (x, kind, cause) in [
        (late(f64::NAN), Value, "x[59] is NaN"),
        (late(1e300), Value, "too remote"),
        (vec![0.5; 59], WrongShape, "whole number of columns"),
        (vec![0.5; 58], WrongShape, "mean holds 30"),
    ] {
        let (mut mean, mut variance) = ([7.0; 30], [7.0; 30]);
        let result = emulator.call(|gp, work| gp.predict(work, &x, &mut mean, &mut variance));
        assert_refused(result, kind, cause);
        assert_eq!([mean, variance], [[7.0; 30]; 2]);
    }
}

#[test]
fn leaving_out_a_run_that_the_trend_needs_is_refused() {
    let data = Data::line(&[0.0, 0.0, 1.0], &[1.0, 1.1, 2.0]);
    let options = fixed(Kernel::Matern52, &[1.0], 1.0, 0.1);
    let emulator = data.fit(Level::best(), Trend::Linear, &options).unwrap();
    let result = emulator.call(|gp, work| gp.leave_one_out(work, &mut [0.0; 3], &mut [0.0; 3]));
    assert_refused(result, Numerical, "without run 2");
}
