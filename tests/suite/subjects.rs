//! Every algorithm, in each of its modes.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::abc::{self, Acceptance, Distance, Rejection};
use emuq::dist::Dist;
use emuq::filter::{self, Filter};
use emuq::gp::{self, Gp, Trend};
use emuq::protocol::{AskTell, Ticket};
use emuq::weights::Resampling;
use emuq::{Real, Result, Workspace};
use std::any::type_name;
use std::marker::PhantomData;

pub fn all() -> Vec<Box<dyn Subject>> {
    let mut subjects: Vec<Box<dyn Subject>> =
        vec![Box::new(Emulator::PLAIN), Box::new(Emulator::DEFAULT)];
    for rule in [Rule::Tolerance, Rule::Closest, Rule::Probabilistic, Rule::User] {
        subjects.push(Box::new(Abc::<f64>(rule, PhantomData)));
    }
    subjects.push(Box::new(Abc::<f32>(Rule::Closest, PhantomData)));
    for (&resampling, dim) in Resampling::ALL.iter().zip([1, 0, 2, 5]) {
        let shape = filter::Shape { resampling, ..filter::Shape::new(dim, 67) };
        subjects.push(Box::new(Filtering::<f64>(shape, PhantomData)));
    }
    let guided = filter::Shape { guided: true, look_ahead: true, ..filter::Shape::new(1, 67) };
    let quasi = filter::Shape { method: filter::Method::Quasi, ..filter::Shape::new(2, 67) };
    for shape in [guided, quasi, filter::Shape::ensemble(1, 67, 1)] {
        subjects.push(Box::new(Filtering::<f64>(shape, PhantomData)));
    }
    for dim in [0, 1] {
        subjects.push(Box::new(Filtering::<f32>(filter::Shape::new(dim, 67), PhantomData)));
    }
    subjects.extend(crate::nested::all());
    subjects.extend(crate::smc::all());
    subjects.push(Box::new(crate::abc_smc::Sequential));
    subjects.extend(crate::chains::all());
    subjects.extend(crate::gibbs::all());
    subjects.push(Box::new(crate::smoother::Backward));
    subjects.extend(crate::abc_chains::all());
    subjects.extend(crate::simulated::all());
    subjects.extend(crate::state_space::all());
    subjects.extend(crate::study::all());
    subjects.push(Box::new(crate::waves::Waves));
    subjects
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rule {
    Tolerance,
    Closest,
    Probabilistic,
    User,
}

struct Abc<T>(Rule, PhantomData<T>);

impl<T: Real> Abc<T> {
    fn shape(&self) -> abc::Shape {
        abc::Shape { batch: 67, ..abc::Shape::new(2, if self.0 == Rule::User { 1 } else { 2 }, 30) }
    }

    fn init(&self, block: &mut [u64], observed: f64) -> Result<()> {
        let priors = [Dist::normal(0.0, 1.0)?, Dist::gamma(2.0, 3.0)?];
        let errors = [Dist::normal(0.0, 0.3)?, Dist::student_t(3.0, 0.0, 0.3)?];
        let (observed, scale) = ([T::of(observed); 2], [0.5, 2.0].map(T::of));
        let usual = abc::Options { budget: Some(300), seed: 5, ..abc::Options::default() };
        let options = match self.0 {
            Rule::Tolerance => abc::Options { acceptance: Acceptance::Tolerance(0.5), ..usual },
            Rule::Closest => abc::Options { distance: Distance::Maximum, scale: &scale, ..usual },
            Rule::Probabilistic => {
                abc::Options { acceptance: Acceptance::Probabilistic(&errors), ..usual }
            }
            Rule::User => abc::Options { distance: Distance::User, ..usual },
        };
        let observed =
            if self.0 == Rule::User && observed[0].finite() { &[][..] } else { &observed };
        Rejection::init(block, self.shape(), &options, &priors, observed).map(drop)
    }
}

impl<T: Real> Subject for Abc<T> {
    fn name(&self) -> String {
        format!("abc_{:?}_{}", self.0, type_name::<T>()).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (self.shape().block_words::<T>(), 0)
    }
    fn format(&self) -> Format {
        Format::of::<Rejection<T>>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        self.init(block, 1.0)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Rejection::<T>::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let abc = Rejection::<T>::view(block)?;
        let abc::Report { simulations, failed, acceptance, tolerance, .. } = abc.report()?;
        let arrays = [abc.draws(), abc.summaries(), abc.distances()].concat();
        let report = [simulations as f64, failed as f64, acceptance, tolerance];
        Ok(report.into_iter().chain(arrays.into_iter().map(T::wide)).collect())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut calls = bad_tells(&mut Rejection::<T>::view(block).unwrap(), work, ticket);
        calls.extend([self.init(block, f64::NAN), Filter::<T>::view(block).map(drop)]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Rejection::<T>::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}

struct Filtering<T>(filter::Shape, PhantomData<T>);

impl<T: Real> Filtering<T> {
    fn init(&self, block: &mut [u64], resample_below: f64) -> Result<()> {
        let options = filter::Options { resample_below, times: 8, seed: 5 };
        Filter::<T>::init(block, self.0, &options).map(drop)
    }

    fn resampled<'m>(block: &'m mut [u64], work: &mut Workspace<'_>) -> Result<Filter<'m, T>> {
        let mut filter = Filter::view(block)?;
        if !filter.shape().look_ahead {
            filter.resample(work)?;
        }
        Ok(filter)
    }
}

impl<T: Real> Subject for Filtering<T> {
    fn name(&self) -> String {
        let kind = match self.0.method {
            _ if self.0.guided => "guided".into(),
            filter::Method::Particle => format!("{:?}", self.0.resampling),
            method => format!("{method:?}"),
        };
        format!("filter_{kind}_{}_{}", self.0.dim, type_name::<T>()).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (self.0.block_words::<T>(), self.0.quantile_words::<T>())
    }
    fn format(&self) -> Format {
        Format::of::<Filter<T>>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        self.init(block, 0.55)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Self::resampled(block, work)?, work, plan)
    }
    fn read(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let mut filter = Filter::<T>::view(block)?;
        let filter::Shape { dim, particles, .. } = filter.shape();
        let mut weights = vec![T::ZERO; particles];
        filter.weights(&mut weights)?;
        let own = (dim == 0).then_some(&weights[..]);
        let [mut mean, mut variance, mut median] = [(); 3].map(|()| vec![T::ZERO; dim.max(1)]);
        filter.moments(work, own, &mut mean, &mut variance)?;
        filter.quantiles(work, own, &[T::of(0.5)], &mut median)?;
        let filter::Report { log_likelihood, effective_size, resamplings, failed, .. } =
            filter.report()?;
        let arrays = [&mean, &variance, &median, &weights, filter.particles()?].concat();
        let ancestors = filter.ancestors().unwrap_or_default().iter().map(|&a| f64::from(a));
        let report = [log_likelihood, effective_size, resamplings as f64, failed as f64];
        Ok(report.into_iter().chain(arrays.into_iter().map(T::wide)).chain(ancestors).collect())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut filter = Filter::<T>::view(block).unwrap();
        let mut calls = bad_tells(&mut filter, work, ticket);
        calls.extend([
            filter.moments(work, None, &mut [], &mut []),
            filter.quantiles(work, None, &[T::ONE], &mut []),
            filter.update(work, Some(&[])),
            self.init(block, 2.0),
            Rejection::<T>::view(block).map(drop),
        ]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Self::resampled(block, work).unwrap().ask(work).unwrap()?.ticket)
    }
}

/// It has no requests; each turn adds a run.
struct Emulator {
    name: &'static str,
    shape: gp::Shape,
    output: fn(f64) -> f64,
}

impl Emulator {
    const PLAIN: Self =
        Self { name: "emulator_f64", shape: gp::Shape::new(2, 12, Trend::Linear), output: |y| y };
    const DEFAULT: Self = Self {
        name: "emulator_default_f64",
        shape: gp::Shape::new(2, 30, Trend::Automatic),
        // The ripple acts as noise, which keeps the fit well conditioned.
        output: |y| (2.0 * y + 0.03 * (1e3 * y).sin()).exp(),
    };

    fn run(&self, index: usize) -> ([f64; 2], f64) {
        let x = [0.754_877_666, 0.569_840_291].map(|step| (step * index as f64).fract());
        (x, (self.output)((5.0 * x[0]).sin() + x[1] * x[1]))
    }

    fn fit(&self, block: &mut [u64], work: &mut Workspace<'_>, spoiler: f64) -> Result<()> {
        let (x, mut y): (Vec<_>, Vec<_>) =
            (0..self.shape.capacity - 5).map(|index| self.run(index)).unzip();
        y[6] += spoiler;
        Gp::fit(block, work, self.shape, &gp::Options::default(), x.as_flattened(), &y).map(drop)
    }
}

impl Subject for Emulator {
    fn name(&self) -> String {
        self.name.into()
    }
    fn words(&self) -> (usize, usize) {
        (self.shape.block_words::<f64>(), self.shape.fit_words())
    }
    fn format(&self) -> Format {
        Format::of::<Gp>()
    }
    fn start(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<()> {
        self.fit(block, work, 0.0)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, _: Plan<'_>) -> Result<bool> {
        let runs = Gp::<f64>::view(block)?.runs();
        let (x, y) = self.run(runs);
        Ok(runs < self.shape.capacity && Gp::add_run(block, work, &x, y).map(|_| true)?)
    }
    fn read(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let (gp, x) = (
            Gp::<f64>::view(block)?,
            [8, 9, 10].map(|past| self.run(self.shape.capacity + past).0),
        );
        let (mut mean, mut variance) = ([0.0; 3], [0.0; 3]);
        gp.predict(work, x.as_flattened(), &mut mean, &mut variance)?;
        Ok([&mean, &variance, gp.lengthscale(), gp.training()?.1].concat())
    }
    fn misuse(&self, block: &mut [u64], work: &mut Workspace<'_>, _: Ticket) -> Vec<Result<()>> {
        vec![
            self.fit(block, work, f64::NAN),
            Gp::add_run(block, work, &[0.5, f64::NAN], 0.0).map(drop),
            Gp::add_run(block, work, &[0.5], 0.0).map(drop),
            Gp::<f32>::view(block).map(drop),
        ]
    }
    fn ask(&self, _: &mut [u64], _: &mut Workspace<'_>) -> Option<Ticket> {
        None
    }
}
