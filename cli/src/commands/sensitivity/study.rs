//! Sobol' indices, main effects and Morris screening.

use super::{Arguments, Finding, with_interval};
use crate::model::Model;
use crate::names;
use crate::plot::{self, Mark, Panel};
use crate::table::Csv;
use crate::work::{memory, with_scratch};
use anyhow::Result;
use emuq::dist::Dist;
use emuq::posterior::Estimate;
use emuq::sensitivity::{Method, Options, Shape, Statistic, Study, Summary};

pub const SOBOL: &str = "output input first first_lower first_upper total total_lower total_upper";
pub const EFFECTS: &str = "output input at effect lower upper";
pub const MORRIS: &str = "output input mu mu_lower mu_upper mu_star mu_star_lower mu_star_upper sigma sigma_lower sigma_upper";

/// The factors' names and members: each group, then each input that is in none.
fn factors(groups: &[(String, Vec<String>)], inputs: &[String]) -> Result<(Vec<String>, Vec<i32>)> {
    if groups.is_empty() {
        return Ok((inputs.to_vec(), Vec::new()));
    }
    let mut factors = Vec::new();
    for (name, members) in groups {
        factors
            .push((name, names::find(inputs, &names::expand(inputs, members, "input")?, "input")?));
    }
    for (input, name) in inputs.iter().enumerate() {
        if !factors.iter().any(|factor| factor.1.contains(&input)) {
            factors.push((name, vec![input]));
        }
    }
    let members =
        factors.iter().flat_map(|it| (0..inputs.len()).map(|at| it.1.contains(&at).into()));
    let labels: Vec<_> = factors.iter().map(|factor| factor.0.clone()).collect();
    names::find(&labels, &labels, "group")?;
    Ok((labels, members.collect()))
}

pub fn analyse(
    arguments: &Arguments,
    method: Method,
    model: &Model,
    priors: &[Dist],
) -> Result<Vec<Finding>> {
    let (factors, members) = factors(&arguments.group, &model.inputs)?;
    let (&Arguments { level, seed, samples, .. }, dim) = (arguments, priors.len());
    let rows = samples.map(u64::from);
    let options = Options { rows, members: &members, level, seed, ..Options::default() };
    let statistics: &[_] = match method {
        Method::Sobol => &[Statistic::FirstOrder, Statistic::Total],
        Method::MainEffects => &[Statistic::MainEffect],
        Method::Morris => &[Statistic::MorrisMean, Statistic::MorrisSize, Statistic::MorrisSd],
    };
    model.each_piece("sampling", |piece| {
        let emulator = &*piece.emulator;
        let usual = Shape::new(method, dim, emulator.outputs());
        let shape = Shape { groups: members.len() / dim, ..usual }.check()?;
        let mut block = memory(shape.block_words())?;
        let mut study = Study::init(&mut block, shape, &options, priors)?;
        with_scratch(study.emulate_words(emulator), |work| study.emulate(work, emulator))?;
        let mut all =
            vec![vec![Estimate::default(); shape.results() * shape.outputs]; statistics.len()];
        statistics.iter().zip(&mut all).try_for_each(|(&which, out)| study.results(which, out))?;
        let finding = |&(name, place): &(&str, usize)| {
            let own = all.iter().map(|all| &all[place * shape.results()..][..shape.results()]);
            let results = Results { name, factors: &factors, statistics: own.collect(), level };
            Ok(match method {
                Method::MainEffects => results.curves(study.grid()),
                _ => results.ranking(method, study.summary(place)?),
            })
        };
        piece.outputs.iter().map(finding).collect()
    })
}

/// One output's estimates of each statistic.
struct Results<'r> {
    name: &'r str,
    factors: &'r [String],
    statistics: Vec<&'r [Estimate]>,
    level: f64,
}

impl Results<'_> {
    fn ranking(&self, method: Method, summary: Summary) -> Finding {
        let (Self { name, factors, statistics, .. }, mut csv) = (self, Csv::new());
        for (at, factor) in factors.iter().enumerate() {
            let values = statistics.iter().flat_map(|statistic| with_interval(&statistic[at]));
            csv.text(name).text(factor).numbers(values).end_row();
        }
        let (measure, series) = match method {
            Method::Sobol => ("share of variance", [("first order", 0), ("total", 1)]),
            _ => ("elementary effect", [("mu*", 1), ("sigma", 2)]),
        };
        let bars =
            series.map(|(label, at)| (label, statistics[at].iter().map(with_interval).collect()));
        let axis = format!("{measure}, with {}", plot::interval(self.level));
        let remark = match summary.best {
            Some(best) if summary.clear => format!("{} is the most worth learning", factors[best]),
            Some(best) => {
                format!("{} seems the most worth learning, but intervals overlap", factors[best])
            }
            None if summary.variance == 0.0 => {
                "it does not vary, so there is nothing to share out".into()
            }
            None => "no input has an effect by itself".into(),
        };
        Finding {
            rows: csv.into_bytes(),
            panels: vec![Panel::bars(&plot::shortened(name), &axis, factors, bars)],
            remark: Some(format!("{name}: {remark}")),
        }
    }

    fn curves(&self, grid: &[f64]) -> Finding {
        let (effects, mut csv, mut panels) = (self.statistics[0], Csv::new(), Vec::new());
        let (points, title) = (grid.len() / self.factors.len(), plot::shortened(self.name));
        // One scale for every input lets their effects be compared.
        let heights: Vec<_> = effects.iter().flat_map(with_interval).collect();
        let axis = format!("main effect, with {}", plot::interval(self.level));
        for ((input, grid), effects) in
            self.factors.iter().zip(grid.chunks(points)).zip(effects.chunks(points))
        {
            let curve: Vec<_> =
                grid.iter().copied().zip(effects.iter().map(with_interval)).collect();
            for &(at, effect) in &curve {
                csv.text(self.name).text(input).numbers([at]).numbers(effect).end_row();
            }
            let panel = Panel::new(&title, &plot::shortened(input), &axis).spanning(&heights);
            panels.push(panel.with(Mark::Levels(vec![0.0])).with(Mark::Curve(curve)));
        }
        Finding { rows: csv.into_bytes(), panels, remark: None }
    }
}
