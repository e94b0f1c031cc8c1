//! Data, and calls that allocate exactly what the size queries ask for.

use crate::support::{Moments, assert_close};
use emuq::emulator::{Emulator, Independent, LeftOut, Names, Of, Saved};
use emuq::gp::{Gp, Options, Shape, Trend};
use emuq::{ErrorKind, Level, Result, Workspace, rng::Stream};

pub const NAMES: Names<'_> = Names { inputs: "rain\nθ", outputs: "flow\ndepth (m)\n水位" };

pub fn uniforms(seed: u64, count: usize) -> Vec<f64> {
    let mut values = vec![0.0; count];
    Stream::new(seed, 0).uniforms(Level::best(), &mut values);
    values
}

pub fn normals(seed: u64, count: usize) -> Vec<f64> {
    let mut values = vec![0.0; count];
    Stream::new(seed, 1).normals(Level::best(), &mut values);
    values
}

/// Smooth outputs of two inputs, each with its own level and scale.
pub fn waves(x: &[f64], outputs: usize) -> Vec<f64> {
    let wave = |x: &[f64], k: f64| 10.0 * k + (1.0 + k) * (3.0 * x[0] + k).sin() + x[1] * x[1];
    x.chunks(2).flat_map(|x| (0..outputs).map(move |k| wave(x, k as f64))).collect()
}

pub fn row(matrix: &[f64], rows: usize, row: usize) -> Vec<f64> {
    matrix.chunks(rows).map(|column| column[row]).collect()
}

/// Runs `call` with scratch that holds NaN, so that reading it before writing shows.
pub fn with_scratch<R>(words: usize, call: impl FnOnce(&mut Workspace<'_>) -> R) -> R {
    call(&mut Workspace::new(&mut vec![u64::MAX; words]))
}

/// The block that `make` fills, cut to the words that it says are in use. A refusal must not touch it.
pub fn build(words: usize, make: impl FnOnce(&mut [u64]) -> Result<usize>) -> Result<Vec<u64>> {
    let mut block = vec![u64::MAX; words];
    let made = make(&mut block);
    assert!(made.is_ok() || block.iter().all(|&word| word == u64::MAX));
    made.map(|used| block[..used].to_vec())
}

pub fn fit_gp(dim: usize, options: &Options<'_>, x: &[f64], y: &[f64]) -> Vec<u64> {
    let shape = Shape::new(dim, y.len(), Trend::Constant);
    let mut block = vec![0; shape.block_words::<f64>()];
    with_scratch(shape.fit_words(), |work| Gp::fit(&mut block, work, shape, options, x, y))
        .unwrap();
    view(&block).block().to_vec()
}

pub fn view(block: &[u64]) -> Emulator<'_> {
    Emulator::view(block).unwrap()
}

pub fn join(blocks: &[Vec<u64>], names: Names<'_>) -> Result<Vec<u64>> {
    let parts = blocks.iter().map(|block| Emulator::view(block));
    let mut block = vec![u64::MAX; Independent::join_words(parts.clone(), names)?];
    Independent::join(&mut block, parts, names)?;
    Ok(block)
}

/// Calls `ask` with the emulator, its scratch, and `N` results for this many points.
fn results<const N: usize>(
    block: &[u64],
    points: usize,
    ask: impl FnOnce(Emulator<'_>, &mut Workspace<'_>, &mut [Vec<f64>; N]) -> Result<()>,
) -> [Vec<f64>; N] {
    let emulator = view(block);
    let mut found = [(); N].map(|()| vec![f64::NAN; points * emulator.outputs()]);
    with_scratch(emulator.scratch_words(), |work| ask(emulator, work, &mut found)).unwrap();
    found
}

pub fn predict(block: &[u64], of: Of, x: &[f64]) -> [Vec<f64>; 2] {
    results(block, x.len() / view(block).dim(), |emulator, work, [mean, variance]| {
        emulator.predict(work, of, x, mean, variance)
    })
}

/// The mean, the quantile of a run at 0.9, and the normal scores of `y`.
pub fn summaries(block: &[u64], x: &[f64], y: &[f64]) -> [Vec<f64>; 3] {
    results(block, x.len() / view(block).dim(), |emulator, work, [mean, quantile, scores]| {
        emulator.mean(work, x, mean)?;
        emulator.quantile(work, Of::Run, 0.9, x, quantile)?;
        emulator.normal_scores(work, x, y, scores)
    })
}

pub fn leave_one_out(block: &[u64]) -> [Vec<f64>; 4] {
    results(block, view(block).runs(), |emulator, work, [observed, mean, variance, scores]| {
        emulator.leave_one_out(work, LeftOut { observed, mean, variance, scores })
    })
}

pub fn draw(block: &[u64], x: &[f64], count: usize) -> Vec<f64> {
    let (emulator, stream) = (view(block), &mut Stream::new(7, 0));
    let points = x.len() / emulator.dim();
    let mut draws = vec![f64::NAN; count * points * emulator.outputs()];
    with_scratch(emulator.joint_words(points), |work| emulator.draw(work, x, stream, &mut draws))
        .unwrap();
    draws
}

pub fn covariance_of(block: &[u64], output: usize, x: &[f64]) -> [Vec<f64>; 2] {
    let (emulator, points) = (view(block), x.len() / view(block).dim());
    let [mut mean, mut covariance] = [points, points * points].map(|count| vec![f64::NAN; count]);
    with_scratch(emulator.joint_words(points), |work| {
        emulator.covariance_of(work, output, x, &mut mean, &mut covariance).unwrap();
    });
    [mean, covariance]
}

/// Checks the moments of draws at two points. Within an output they are those of `covariance_of`,
/// and `between(output, other, entry)` gives each entry of the covariance between two outputs.
pub fn assert_draws_match(
    block: &[u64],
    x: &[f64; 4],
    between: impl Fn(usize, usize, usize) -> f64,
) {
    let (outputs, [mean, variance]) = (view(block).outputs(), predict(block, Of::Function, x));
    let draws = draw(block, x, 3000);
    for (i, j) in (0..2 * outputs).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let ([own_mean, own], entry) =
            (covariance_of(block, i % outputs, x), i / outputs * 2 + j / outputs);
        let expected = if i % outputs == j % outputs {
            own[entry]
        } else {
            between(i % outputs, j % outputs, entry)
        };
        let products =
            draws.chunks(2 * outputs).map(|draw| (draw[i] - mean[i]) * (draw[j] - mean[j]));
        let products = Moments::of(products);
        assert!(
            products.z_score(expected).abs() < 4.5,
            "{i} and {j}: {products:?}, not {expected}"
        );
        if i == j {
            assert!(products.z_score(1.3 * expected) < -4.5);
            assert!(Moments::of(row(&draws, 2 * outputs, i)).z_score(mean[i]).abs() < 4.5);
            assert_close(own_mean[i / outputs], mean[i], 1e-9);
            assert_close(expected / variance[i], 1.0, 1e-6);
        }
    }
}

pub fn save(block: &[u64]) -> Vec<u8> {
    let mut file = vec![0; view(block).file_size().unwrap()];
    assert_eq!(view(block).save(&mut file).unwrap(), file.len());
    file
}

pub fn load(file: &[u8]) -> Result<Vec<u64>> {
    let saved = Saved::open(file)?;
    let mut block = vec![u64::MAX; saved.block_words()];
    assert!(saved.load(&mut block)?.scratch_words() <= saved.scratch_words());
    Ok(block)
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("the call should be refused");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
