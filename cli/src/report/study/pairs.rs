//! The shape of what is left: least implausibility and optical depth, for pairs of inputs.

use super::{Report, left_of};
use crate::plot::{self, Ink, Key, Mark, Panel, Ramp, Scale, Variable, extremes};
use crate::report::page::{Figure, Section};
use crate::table::Csv;
use crate::work::{in_parallel, with_scratch};
use anyhow::Result;

/// The most inputs that are paired, and the most that may be asked for.
const PAIRED: [usize; 2] = [9, 20];
/// Fewer are paired if the grids would compare more points with training runs than this, which
/// takes a few seconds.
const EFFORT: usize = 2_000_000_000;
/// The cells along a grid's side, and about how many points the core tries in each.
const SIDES: [usize; 3] = [24, 18, 14];
const TRIES: usize = 24;
/// The points at which a single input is plotted, across its prior and again in what is left.
const STEPS: usize = 200;

struct Grid {
    pair: [usize; 2],
    edges: [Vec<f64>; 2],
    least: Vec<f64>,
    depth: Vec<f64>,
}

/// An integer's cells have whole numbers for edges. Those of one number share its width.
fn spread(edges: &[f64], scale: &Scale) -> Vec<f64> {
    let alike = edges.chunk_by(|a, b| a == b && *scale == Scale::Whole).flat_map(|same| {
        let cells = (same.len() - 1) as f64;
        same.iter().zip(0..).map(move |(&edge, at)| match cells {
            0.0 => edge,
            _ => edge - 0.5 + f64::from(at) / cells,
        })
    });
    alike.collect()
}

