//! Predictions against a dense calculation, at sizes on both sides of each panel and tile.

use crate::dense::Dense;
use crate::fixture::{Data, fixed, models, uniforms, wave, with_scratch};
use crate::support::{Moments, assert_close};
use emuq::gp::{Contents, Kernel, Options, Shape, Trend};
use emuq::{Level, rng::Stream};

const LENGTHS: [f64; 3] = [0.3, 0.8, 0.5];

#[test]
fn every_size_agrees_with_the_dense_calculation() {
    for (runs, m) in (4..=18).chain([23, 24, 25, 33, 47, 48, 49, 50, 75]).zip((2..).step_by(3)) {
        let (data, points) = (Data::sample(runs as u64, 3, runs, wave), uniforms(99, 3 * m));
        for (level, kernel, trend) in models() {
            let options = fixed(kernel, &LENGTHS, 1.7, 1e-3);
            let emulator = data.fit_with_room(level, trend, &options, runs % 3 * 5).unwrap();
            let dense = Dense::new(&data, trend, options);
            assert_close(emulator.gp().log_marginal(), dense.log_marginal(), 1e-9);
            let ((mean, variance), joint) =
                (emulator.predict(&points), emulator.covariance(&points));
            assert_eq!((&mean, &mean), (&emulator.mean(&points), &joint.0));
            for (i, point) in points.chunks(3).enumerate() {
                for found in [(mean[i], variance[i]), emulator.at(point)] {
                    assert_close(found.0, dense.mean(point), 1e-9);
                    assert_close(found.1, dense.covariance(point, point), 1e-9);
                }
                let j = (7 * i + 3) % m;
                let expected = dense.covariance(point, &points[3 * j..][..3]);
                assert_close(joint.1[i * m + j], expected, 1e-9);
            }
        }
    }
}

#[test]
fn any_number_of_inputs_agrees_with_the_dense_calculation() {
    for dim in [1, 2, 7, 8, 9, 25] {
        let (data, points) = (Data::sample(1, dim, 41, wave), uniforms(2, dim * 26));
        for (level, kernel, trend) in models() {
            let length = [0.3 * (dim as f64).sqrt()];
            let options = fixed(kernel, &length, 0.6, 1e-3);
            let (emulator, dense) =
                (data.fit(level, trend, &options).unwrap(), Dense::new(&data, trend, options));
            let (mean, variance) = emulator.predict(&points);
            for (i, point) in points.chunks(dim).enumerate() {
                assert_close(mean[i], dense.mean(point), 1e-9);
                assert_close(emulator.at(point).0, mean[i], 1e-9);
                assert_close(variance[i], dense.covariance(point, point), 1e-9);
            }
        }
    }
}

#[test]
fn a_points_result_does_not_depend_on_its_batch() {
    let (data, points) = (Data::sample(1, 3, 43, wave), uniforms(2, 3 * 60));
    for (level, kernel, trend) in models() {
        let emulator = data.fit(level, trend, &fixed(kernel, &LENGTHS, 1.0, 1e-8)).unwrap();
        let whole = emulator.predict(&points);
        for count in 2..=50 {
            let (mean, variance) = emulator.predict(&points[3 * 7..][..3 * count]);
            assert_eq!(
                (&mean[..], &variance[..]),
                (&whole.0[7..][..count], &whole.1[7..][..count])
            );
        }
    }
}

#[test]
fn likelihood_slopes_agree_with_differences_of_the_dense_likelihood() {
    for runs in [7, 24, 25, 57, 90] {
        let data = Data::sample(3, 3, runs, wave).with_noise(4, 0.1);
        for (level, kernel, trend) in models() {
            let centre = [0.3, 0.8, 0.5, 1.7, 0.02];
            let emulator = data.fit(level, trend, &fixed(kernel, &centre[..3], 1.7, 0.02)).unwrap();
            for (index, slope) in emulator.slopes().into_iter().enumerate() {
                let [above, below] = [1e-5, -1e-5_f64].map(|step| {
                    let mut at = centre;
                    at[index] *= step.exp();
                    Dense::new(&data, trend, fixed(kernel, &at[..3], at[3], at[4])).log_marginal()
                });
                assert_close(slope, (above - below) / 2e-5, 1e-6);
            }
        }
    }
}

#[test]
fn leave_one_out_agrees_with_refitting() {
    let data = Data::sample(5, 3, 53, wave);
    for (level, kernel, trend) in models() {
        let options = fixed(kernel, &LENGTHS, 1.7, 1e-3);
        let (mean, variance) = data.fit(level, trend, &options).unwrap().leave_one_out();
        for run in 0..data.y.len() {
            let mut others = data.clone();
            let point: Vec<f64> = others.x.drain(3 * run..3 * run + 3).collect();
            others.y.remove(run);
            let dense = Dense::new(&others, trend, options);
            assert_close(mean[run], dense.mean(&point), 1e-9);
            assert_close(variance[run], dense.covariance(&point, &point) + 1e-3, 1e-9);
        }
    }
}

