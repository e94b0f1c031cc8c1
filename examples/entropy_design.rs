//! The expected-entropy design at work, after Wilkinson and Hensman's talk "ABC and history matching
//! with GPs" (2015). It seeks the set where −2 < f < 0, for one draw f from a Gaussian process, with
//! one run a wave.
//!
//! Usage: `cargo run --release --example entropy_design [FILE.svg]`.

use emuq::Workspace;
use emuq::design::sobol_through;
use emuq::dist::Dist;
use emuq::history::{Design, Goal, Options, Shape, Study};
use emuq::protocol::{AskTell, Outcome};
use emuq::rng::Stream;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::error::Error;
use std::f64::consts::TAU;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const FIRST_RUNS: usize = 10;
const SHOWN: [usize; 3] = [0, 12, 24];
/// Cells along each side of a panel.
const CELLS: usize = 60;
const BAND: [f64; 2] = [-2.0, 0.0];

/// A draw with a squared-exponential kernel of sd 4 and length scale 2.5, as a sum of cosines.
fn surface(x: &[f64]) -> f64 {
    const WAVES: usize = 200;
    let (mut stream, normal) = (Stream::new(1, 0), Dist::normal(0.0, 1.0 / 2.5).expect("valid"));
    let cosines = (0..WAVES).map(|_| {
        let angle: f64 = x.iter().map(|x| x * normal.sample(&mut stream)).sum();
        (angle + TAU * stream.uniform::<f64>()).cos()
    });
    4.0 * (2.0 / WAVES as f64).sqrt() * cosines.sum::<f64>()
}

/// The probability of matching in each cell, and the runs so far.
struct Panel {
    title: String,
    chances: Vec<f64>,
    runs: Vec<(f64, f64)>,
}

fn centres() -> Vec<f64> {
    let along = |cell: usize| 10.0 * (cell as f64 + 0.5) / CELLS as f64 - 5.0;
    (0..CELLS * CELLS).flat_map(|cell| [along(cell % CELLS), along(cell / CELLS)]).collect()
}

fn study(design: Design) -> Fallible<Vec<Panel>> {
    let (priors, goals) = ([Dist::uniform(-5.0, 5.0)?; 2], [Goal::interval(BAND[0], BAND[1])]);
    let shape = Shape { imported: FIRST_RUNS, particles: 1000, ..Shape::new(2, 1, SHOWN[2], 1) };
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let (work, options) = (
        &mut Workspace::new(&mut scratch),
        Options { design, stop_early: false, ..Options::default() },
    );
    let mut study = Study::init(&mut block, shape, &options, &priors, &goals)?;
    let mut x = [0.0; 2 * FIRST_RUNS];
    sobol_through(&priors, 1, 0, &mut x)?;
    study.import(&x, &x.chunks(2).map(surface).collect::<Vec<_>>())?;

    let mut panels = Vec::new();
    for wave in 0..=shape.waves {
        let ticket = study.ask(work)?.map(|request| {
            request.output[0] = surface(request.input);
            request.ticket
        });
        if SHOWN.contains(&wave) {
            let mut chances = vec![0.0; CELLS * CELLS];
            study.results().match_probability(work, &centres(), &mut chances)?;
            let runs = study.results().runs().map(|run| (run.x[0], run.x[1])).collect();
            panels.push(Panel { title: format!("Iteration {wave}"), chances, runs });
        }
        if let Some(ticket) = ticket {
            study.tell(work, ticket, 0, 1, Outcome::Ok)?;
        }
    }
    Ok(panels)
}

fn draw(area: &DrawingArea<SVGBackend<'_>, Shift>, panel: &Panel) -> Fallible {
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, ("sans-serif", 18))
        .margin(8)
        .set_left_and_bottom_label_area_size(26)
        .build_cartesian_2d(-5.0..5.0, -5.0..5.0)?;
    let whole = |x: &f64| format!("{x:.0}");
    chart
        .configure_mesh()
        .disable_mesh()
        .x_labels(5)
        .y_labels(5)
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .draw()?;
    let (centres, half) = (centres(), 5.0 / CELLS as f64);
    let cells = centres.chunks(2).zip(&panel.chances).filter(|(_, p)| **p > 0.02);
    chart.draw_series(cells.map(|(x, p)| {
        let shade = |full: f64| (255.0 + p * (full - 255.0)) as u8;
        let colour = RGBColor(shade(33.0), shade(102.0), shade(172.0));
        Rectangle::new([(x[0] - half, x[1] - half), (x[0] + half, x[1] + half)], colour.filled())
    }))?;
    chart.draw_series(panel.runs.iter().enumerate().map(|(run, &at)| {
        Circle::new(at, 3, if run < FIRST_RUNS { BLACK } else { RGBColor(230, 97, 1) }.filled())
    }))?;
    Ok(())
}

fn main() -> Fallible {
    let path = std::env::args().nth(1).unwrap_or_else(|| "entropy-design.svg".into());
    let truth: Vec<f64> =
        centres().chunks(2).map(|x| f64::from((BAND[0]..BAND[1]).contains(&surface(x)))).collect();
    let (mut panels, filling) = (study(Design::Entropy)?, study(Design::SpaceFilling)?);
    println!(
        "The expected share of the square that is misjudged, by entropy and by filling space:"
    );
    for pair in panels.iter().zip(&filling) {
        let [entropy, filling] = [pair.0, pair.1].map(|panel| {
            panel.chances.iter().zip(&truth).map(|(p, truth)| (p - truth).abs()).sum::<f64>()
                / truth.len() as f64
        });
        println!("{}: {entropy:.3} and {filling:.3}", pair.0.title);
    }
    panels.push(Panel { title: "Where −2 < f < 0".into(), chances: truth, runs: Vec::new() });
    let figure = SVGBackend::new(&path, (1128, 304)).into_drawing_area();
    figure.fill(&WHITE)?;
    figure
        .split_evenly((1, panels.len()))
        .iter()
        .zip(&panels)
        .try_for_each(|(area, panel)| draw(area, panel))?;
    figure.present()?;
    println!("Wrote {path}");
    Ok(())
}
