//! Distributions of one variable.

use crate::boundary::{self, Call, count, guard};
use crate::handle::emuq_handle;
use crate::rng::emuq_rng;
use emuq::design::{MAX_FITTED, MAX_TAIL, Prior, tail_records};
use emuq::dist::{Dist, Family, Fitted, Marginal};
use emuq::error::Fact;
use emuq::{Result, ensure, error};

/// lower, upper.
pub const EMUQ_DIST_UNIFORM: i32 = 1;
/// lower, upper: the logarithm is uniform.
pub const EMUQ_DIST_LOG_UNIFORM: i32 = 2;
/// mean, sd.
pub const EMUQ_DIST_NORMAL: i32 = 3;
/// mean, sd, lower, upper: the first two before truncation. A limit may be infinite.
pub const EMUQ_DIST_TRUNCATED_NORMAL: i32 = 4;
/// meanlog, sdlog: those of the logarithm.
pub const EMUQ_DIST_LOG_NORMAL: i32 = 5;
/// rate.
pub const EMUQ_DIST_EXPONENTIAL: i32 = 6;
/// shape, rate.
pub const EMUQ_DIST_GAMMA: i32 = 7;
/// shape, scale: the density is proportional to x^(-shape-1) exp(-scale/x).
pub const EMUQ_DIST_INVERSE_GAMMA: i32 = 8;
/// shape1, shape2.
pub const EMUQ_DIST_BETA: i32 = 9;
/// df, location, scale.
pub const EMUQ_DIST_STUDENT_T: i32 = 10;
/// lower, upper: the integers between them, both included.
pub const EMUQ_DIST_DISCRETE_UNIFORM: i32 = 11;
/// lower, upper, of which at least one is infinite: an improper prior, which only MCMC takes.
pub const EMUQ_DIST_FLAT: i32 = 12;
/// A parameter of a fitted density, as `emuq_density_priors` writes it. An array of priors that has
/// any goes on past the last parameter, with a tail that the library finds by itself.
pub const EMUQ_DIST_FITTED: i32 = 13;
/// A record of that tail.
pub const EMUQ_DIST_TAIL: i32 = 14;
/// The most records in a tail.
pub const EMUQ_MAX_TAIL: i32 = 300;
const _: () = assert!(
    EMUQ_DIST_FLAT as i64 == Marginal::FLAT_CODE
        && EMUQ_DIST_FITTED as i64 == Fitted::CODE
        && EMUQ_DIST_TAIL as i64 == Fitted::TAIL_CODE
        && EMUQ_MAX_TAIL as usize == MAX_TAIL
);

boundary::same_codes!(Family:
    Uniform = EMUQ_DIST_UNIFORM,
    LogUniform = EMUQ_DIST_LOG_UNIFORM,
    Normal = EMUQ_DIST_NORMAL,
    TruncatedNormal = EMUQ_DIST_TRUNCATED_NORMAL,
    LogNormal = EMUQ_DIST_LOG_NORMAL,
    Exponential = EMUQ_DIST_EXPONENTIAL,
    Gamma = EMUQ_DIST_GAMMA,
    InverseGamma = EMUQ_DIST_INVERSE_GAMMA,
    Beta = EMUQ_DIST_BETA,
    StudentT = EMUQ_DIST_STUDENT_T,
    DiscreteUniform = EMUQ_DIST_DISCRETE_UNIFORM,
);

/// A distribution, such as `{EMUQ_DIST_NORMAL, {0.0, 2.0}}`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_dist {
    /// An `EMUQ_DIST_` code.
    pub family: i32,
    /// In the order that the family lists them. The rest are ignored.
    pub parameters: [f64; 4],
}

impl emuq_dist {
    pub fn checked(&self) -> Result<Dist> {
        if self.family == EMUQ_DIST_FLAT {
            return Err(Marginal::improper());
        }
        if cfg!(feature = "std") && self.is_fitted() {
            return Err(Fitted::dependent());
        }
        Dist::new(Family::from_code(self.family.into())?, &self.parameters)
    }
}

impl Prior for emuq_dist {
    fn dist(&self) -> Result<Dist> {
        self.checked()
    }

    fn marginal(&self) -> Result<Marginal> {
        Marginal::from_code(self.family.into(), &self.parameters)
    }

    fn is_fitted(&self) -> bool {
        self.family == EMUQ_DIST_FITTED
    }

    fn tail(&self) -> Option<[f64; 4]> {
        (self.family == EMUQ_DIST_TAIL).then_some(self.parameters)
    }
}

impl Call {
    /// The priors of `dim` parameters, with the tail of any fitted density.
    pub unsafe fn priors<'a>(
        &mut self,
        start: *const emuq_dist,
        dim: usize,
    ) -> Result<&'a [emuq_dist]> {
        let heads = self.peek("priors", start, dim)?;
        let template = "dim is {}, but the priors have fewer parameters than that";
        ensure!(heads.iter().all(|head| head.tail().is_none()), Shape, template, dim);
        let fitted = heads.iter().filter(|head| head.is_fitted()).count();
        self.input("priors", start, dim + tail_records(fitted.min(MAX_FITTED)))
    }
}