impl Report<'_> {
    fn grid(&self, pair: [usize; 2], side: usize) -> Result<Grid> {
        let mut edges = vec![0.0; 2 * (side + 1)];
        let (mut least, mut depth) = (vec![0.0; side * side], vec![0.0; side * side]);
        with_scratch(self.results.shape().scratch_words(), |work| {
            self.results.pair_grid(work, pair, true, &mut edges, &mut least, &mut depth)
        })?;
        let second = edges.split_off(side + 1);
        Ok(Grid { pair, edges: [edges, second], least, depth })
    }

    pub(super) fn pairs(&self) -> Result<Section> {
        let is_single = self.study.inputs.len() == 1;
        let mut section = Section::new(if is_single { "Implausibility" } else { "Pairs" });
        let most = (3..=PAIRED[0]).rfind(|&count| self.affords(count, SIDES[2])).unwrap_or(3);
        let shown = self.inputs.first(most);
        match shown.len() {
            _ if !self.has_emulators() => {}
            _ if is_single => self.profile(&mut section)?,
            count @ 2.. => self.square(&mut section, &shown[..count.min(PAIRED[1])])?,
            _ => {}
        }
        Ok(section)
    }

    fn affords(&self, inputs: usize, side: usize) -> bool {
        let checks = self.checks.iter().flat_map(|(_, checks)| checks);
        let runs: usize = checks.filter(|it| it.verdict.is_used()).map(|it| it.points).sum();
        let points = self.results.shape().samples() + TRIES * side * side;
        (inputs * (inputs - 1) / 2 * points).saturating_mul(runs) <= EFFORT
    }

    fn square(&self, section: &mut Section, shown: &[usize]) -> Result<()> {
        // Small panels have no room for fine cells.
        let fits =
            |&side: &usize| side * shown.len() <= 5 * SIDES[0] && self.affords(shown.len(), side);
        let side = SIDES.into_iter().find(fits).unwrap_or(SIDES[2]);
        let pairs =
            (0..shown.len()).flat_map(|up| (0..up).map(move |across| [shown[across], shown[up]]));
        let grids = in_parallel("plotting", &Vec::from_iter(pairs), |&pair| self.grid(pair, side))?;
        // The pair of the inputs in places `low` and `high`, which is the greater.
        let grid = |low: usize, high: usize| &grids[high * (high - 1) / 2 + low];
        let edges = Vec::from_iter(shown.iter().enumerate().map(|(at, &input)| {
            let edges = if at == 0 { &grid(0, 1).edges[0] } else { &grid(0, at).edges[1] };
            spread(edges, &self.scale(input))
        }));
        let variables = shown.iter().zip(&edges);
        let variables = variables
            .map(|(&at, edges)| Variable::new(&self.study.inputs[at].name, &self.scale(at), edges));
        let [_, deepest] = extremes(grids.iter().flat_map(|grid| grid.depth.iter().copied()));
        let (scores, depths) = (Ramp::about(self.results.options().cutoff), Ramp::up_to(deepest));
        let is_empty = self.results.samples().is_empty();
        let marks = |across: usize, up: usize| {
            let cells = |ramp: &Ramp, values| {
                vec![Mark::Cells(ramp.clone(), [across, up].map(|at| edges[at].clone()), values)]
            };
            if across < up {
                cells(&scores, grid(across, up).least.clone())
            } else if is_empty {
                Vec::new()
            } else if across > up {
                let turned = |at| grid(up, across).depth[at % side * side + at / side];
                cells(&depths, (0..side * side).map(turned).collect())
            } else {
                vec![Mark::histogram(
                    Ink::Grey,
                    &self.scale(shown[up]),
                    &left_of(&self.results, shown[up]),
                )]
            }
        };
        let caption = match is_empty {
            true => {
                "The least implausibility that a search over the other inputs found in each cell."
            }
            false => {
                "Below the diagonal is the least implausibility that a search over the other inputs found in each \
                 cell: orange is ruled out. Above it is the optical depth, or the share of the cell that is \
                 left, as counted from the samples. \
                 The axes are zoomed to what is left."
            }
        };
        let caption = format!("{caption}{}", self.some_inputs(shown));
        let mut figure = Figure::pairs(caption, &Vec::from_iter(variables), &marks)?
            .key(scores.key("Least implausibility"));
        if !is_empty {
            figure = figure.key(depths.key("Optical depth"));
        }
        section.figure("pairs", self.cells(&grids, side), figure);
        Ok(())
    }

    fn cells(&self, grids: &[Grid], side: usize) -> Csv {
        let header =
            ["x", "y", "x_lower", "x_upper", "y_lower", "y_upper", "least_implausibility", "depth"];
        let mut csv = Csv::with_header(header);
        for Grid { pair, edges: [xs, ys], least, depth } in grids {
            for (cell, (&least, &depth)) in least.iter().zip(depth).enumerate() {
                let ([x, y], across, up) =
                    (pair.map(|at| &self.study.inputs[at].name), cell % side, cell / side);
                csv.text(x)
                    .text(y)
                    .numbers([xs[across], xs[across + 1], ys[up], ys[up + 1], least, depth])
                    .end_row();
            }
        }
        csv
    }

    /// With one input there are no pairs, and its implausibility can be drawn in full.
    fn profile(&self, section: &mut Section) -> Result<()> {
        let (input, cutoff) = (&self.study.inputs[0], self.results.options().cutoff);
        let mut x = Vec::from_iter(
            (0..STEPS).map(|at| input.prior.quantile((at as f64 + 0.5) / STEPS as f64)),
        );
        x.extend(self.results.samples().iter().take(STEPS));
        x.retain(|x| x.is_finite());
        x.sort_by(f64::total_cmp);
        x.dedup();
        let (mut scores, mut nroy) = (vec![0.0; x.len()], vec![0; x.len()]);
        with_scratch(self.results.shape().scratch_words(), |work| {
            self.results.screen(work, &x, &mut scores, &mut nroy)
        })?;
        let mut csv = Csv::with_header([&input.name, "implausibility", "nroy"]);
        (0..x.len()).for_each(|at| csv.numbers([x[at], scores[at], nroy[at].into()]).end_row());
        let ceiling = 4.0 * cutoff;
        let points =
            Vec::from_iter(x.into_iter().zip(scores.into_iter().map(|score| score.min(ceiling))));
        let kept = points.iter().copied().filter(|&(_, score)| score <= cutoff).collect();
        let panel = Panel::new(&plot::shortened(&input.name), "", "implausibility")
            .scaled(self.scale(0), Scale::Linear)
            .with(Mark::Levels(vec![cutoff]))
            .with(Mark::Line(Ink::Orange, points))
            .with(Mark::Points(Ink::Blue, kept));
        let caption = format!(
            "The implausibility of each value, up to {ceiling}. The level line is the cutoff."
        );
        let key = Key::of([(Ink::Blue, "not ruled out"), (Ink::Orange, "ruled out")]);
        section.figure("profile", csv, Figure::panels(caption, &[panel])?.key(key));
        Ok(())
    }
}
