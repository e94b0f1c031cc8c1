//! The posterior's slopes in every variable, against differences.

use super::posterior::{Form, Posterior};
use crate::Level;
use crate::gp::surface::Surface;
use crate::gp::sweep::Places;
use crate::gp::{Gp, Kernel, Options, Shape, Trend, condition::extremes, information, likelihood};
use crate::optim::Objective;
use crate::rng::Stream;

const RUNS: usize = 37;
const SHAPE: Shape = Shape::new(3, RUNS, Trend::Automatic);
const SIZE: usize = Places::count(SHAPE);

fn check(level: Level, form: Form, bends: f64) {
    let mut stream = Stream::new(1, 0);
    let x: [[f64; 3]; RUNS] = core::array::from_fn(|_| core::array::from_fn(|_| stream.uniform()));
    let y = x.map(|[a, b, c]| libm::exp(a * b) + libm::sin(4.0 * c));
    let (mut block, mut memory) = ([0; SHAPE.block_words::<f64>()], [0; SHAPE.fit_words()]);
    let stated = Options { variance: 1.0, nugget: 0.1, ..Options::default() };
    let work = &mut crate::Workspace::with_level(&mut memory, level);
    Gp::fit(&mut block, work, SHAPE, &stated, x.as_flattened(), &y).unwrap();

    let (tiles, rest) = memory.split_at_mut(likelihood::Scratch::words(SHAPE));
    let scratch =
        (&mut likelihood::Scratch::carve(tiles, SHAPE), information::Scratch::carve(rest, SHAPE));
    let surface = Surface::new(level, SHAPE, &mut block, scratch, Options::default(), 1e-12);
    let (places, range, point) = (Places(3), extremes(&y), &mut [0.0; SIZE]);
    let (used, limits) = (&mut [0; SIZE], (-9.0, 9.0));
    let mut posterior = Posterior { surface, form, places, point, used, range, bends: limits };
    let (mut lower, mut upper) = ([0.0; SIZE], [0.0; SIZE]);
    posterior.set_form(form, &mut lower, &mut upper);
    let free = |index: &usize| lower[*index] < upper[*index];
    let mut point = [0.0; SIZE];
    (0..SIZE).filter(free).for_each(|index| point[index] = 2.0 * stream.uniform::<f64>() - 1.0);
    point[places.bend()..places.ridge(0)].iter_mut().for_each(|bend| *bend *= bends);
    point[places.nugget()] = -7.0;
    // A search may start a variable at 0, where pinned ones also are.
    let [on, beside] = [0.0, 1e-9].map(|nugget| {
        let mut moved = point;
        moved[places.nugget()] = nugget;
        posterior.value(&moved).0
    });
    assert!((on - beside).abs() < 1e-6, "{form:?}");

    let mut gradient = [0.0; SIZE];
    posterior.value(&point);
    posterior.slopes(&mut gradient, &mut [0.0; SIZE * SIZE]);
    for index in (0..SIZE).filter(free) {
        let [down, up] = [-1e-4, 1e-4].map(|step| {
            let mut moved = point;
            moved[index] += step;
            posterior.value(&moved).0
        });
        let difference = (up - down) / 2e-4;
        assert!(
            (difference - gradient[index]).abs() < 1e-5 * (1.0 + difference.abs()),
            "{form:?} {index}"
        );
    }
}

#[test]
fn slopes_match_differences_for_every_kernel_with_and_without_bends() {
    let radial = Kernel::ALL.iter().map(|&kernel| (kernel, false));
    for (kernel, product) in radial.chain([(Kernel::Cauchy, true)]) {
        for level in Level::available() {
            let form = Form { kernel, product, ridge: true, warps: true, bend: true };
            [0.0, 3.0].into_iter().for_each(|bends| check(level, form, bends));
        }
    }
}