/// The checked arguments of a function of each value.
struct Mapping<'a> {
    dist: Dist,
    from: &'a [f64],
    to: &'a mut [f64],
}

impl Mapping<'_> {
    unsafe fn new(
        call: &mut Call,
        (dist, n): (*const emuq_dist, i64),
        (name, from): (&'static str, *const f64),
        (result, to): (&'static str, *mut f64),
        (template, domain): Domain,
    ) -> Result<Self> {
        let (dist, n) = (call.value("dist", dist)?.checked()?, count("n", n)?);
        let (from, to) = (call.input(name, from, n)?, call.output(result, to, n)?);
        let (lower, upper) = domain(&dist);
        match from.iter().position(|value| !(lower..=upper).contains(value)) {
            Some(index) => Err(error!(Value, template, name, Fact::Index(index), from[index])),
            None => Ok(Self { dist, from, to }),
        }
    }

    fn apply(self, function: impl Fn(&Dist, f64) -> f64) -> Result<()> {
        self.to.iter_mut().zip(self.from).for_each(|(to, &from)| *to = function(&self.dist, from));
        Ok(())
    }
}

/// The values that a function takes, and the message for any other.
type Domain = (&'static str, fn(&Dist) -> (f64, f64));
const NUMBER: Domain = ("{}[{}] is {}, but must be a number", |_| (-f64::INFINITY, f64::INFINITY));
const PROBABILITY: Domain = ("{}[{}] is {}, but must be between 0 and 1", |_| (0.0, 1.0));
const SUPPORT: Domain = ("{}[{}] is {}, which is outside the distribution", Dist::support);

/// Checks a distribution, and gives its smallest and largest possible values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_dist_support(
    h: *mut emuq_handle,
    dist: *const emuq_dist,
    lower: *mut f64,
    upper: *mut f64,
) -> i32 {
    guard(h, |call| {
        let dist = call.value("dist", dist)?.marginal()?;
        let places = (call.place("lower", lower)?, call.place("upper", upper)?);
        (*places.0, *places.1) = dist.support();
        Ok(())
    })
}

/// The log density, or log mass, at each value. It is minus infinity outside the support.
///
/// Arrays: x[n], log_density[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_dist_log_density(
    h: *mut emuq_handle,
    dist: *const emuq_dist,
    n: i64,
    x: *const f64,
    log_density: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Mapping { dist, from, to } =
            Mapping::new(call, (dist, n), ("x", x), ("log_density", log_density), NUMBER)?;
        dist.log_densities(from, to);
        Ok(())
    })
}

/// The probability of a draw at or below each value.
///
/// Arrays: x[n], p[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_dist_cdf(
    h: *mut emuq_handle,
    dist: *const emuq_dist,
    n: i64,
    x: *const f64,
    p: *mut f64,
) -> i32 {
    guard(h, |call| Mapping::new(call, (dist, n), ("x", x), ("p", p), NUMBER)?.apply(Dist::cdf))
}

/// The smallest value whose distribution function reaches each probability.
///
/// Arrays: p[n], x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_dist_quantile(
    h: *mut emuq_handle,
    dist: *const emuq_dist,
    n: i64,
    p: *const f64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        Mapping::new(call, (dist, n), ("p", p), ("x", x), PROBABILITY)?.apply(Dist::quantile)
    })
}

/// Maps each value of the support to the whole real line.
///
/// Arrays: x[n], z[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_dist_to_real(
    h: *mut emuq_handle,
    dist: *const emuq_dist,
    n: i64,
    x: *const f64,
    z: *mut f64,
) -> i32 {
    guard(h, |call| {
        Mapping::new(call, (dist, n), ("x", x), ("z", z), SUPPORT)?.apply(Dist::to_real)
    })
}

/// The inverse of `emuq_dist_to_real`, and the log of its slope.
///
/// Arrays: z[n], x[n], log_slope[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_dist_from_real(
    h: *mut emuq_handle,
    dist: *const emuq_dist,
    n: i64,
    z: *const f64,
    x: *mut f64,
    log_slope: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Mapping { dist, from, to } = Mapping::new(call, (dist, n), ("z", z), ("x", x), NUMBER)?;
        let log_slope = call.output("log_slope", log_slope, from.len())?;
        for ((x, log_slope), &z) in to.iter_mut().zip(log_slope).zip(from) {
            (*x, *log_slope) = dist.from_real(z);
        }
        Ok(())
    })
}

/// The next draws from a stream.
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_dist_sample(
    h: *mut emuq_handle,
    dist: *const emuq_dist,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (dist, level) = (call.value("dist", dist)?.checked()?, call.level()?);
        let x = call.output("x", x, count("n", n)?)?;
        call.place("rng", rng)?.draw(|stream| dist.samples(level, stream, x));
        Ok(())
    })
}
