//! The kernels behind the filter and ABC. Models do next to nothing, so the time is emuq's own.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emuq::abc::{self, Acceptance, Distance, Rejection};
use emuq::dist::Dist;
use emuq::filter::{self, Filter};
use emuq::protocol::{AskTell, Outcome, Task};
use emuq::rng::Stream;
use emuq::weights::Resampling;
use emuq::{Level, Workspace};
use std::hint::black_box;

/// Times `work`, which handles `items` draws, particle-steps or runs.
fn time(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    items: usize,
    work: impl FnMut() + Clone,
) {
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(items as u64));
    group.bench_function(name, |bencher| bencher.iter(work.clone()));
    group.finish();
}

fn normals(n: usize) -> Vec<f64> {
    let mut values = vec![0.0; n];
    Stream::new(1, 0).normals(Level::best(), &mut values);
    values
}

fn generators(criterion: &mut Criterion) {
    type Fill = fn(&mut Stream, Level, &mut [f64]);
    let laws: [(_, Fill); 3] = [
        ("uniforms", Stream::uniforms),
        ("normals", Stream::normals),
        ("exponentials", Stream::exponentials),
    ];
    for level in Level::available() {
        for (law, fill) in laws {
            let (mut stream, mut out) = (Stream::new(1, 0), [0.0; 1024]);
            time(criterion, law, &format!("{:?}", level.name()), out.len(), move || {
                fill(&mut stream, level, black_box(&mut out));
            });
        }
    }
}

fn filters(criterion: &mut Criterion) {
    const TIMES: usize = 50;
    let schemes = Resampling::ALL
        .iter()
        .map(|&resampling| filter::Shape { resampling, ..filter::Shape::new(1, 1000) });
    let others = [(1, 100), (0, 1000), (10, 1000)].map(|(dim, n)| filter::Shape::new(dim, n));
    for shape in schemes.chain(others) {
        let filter::Shape { dim, particles, resampling, .. } = shape;
        let (mut block, noise) = (vec![0; shape.block_words::<f64>()], normals(TIMES * particles));
        let mut scratch = vec![0; shape.scratch_words::<f64>()];
        let options = filter::Options { resample_below: 1.0, times: TIMES as u64, seed: 1 };
        let name = format!("{resampling:?}, {particles} particles, dim {dim}");
        time(criterion, "filter", &name, TIMES * particles, move || {
            let mut filter = Filter::init(&mut block, shape, &options).unwrap();
            let work = &mut Workspace::new(&mut scratch);
            while let Some(request) = filter.ask(work).unwrap() {
                if request.task == Task::Weigh {
                    request
                        .output
                        .copy_from_slice(&noise[request.time as usize * particles..][..particles]);
                }
                let ticket = request.ticket;
                filter.tell(work, ticket, 0, particles, Outcome::Ok).unwrap();
                filter.resample(work).unwrap();
            }
        });
    }
}

fn time_rejection(
    criterion: &mut Criterion,
    name: &str,
    prior: Dist,
    summaries: usize,
    options: abc::Options<'_>,
) {
    const RUNS: usize = 1 << 15;
    let draws =
        if matches!(options.acceptance, Acceptance::Closest) { RUNS / 100 } else { RUNS / 10 };
    let (shape, observed) = (abc::Shape::new(1, summaries, draws), vec![2.0; summaries]);
    let (mut block, noise) = (vec![0; shape.block_words::<f64>()], normals(RUNS * summaries));
    let options = abc::Options { budget: Some(RUNS as u64), ..options };
    time(criterion, "rejection", name, RUNS, move || {
        let mut abc = Rejection::init(&mut block, shape, &options, &[prior], &observed).unwrap();
        abc.run(&mut Workspace::new(&mut []), |request| {
            let noise = &noise[request.runs.first as usize * summaries..];
            request.output.copy_from_slice(&noise[..request.output.len()]);
            Outcome::Ok
        })
        .unwrap();
        assert_eq!(abc.report().unwrap().simulations, RUNS as u64);
    });
}

fn rejection(criterion: &mut Criterion) {
    let usual = abc::Options { acceptance: Acceptance::Tolerance(0.2), ..abc::Options::default() };
    let priors = [
        Dist::uniform(0.0, 1.0),
        Dist::normal(0.0, 1.0),
        Dist::log_normal(0.0, 1.0),
        Dist::truncated_normal(0.0, 1.0, -0.5, 3.0),
        Dist::gamma(2.0, 1.0),
        Dist::beta(0.5, 2.0),
        Dist::student_t(4.0, 0.0, 1.0),
        Dist::discrete_uniform(1.0, 6.0),
    ]
    .map(Result::unwrap);
    for prior in priors {
        time_rejection(criterion, &format!("{:?} prior", prior.family()), prior, 1, usual);
    }
    let error = [Dist::normal(0.0, 0.2).unwrap()];
    for (name, summaries, options) in [
        ("closest", 1, abc::Options::default()),
        (
            "probabilistic",
            1,
            abc::Options { acceptance: Acceptance::Probabilistic(&error), ..usual },
        ),
        ("3 summaries", 3, usual),
        ("20 summaries", 20, usual),
        (
            "20 scaled, maximum",
            20,
            abc::Options { distance: Distance::Maximum, scale: &[2.0; 20], ..usual },
        ),
    ] {
        time_rejection(criterion, name, priors[0], summaries, options);
    }
}

criterion_group!(benches, generators, filters, rejection);
criterion_main!(benches);