#[test]
fn input_gradients_agree_with_differences() {
    let data = Data::sample(6, 3, 27, wave);
    // The last point is a run, where the distance has no derivative.
    let points = [uniforms(7, 3 * 4), data.x[..3].to_vec()].concat();
    for (level, kernel, trend) in models() {
        let options = fixed(kernel, &LENGTHS, 1.7, 1e-3);
        let (emulator, dense) =
            (data.fit(level, trend, &options).unwrap(), Dense::new(&data, trend, options));
        let (mut of_mean, mut of_variance) = ([f64::NAN; 15], [f64::NAN; 15]);
        emulator
            .call(|gp, work| gp.gradient(work, &points, &mut of_mean, Some(&mut of_variance)))
            .unwrap();
        for index in 0..points.len() {
            let [above, below] = [1e-6, -1e-6].map(|step| {
                let mut point = points[index / 3 * 3..][..3].to_vec();
                point[index % 3] += step;
                (dense.mean(&point), dense.covariance(&point, &point))
            });
            assert_close(of_mean[index], (above.0 - below.0) / 2e-6, 1e-6);
            assert_close(of_variance[index], (above.1 - below.1) / 2e-6, 1e-6);
        }
    }
}

#[test]
fn draws_have_the_posterior_mean_and_covariance() {
    let (data, m, count) = (Data::sample(8, 3, 10, wave), 27, 4000);
    let mut points = uniforms(9, 3 * m);
    // A repeated point makes the covariance singular.
    points.copy_within(..3, 3 * (m - 1));
    let point = |index: usize| &points[3 * index..][..3];
    let options = fixed(Kernel::Matern52, &LENGTHS, 1.7, 1e-3);
    let dense = Dense::new(&data, Trend::Linear, options);
    for level in Level::available() {
        let emulator = data.fit(level, Trend::Linear, &options).unwrap();
        let (gp, mut draws) = (emulator.gp(), vec![f64::NAN; m * count]);
        let jitter = with_scratch(level, gp.shape().joint_words(m), |work| {
            gp.draw(work, &points, &mut Stream::new(1, 0), &mut draws).unwrap()
        });
        assert!(jitter < 1e-10);
        let mean: Vec<f64> = (0..m).map(|i| dense.mean(point(i))).collect();
        for i in 0..m {
            assert!(Moments::of(draws.chunks(m).map(|draw| draw[i])).z_score(mean[i]).abs() < 4.5);
            for j in [i, (5 * i + 1) % m] {
                let products = draws.chunks(m).map(|d| (d[i] - mean[i]) * (d[j] - mean[j]));
                let (products, exact) =
                    (Moments::of(products), dense.covariance(point(i), point(j)));
                assert!(products.z_score(exact).abs() < 4.5, "{i} {j}: {products:?}, not {exact}");
                assert!(i != j || products.z_score(1.25 * exact).abs() > 4.5);
            }
        }
        draws.chunks(m).for_each(|draw| assert_close(draw[0], draw[m - 1], 1e-5));
    }
}

#[test]
fn results_do_not_depend_on_where_the_buffers_lie() {
    let (data, points) = (Data::sample(1, 3, 30, wave), uniforms(2, 3 * 30));
    let emulator = data.fit(Level::best(), Trend::Linear, &Options::default()).unwrap();
    let (words, expected) =
        (emulator.gp().shape().scratch_words::<f64>(), emulator.predict(&points));
    let mut memory = vec![u64::MAX; 8 + emulator.block.len() + words];
    for offset in 0..8 {
        let (block, scratch) = memory[offset..].split_at_mut(emulator.block.len());
        block.copy_from_slice(&emulator.block);
        let (work, mut found) =
            (&mut emuq::Workspace::new(&mut scratch[..words]), expected.clone());
        found.0.fill(0.0);
        let gp = emuq::gp::Gp::view(block).unwrap();
        gp.predict(work, &points, &mut found.0, &mut found.1).unwrap();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_block_holds_half_a_square_and_a_few_numbers_for_each_input_of_each_run() {
    for (dim, n) in [(1, 100), (8, 200), (20, 3000)] {
        let shape = Shape::new(dim, n, Trend::Constant);
        assert!(shape.block_words::<f64>() <= n * n / 2 + (2 * dim + 20) * (n + 8) + 200);
        let mean_only = Shape { contents: Contents::MeanOnly, ..shape };
        assert!(mean_only.block_words::<f32>() <= (dim + 1) * (n + 8) / 2 + 200);
        assert!(shape.scratch_words::<f64>() <= 24 * (n + dim + 9));
    }
}
