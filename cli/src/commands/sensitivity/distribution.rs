//! The distribution of each output under the priors.

use super::{Arguments, Finding, with_interval};
use crate::model::{Model, Piece};
use crate::plot::{self, Mark, Panel};
use crate::table::Csv;
use crate::work::{memory, with_scratch};
use anyhow::Result;
use emuq::dist::Dist;
use emuq::emulator::Of;
use emuq::posterior::Estimate;
use emuq::uncertainty::{self, Answers, Options, Questions};

pub const HEADER: &str = "output statistic at value lower upper";

const USUAL_QUANTILES: [f64; 3] = [0.05, 0.5, 0.95];
/// The points on a plotted distribution function.
const CURVE: usize = 100;

pub fn analyse(arguments: &Arguments, model: &Model, priors: &[Dist]) -> Result<Vec<Finding>> {
    let (&Arguments { level, seed, samples, with_noise, .. }, usual) =
        (arguments, Options::default());
    let points = samples.map_or(usual.points, |samples| samples as usize);
    let of = if with_noise { Of::Run } else { Of::Function };
    let options = Options { points, level, of, seed, ..usual };
    model.each_piece("sampling", |piece| describe(arguments, &options, priors, piece))
}

fn describe(
    arguments: &Arguments,
    options: &Options,
    priors: &[Dist],
    piece: &Piece<'_>,
) -> Result<Vec<Finding>> {
    let (emulator, outputs, asked) =
        (&*piece.emulator, piece.emulator.outputs(), &arguments.thresholds);
    let probabilities = match &arguments.quantiles[..] {
        [] => &USUAL_QUANTILES,
        given => given,
    };
    let mut grids = memory(CURVE * outputs)?;
    with_scratch(uncertainty::thresholds_words(emulator), |work| {
        uncertainty::thresholds(emulator, work, priors, &mut grids)
    })?;
    let thresholds: Vec<_> = grids.chunks(CURVE).flat_map(|grid| [grid, asked].concat()).collect();
    let (count, cuts) = (probabilities.len(), CURVE + asked.len());
    let [mut mean, mut variance, mut quantiles, mut cdf] =
        [1, 1, count, cuts].map(|each| vec![Estimate::default(); each * outputs]);
    let out = Answers {
        mean: &mut mean,
        variance: &mut variance,
        quantiles: &mut quantiles,
        cdf: &mut cdf,
    };
    let questions = Questions { probabilities, thresholds: &thresholds };
    with_scratch(uncertainty::propagate_words(emulator, options, count, cuts)?, |work| {
        uncertainty::propagate(emulator, work, options, priors, questions, out)
    })?;

    let finding = |&(name, place): &(&str, usize)| {
        let (mut csv, (curve, chances)) = (Csv::new(), cdf[place * cuts..].split_at(CURVE));
        for (statistic, places, estimates) in [
            ("mean", &[f64::NAN][..], &mean[place..]),
            ("variance", &[f64::NAN], &variance[place..]),
            ("quantile", probabilities, &quantiles[place * count..]),
            ("cdf", asked, chances),
        ] {
            for (&at, estimate) in places.iter().zip(estimates) {
                csv.text(name)
                    .text(statistic)
                    .numbers([at])
                    .numbers(with_interval(estimate))
                    .end_row();
            }
        }
        let curve = grids[place * CURVE..].iter().copied().zip(curve.iter().map(with_interval));
        let axis = format!("chance at or below, with {}", plot::interval(options.level));
        let panel = Panel::new("distribution function", &plot::shortened(name), &axis);
        let panels = vec![panel.spanning(&[0.0, 1.0]).with(Mark::Curve(curve.collect()))];
        Finding { rows: csv.into_bytes(), panels, remark: None }
    };
    Ok(piece.outputs.iter().map(finding).collect())
}
