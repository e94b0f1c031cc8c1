//! Learning the dynamics that a simulator gets wrong, by particle Gibbs and variationally.
//! `docs/gp-state-space.md` describes it.
//!
//!     cargo run --release --example gp_state_space -- [--quick] [FOLDER]

mod benchmark;
#[path = "../case_study/mod.rs"]
mod case_study;
mod fit;
mod plots;

use benchmark::{Series, TRUTH, WRONG};
use emuq::state_space::discrepancy::Method;
use fit::{Fit, Score, mean, without_discrepancy};
use std::{fs, path::Path, process::ExitCode};

const METHODS: [(Method, &str); 2] =
    [(Method::Gibbs, "Gibbs"), (Method::Variational, "variational")];

/// The states at which the learned transition is compared with the true one.
fn test_states() -> Vec<f64> {
    Series::simulate(10_000, 0).states
}

/// Prints the mean figures and the best time, and returns that and the transition error.
fn print_row(simulator: &str, method: &str, scores: &[Score]) -> (f64, f64) {
    let of = |figure: fn(&Score) -> f64| mean(scores.iter().map(figure));
    let seconds = scores.iter().fold(f64::INFINITY, |best, score| best.min(score.seconds));
    let error = of(|score| score.transition_error);
    let band = match of(|score| score.band) {
        sd if sd.is_nan() => String::new(),
        sd => format!("{sd:.2} {:7.0}%", 100.0 * of(|score| score.coverage)),
    };
    print!(
        "\n{simulator:<21} {method:<12} {:5.2} {error:10.2} {:6.1} {band:>16} {:7.1}",
        of(|score| score.state_error),
        of(|score| score.noise),
        1e3 * seconds
    );
    (seconds, error)
}

/// Prints both methods' rows for each wrong simulator, over pairs of a series and a seed.
fn compare(cases: &[(&Series, u64)], test: &[f64]) -> emuq::Result<()> {
    for map in WRONG {
        let mut scores = [Vec::new(), Vec::new()];
        for &(series, seed) in cases {
            for (scores, (method, _)) in scores.iter_mut().zip(METHODS) {
                scores.push(Fit::new(series, map, method, seed)?.score(series, test)?);
            }
        }
        let [slow, quick] = [0, 1].map(|at| print_row(map.name, METHODS[at].1, &scores[at]));
        print!(
            "   {:.1}x faster, error {:+.0}%",
            slow.0 / quick.0,
            100.0 * (quick.1 / slow.1 - 1.0)
        );
    }
    println!();
    Ok(())
}

fn run(quick: bool, folder: &Path) -> case_study::Outcome {
    let (stored, test, seeds) = (Series::stored(), test_states(), if quick { 1..2 } else { 1..9 });
    let heading =
        "simulator             discrepancy  state transition  noise band sd coverage      ms";
    print!("The stored series, with seeds 1 to {}\n{heading}", seeds.end - 1);
    for map in [TRUTH, WRONG[0]] {
        let scores = seeds.clone().map(|seed| without_discrepancy(&stored, map, &test, seed));
        print_row(map.name, "none", &scores.collect::<emuq::Result<Vec<_>>>()?);
    }
    compare(&seeds.clone().map(|seed| (&stored, seed)).collect::<Vec<_>>(), &test)?;

    print!("\nAs many fresh series\n{heading}");
    let fresh: Vec<_> = seeds.clone().map(|seed| Series::simulate(200, seed)).collect();
    compare(&fresh.iter().zip(seeds).collect::<Vec<_>>(), &test)?;

    let mut fits = Vec::new();
    for map in WRONG {
        let [gibbs, variational] = METHODS.map(|(method, _)| Fit::new(&stored, map, method, 1));
        fits.push([gibbs?, variational?]);
    }
    fs::write(folder.join("functions.svg"), plots::functions(&mut fits)?)?;
    println!("\nWrote functions.svg in {}", folder.display());
    Ok(())
}

fn main() -> ExitCode {
    case_study::main("gp_state_space", run)
}

#[cfg(test)]
mod tests {
    use super::*;
    use emuq::state_space::discrepancy::Options;

    /// The figures are from a separate implementation, with one chain each and these priors. The
    /// allowances cover its rounding and its Monte Carlo error, which is about 0.5 for the noise.
    #[test]
    fn gibbs_gives_the_reference_table_with_its_priors() {
        let (series, test) = (Series::stored(), test_states());
        for (map, state, transition) in [(TRUTH, 1.9, 0.0), (WRONG[0], 4.3, 5.1)] {
            let found = without_discrepancy(&series, map, &test, 1).unwrap();
            assert!((found.state_error - state).abs() < 0.2, "{}", found.state_error);
            assert!((found.transition_error - transition).abs() < 0.1);
        }
        let (scale, lengthscale, noise) = (Some(10.0), Some(3.0), Some(10.0));
        let options =
            Options { domain: &[-40.0, 40.0], scale, lengthscale, noise, ..Options::default() };
        for (map, (transition, noise)) in
            WRONG.into_iter().zip([(1.9, 7.5), (2.4, 7.1), (0.7, 8.7), (2.6, 7.1)])
        {
            let found = Fit::with(&series, map, &options).unwrap().score(&series, &test).unwrap();
            assert!((found.state_error - 2.0).abs() < 0.2, "{}", found.state_error);
            assert!(
                (found.transition_error - transition).abs() < 0.5,
                "{}",
                found.transition_error
            );
            assert!((found.noise - noise).abs() < 2.0, "{}", found.noise);
        }
    }

    /// The mean transition error over some seeds, and the square of its standard error.
    fn error_over(seeds: u32, map: benchmark::Map, method: Method, test: &[f64]) -> (f64, f64) {
        let series = Series::stored();
        let score = |seed| Fit::new(&series, map, method, u64::from(seed))?.score(&series, test);
        let errors: Vec<_> =
            (1..=seeds).map(|seed| score(seed).unwrap().transition_error).collect();
        let centre = mean(errors.iter().copied());
        (centre, mean(errors.iter().map(|error| (error - centre).powi(2))) / f64::from(seeds - 1))
    }

    #[test]
    fn the_variational_error_is_within_a_quarter_of_that_of_gibbs() {
        let test = &test_states()[..1000];
        for map in WRONG {
            let slow = error_over(3, map, Method::Gibbs, test);
            let quick = error_over(12, map, Method::Variational, test);
            let allowed = 1.25 * slow.0 + 2.0 * (quick.1 + 1.25 * 1.25 * slow.1).sqrt();
            assert!(quick.0 < allowed, "{}: {quick:?} against {slow:?}", map.name);
        }
    }

    #[test]
    fn the_variational_band_holds_most_of_the_truth_on_fresh_series() {
        let test = &test_states()[..400];
        let covered = |case: usize| {
            let seed = 1 + case as u64 / 4;
            let series = Series::simulate(200, seed);
            let mut fit = Fit::new(&series, WRONG[case % 4], Method::Variational, seed).unwrap();
            fit.score(&series, test).unwrap().coverage
        };
        // Gibbs covers 0.92 here, and the standard error is about 0.02.
        let coverage = mean((0..32).map(covered));
        assert!(coverage > 0.86, "{coverage}");
    }

    #[test]
    fn each_fit_is_drawn_with_its_band() {
        let fit = |seed| Fit::new(&Series::stored(), WRONG[0], Method::Variational, seed).unwrap();
        let svg = plots::functions(&mut [[fit(1), fit(2)]]).unwrap();
        assert_eq!(svg.matches("<polygon").count(), 2);
    }
}
