//! A prior's coordinates, and each move on its own.

use crate::checks::{assert_mean_and_sd, correlation, seeded};
use crate::problems::families;
use crate::support::assert_close;
use emuq::Level;
use emuq::dist::Marginal;
use emuq::moves::mixture::{Mixture, Sample, Size};
use emuq::moves::{self, Factor, Progress, Slice, Spread, StepSize};
use emuq::rng::Stream;
use emuq::target::{Cell, Potential, Prior, Score};
use proptest::proptest;

fn with_prior(marginal: Marginal, check: impl FnOnce(Prior<'_>)) {
    check(Prior::store(&mut [Cell::default(); Prior::cells(1)], &[marginal]).unwrap());
}

#[test]
fn each_prior_integrates_to_one_on_the_real_line_and_in_working_coordinates() {
    for dist in families() {
        with_prior(dist.into(), |prior| {
            for map in [Prior::real_to_user, Prior::working_to_user] {
                let density = |z| (map(prior, &[z], &mut [0.0]) - prior.log_normaliser()).exp();
                let total: f64 =
                    (-40_000..40_000).map(|at| density((f64::from(at) + 0.5) * 1e-3)).sum();
                assert_close(total * 1e-3, 1.0, 1e-3);
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn gradients_on_the_real_line_match_differences(z in -4.0..4.0_f64) {
        let flat = [(1.0, f64::INFINITY), (f64::NEG_INFINITY, 1.0)].map(|(a, b)| Marginal::flat(a, b).unwrap());
        let all = families().into_iter().map(Marginal::from).chain(flat).chain([Marginal::FLAT]);
        for marginal in all.filter(|marginal| !marginal.is_discrete()) {
            with_prior(marginal, |prior| {
                let [mut low, mut high, mut gradient, mut back, mut slope] = [[1.0]; 5];
                let rise = prior.real_to_user(&[z + 1e-6], &mut high) - prior.real_to_user(&[z - 1e-6], &mut low);
                prior.real_gradient(&[z], &mut gradient);
                prior.pull_back(&[z], &mut slope);
                prior.user_to_real(&high, &mut back);
                assert_close(gradient[0], rise / 2e-6, 1e-6);
                assert_close(slope[0], (high[0] - low[0]) / 2e-6, 1e-6);
                assert_close(back[0], z + 1e-6, 1e-10);
            });
        }
    }
}

/// A move from a point, given the target's log ratio between any two.
type Move<'m> = &'m dyn Fn([f64; 2], &dyn Fn([f64; 2]) -> f64, &mut Stream) -> [f64; 2];

/// Starts chains at exact draws under both kinds of potential. They must move, and still follow it.
fn assert_keeps_its_targets(step: Move<'_>) {
    let score = |x: [f64; 2]| {
        let log_prior = if x[0].abs().max(x[1].abs()) < 9.0 { 0.0 } else { f64::NEG_INFINITY };
        Score { log_prior, loss: x[0] * x[0] + (x[1] - x[0]).powi(2) }
    };
    for (potential, sd) in [(Potential::Tempered(0.5), 1.0), (Potential::Cut(1.0), 0.5)] {
        let walk = |chain| {
            let stream = &mut Stream::new(3, chain);
            let [share, turn] = [(); 2].map(|()| stream.uniform::<f64>());
            let radius = if sd == 1.0 { -2.0 * share.ln() } else { share }.sqrt();
            let (sin, cos) = (std::f64::consts::TAU * turn).sin_cos();
            let start = [radius * cos, radius * (cos + sin)];
            let next = |x, _| step(x, &|to| potential.log_ratio(score(x), score(to)), stream);
            (start[0], (0..40).fold(start, next))
        };
        let (starts, ends): (Vec<_>, Vec<_>) = (0..4000).map(walk).unzip();
        assert!(correlation(&starts, &ends.iter().map(|x| x[0]).collect::<Vec<_>>()) < 0.6);
        assert_mean_and_sd(&ends.iter().map(|x| x[0]).collect::<Vec<_>>(), 0.0, sd);
        assert_mean_and_sd(&ends.iter().map(|x| x[1] - x[0]).collect::<Vec<_>>(), 0.0, sd);
    }
}

/// Two clusters, neither of which is the target, so that a wrong correction would show.
fn cloud() -> Vec<f64> {
    let mut points = vec![0.0; 1000];
    Stream::new(4, 0).normals(Level::best(), &mut points);
    points
        .iter_mut()
        .enumerate()
        .for_each(|(at, x)| *x = 0.4 * *x + if at < 300 { 1.0 } else { -0.7 });
    points
}

#[test]
fn the_random_walk_and_differential_evolution_keep_their_targets() {
    let (level, cloud) = (Level::best(), cloud());
    let (mut memory, mut factor) = ([0.0; Spread::values(2)], [0.0; Factor::values(2)]);
    let mut spread = Spread::view(&mut memory, 2);
    cloud.chunks(2).for_each(|x| spread.add(x, 1.0));
    assert!(spread.factorise(level, 0.0, &mut [0.0; Factor::work_values(2)], &mut factor));
    for is_walk in [true, false] {
        assert_keeps_its_targets(&|from, log_ratio, stream| {
            let (mut to, (a, b)) = ([0.0; 2], moves::two_others(stream, 500));
            if is_walk {
                moves::walk(level, (Factor::view(&factor, 2), 1.0), stream, &from, &mut to);
            } else {
                let pair = (&cloud[2 * a..][..2], &cloud[2 * b..][..2]);
                moves::differential((pair, 0.8), stream, &from, &mut to);
            }
            if moves::accept(log_ratio(to), stream) { to } else { from }
        });
    }
}

#[test]
fn slice_moves_keep_their_targets_with_and_without_stepping_out() {
    for (width, steps) in [(0.5, 3), (6.0, 0)] {
        assert_keeps_its_targets(&|from, log_ratio, stream| {
            let direction = <[f64; 2]>::from((6.0 * stream.uniform::<f64>()).sin_cos());
            let (mut slice, mut to) = (Slice::begin(width, steps, stream), [0.0; 2]);
            loop {
                moves::along(&from, &direction, slice.offset(), &mut to);
                match slice.absorb(log_ratio(to), stream) {
                    Progress::Searching => {}
                    Progress::Moved => return to,
                    Progress::Stayed => return from,
                }
            }
        });
    }
}

#[test]
fn a_mixture_finds_two_clusters_and_its_moves_keep_their_targets() {
    let (level, size) = (Level::best(), Size { dim: 2, components: 8, points: 500 });
    let sample = Sample { points: &cloud(), dim: 2, weights: &[1.0; 500] };
    let mut memory = vec![0.0; size.values()];
    assert!(size.fit(level, sample, 0..500, &mut vec![0; size.fit_words()], &mut memory));
    let mixture = Mixture::view(&memory, 2);
    assert_eq!(mixture.components(), 2);
    assert_keeps_its_targets(&|from, log_ratio, stream| {
        let (mut to, work) = ([0.0; 2], &mut [0.0; 24]);
        let mut here = mixture.place(level, &from, stream, work);
        if stream.below(4) == 0 {
            mixture.draw(level, stream, &mut to);
        } else {
            mixture.nudge(level, (&from, &mut here), 0.8, stream, (&mut to, work));
        }
        let correction = here.log_density - mixture.place(level, &to, stream, work).log_density;
        if moves::accept(log_ratio(to) + correction, stream) { to } else { from }
    });
}

#[test]
fn nudges_keep_their_target_through_refusals_where_components_overlap() {
    let (level, size) = (Level::best(), Size { dim: 1, components: 1, points: 1 });
    let mut memory = vec![0.0; 2 * size.values()];
    for (component, scale) in memory.chunks_mut(size.values()).zip([1.0_f64, 30.0]) {
        size.unit(level, &[0.0], &mut vec![0; size.fit_words()], component);
        // A component is its share, log height, freedom, mean and factor.
        (component[0], component[1]) = (0.5, component[1] - (2.0 * scale).ln());
        Factor::stretch(&mut component[4..], 1, scale);
    }
    let mixture = Mixture::view(&memory, 1);
    let ends = |keeps_its_component: bool| -> Vec<f64> {
        let walk = |chain| {
            let (stream, work) = (&mut Stream::new(5, chain), &mut [0.0; 24]);
            let (mut x, mut to) = ([0.0], [0.0]);
            stream.normals(level, &mut x);
            x[0] *= 3.0;
            let mut here = mixture.place(level, &x, stream, work);
            for _ in 0..100 {
                let before = here;
                mixture.nudge(level, (&x, &mut here), 0.8, stream, (&mut to, work));
                let there = mixture.place(level, &to, stream, work);
                let gain = (x[0] * x[0] - to[0] * to[0]) / 18.0;
                if moves::accept(gain + here.log_density - there.log_density, stream) {
                    (x, here) = (to, there);
                } else if keeps_its_component {
                    here = before;
                }
            }
            x[0]
        };
        (0..4000).map(walk).collect()
    };
    assert_mean_and_sd(&ends(false), 0.0, 3.0);
    let biased = ends(true).iter().map(|x| x * x / 9.0).sum::<f64>() / 4000.0;
    assert!(biased > 1.2, "the planted bug gave {biased} of the variance");
}

#[test]
fn a_step_size_settles_at_its_acceptance_rate() {
    let mut size = StepSize::new(1e-3);
    (0..5000).for_each(|_| size.adapt((-size.get()).exp(), 0.25));
    assert_close(size.get(), 4_f64.ln(), 1e-3);
}
