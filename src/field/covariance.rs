//! The Karhunen-Loève expansion, in about 4n³/3 + 7kn² operations for k modes of n values.

use super::{Correlation, Expansion, Keep, MAX_ORDER, Options, SIZES, Shape};
use crate::error::{Fact, check_columns, check_count, check_length};
use crate::linalg::Eigen;
use crate::real::{check_each, check_finite, check_option, check_positive};
use crate::{Level, Result, Workspace, ensure};

/// How far from symmetric, or from positive semi-definite, rounding may have left a matrix.
const TOLERANCE: f64 = 1e-6;

/// A field's covariance.
#[derive(Clone, Copy, Debug)]
pub enum Covariance<'a> {
    /// The whole symmetric matrix.
    Matrix(&'a [f64]),
    /// A variance times a correlation between points.
    Kernel {
        /// The correlation function.
        correlation: Correlation,
        /// The variance at every point.
        variance: f64,
        /// One for each coordinate.
        lengthscale: &'a [f64],
        /// A column of coordinates for each value of the field.
        points: &'a [f64],
    },
}

impl Covariance<'_> {
    /// The number of values in the field.
    fn check(&self) -> Result<usize> {
        match *self {
            Self::Matrix(matrix) => {
                let order = matrix.len().isqrt();
                let square = order * order == matrix.len();
                ensure!(
                    square,
                    Shape,
                    "covariance holds {} values, so is not square",
                    matrix.len()
                );
                let template = "{}[{}] is {}, but must be at most 1e240 in size";
                check_each("covariance", matrix, template, |entry| entry.abs() <= 1e240)?;
                check_symmetric(matrix, order).map(|()| order)
            }
            Self::Kernel { variance, lengthscale, points, .. } => {
                let usable = SIZES.contains(&libm::sqrt(variance));
                check_option("variance", variance, usable, "from 1e-240 to 1e240")?;
                check_positive("lengthscale", lengthscale)?;
                check_finite("points", points)?;
                check_columns("points", points.len(), lengthscale.len())
            }
        }
    }

    /// The start of row `i`.
    fn row(&self, level: Level, (i, order): (usize, usize), out: &mut [f64]) {
        match *self {
            Self::Matrix(matrix) => out.copy_from_slice(&matrix[i * order..][..out.len()]),
            Self::Kernel { correlation, variance, lengthscale, points } => {
                let own = &points[i * lengthscale.len()..];
                for (square, other) in out.iter_mut().zip(points.chunks_exact(lengthscale.len())) {
                    let gaps =
                        lengthscale.iter().zip(own).zip(other).map(|((l, a), b)| (a - b) / l);
                    *square = gaps.map(|gap| gap * gap).sum();
                }
                correlation.apply::<false>(level, out);
                out.iter_mut().for_each(|entry| *entry *= variance);
            }
        }
    }

    fn variance(&self, (i, order): (usize, usize)) -> f64 {
        match *self {
            Self::Matrix(matrix) => matrix[i * order + i],
            Self::Kernel { variance, .. } => variance,
        }
    }
}

fn check_symmetric(matrix: &[f64], order: usize) -> Result<()> {
    let size = matrix.iter().step_by(order + 1).fold(0.0, |top, entry| entry.abs().max(top));
    for i in 0..order {
        for j in 0..i {
            ensure!(
                (matrix[i * order + j] - matrix[j * order + i]).abs() <= TOLERANCE * size,
                Value,
                "covariance is not symmetric between values {} and {}",
                Fact::Index(j),
                Fact::Index(i)
            );
        }
    }
    Ok(())
}

impl<'m> Expansion<'m> {
    /// The most block, and the scratch, that [`Self::of_covariance`] needs.
    pub fn covariance_words(values: usize, keep: Keep) -> Result<(usize, usize)> {
        keep.check(check_count("the number of values", values as u64, 1, MAX_ORDER)?)?;
        let most = keep.most(values);
        Ok((
            Shape::new(values, most, 0).block_words(),
            Workspace::padded(Eigen::words((values, most))),
        ))
    }

    /// The leading modes of a field with this covariance. An empty `mean` is 0 everywhere.
    ///
    /// Where eigenvalues are equal, as on a square grid, their modes are any orthogonal set.
    pub fn of_covariance(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        options: &Options<'_>,
        mean: &[f64],
        covariance: Covariance<'_>,
    ) -> Result<Self> {
        let (level, values) = (work.level, covariance.check()?);
        Self::covariance_words(values, options.keep)?;
        options.check(block, (values, 0), values)?;
        if !mean.is_empty() {
            check_length("mean", mean.len(), values)?;
        }
        check_finite("mean", mean)?;
        let size = (values, options.keep.most(values));
        let (mut eigen, mut total) = (Eigen::carve(work.take(Eigen::words(size))?, size), 0.0);
        for (i, row) in eigen.matrix.chunks_exact_mut(values).enumerate() {
            covariance.row(level, (i, values), &mut row[..=i]);
            for (j, entry) in row[..=i].iter_mut().enumerate() {
                *entry *= options.root(i) * options.root(j);
            }
            total += row[i];
        }
        eigen.decompose(level)?;
        let least = eigen.values[values - 1];
        let sound = least >= -TOLERANCE * total;
        ensure!(sound, Value, "covariance has the eigenvalue {}, but none can be negative", least);
        let count = options.keep.count(eigen.values, total);
        eigen.find_vectors(level, count);

        let mut stored = options.create(block, (values, &[]), (&eigen.values[..count], total))?;
        stored.mean[..mean.len()].copy_from_slice(mean);
        for (index, left) in stored.remainder.iter_mut().enumerate() {
            *left = covariance.variance((index, values));
        }
        for (rank, mode) in stored.modes.chunks_exact_mut(values).enumerate() {
            let sd = libm::sqrt(stored.variances[rank]);
            for (index, unit) in eigen.vector(rank).enumerate() {
                mode[index] = sd * unit / options.root(index);
                stored.remainder[index] =
                    (stored.remainder[index] - mode[index] * mode[index]).max(0.0);
            }
        }
        stored.fix_signs();
        Self::view(block)
    }
}
