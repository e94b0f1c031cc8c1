//! A field as its principal components, with an emulator for each coefficient.
//!
//! The coefficients' errors are taken to be independent. A part learns their size from the training
//! fields, which the modes were fitted to, so its variance is scaled by [`Expansion::carry`]. What
//! the modes miss is taken to be independent noise at each value and point, and is in the function's
//! variance as well as a run's.

mod left_out;

use super::{Joined, check_draws, check_joint, check_runs};
use crate::emulator::kinds::Kind;
use crate::emulator::surrogate::mapping_words;
use crate::emulator::tree::{Outline, TOP_RANK};
use crate::emulator::{self, Emulator, Independent, LeftOut, Names, Of, Parts, Surrogate};
use crate::error::{check_count, check_length};
use crate::field::{self, Expansion, Keep, Reading, Shape, Stored};
use crate::gp::{self, MAX_DIM};
use crate::linalg::vector::add_scaled;
use crate::linalg::{TILE, add_combinations};
use crate::memory::{Object, Section, Tag, archive::Archive, check_room, layout};
use crate::real::check_finite;
use crate::rng::Stream;
use crate::{Level, Result, Workspace, ensure};
use bytemuck::cast_slice_mut;
use core::fmt;

/// Points whose coefficients are held at a time.
const CHUNK: usize = 4 * TILE;

/// An emulator of a field. Its parts emulate the coefficients of its expansion.
#[derive(Clone, Copy)]
pub struct Components<'m> {
    shape: Shape,
    expansion: Expansion<'m>,
    parts: Parts<'m>,
}

#[derive(Clone, Copy)]
struct Plan {
    part: gp::Shape,
    modes: usize,
    /// The expansion's block, and the scratch for finding it.
    words: (usize, usize),
}

impl Plan {
    fn new(part: gp::Shape, values: usize, keep: Keep) -> Result<Self> {
        let modes = Expansion::sample_modes(values, emulator::Plan::new(part).check()?.runs, keep)?;
        Ok(Self { part, modes, words: Expansion::sample_words(values, part.capacity, keep)? })
    }
}

layout! {
    struct Scratch(plan: Plan) {
        expansion: u64 = [plan.words.0],
        coefficients: f64 = [plan.part.capacity, plan.modes],
        parts: u64 = [Independent::block_words(plan.part, plan.modes, Names { inputs: "", outputs: "" })],
    }
}

impl<'m> Components<'m> {
    /// The emulator at the start of `block`.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        Self::assemble(block, Emulator::view(block)?.parts())
    }

    /// The mean field, the modes and what they miss.
    pub fn expansion(&self) -> Expansion<'m> {
        self.expansion
    }

    /// The most block that [`Self::fit`] needs, and its scratch, which is enough for every later
    /// call but the joint ones.
    pub fn fit_words(part: gp::Shape, values: usize, keep: Keep) -> Result<(usize, usize)> {
        let plan = Plan::new(part, values, keep)?;
        let shape = Shape { dim: part.dim, ..Shape::widest(values, plan.modes, part.capacity) };
        let (each, fitting) = emulator::Plan::most_words(part);
        let parts = each.saturating_mul(plan.modes);
        let inner = plan.words.1.max(Independent::fit_words(part, plan.modes));
        let later = Self::outline(shape).scratch.saturating_add(fitting);
        let scratch = Workspace::padded(Scratch::words(plan)).saturating_add(inner).max(later);
        Ok((Stored::<f64>::words(shape).saturating_add(parts), scratch))
    }

    /// Finds the principal components of the columns of `y`, and does [`Emulator::fit`] for each
    /// one's coefficients at the columns of `x`.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        part: gp::Shape,
        (options, basis): (&gp::Options<'_>, &field::Options<'_>),
        x: &[f64],
        y: &[f64],
    ) -> Result<Emulator<'m>> {
        let (level, (runs, values)) = (work.level, check_runs(part, x, y)?);
        check_finite("y", y)?;
        options.check(part.dim)?;
        let (block_words, scratch_words) = Self::fit_words(part, values, basis.keep)?;
        check_room(block, block_words)?;
        work.require(scratch_words)?;
        let plan = Plan::new(gp::Shape { capacity: runs, ..part }, values, basis.keep)?;
        let (scratch, mut work) = work.split(Scratch::words(plan))?;
        let scratch = Scratch::carve(scratch, plan);
        let expansion = Expansion::of_samples(scratch.expansion, &mut work, basis, values, y)?;
        let (coefficients, names) =
            (&mut scratch.coefficients[..runs * expansion.count()], Names::default());
        expansion.coefficients(level, y, coefficients)?;
        let fitted =
            Independent::fit(scratch.parts, &mut work, plan.part, options, names, x, coefficients)?;
        Self::join(block, expansion, fitted.parts())
    }

    /// The block that [`Self::join`] needs.
    pub fn join_words<'p>(
        expansion: Expansion<'_>,
        parts: impl Iterator<Item = Result<Emulator<'p>>>,
    ) -> Result<usize> {
        Self::joining(expansion, parts).map(|(_, words)| words)
    }

    fn joining<'p>(
        expansion: Expansion<'_>,
        parts: impl Iterator<Item = Result<Emulator<'p>>>,
    ) -> Result<(Shape, usize)> {
        let (Joined { dim, count, words, .. }, modes) = (Joined::of(parts)?, expansion.count());
        ensure!(count == modes, Shape, "there are {} parts, but {} modes", count, modes);
        let shape = Shape { dim, ..expansion.shape() };
        Ok((shape, Stored::<f64>::words(shape) + words))
    }

    /// Makes an emulator of a field from its expansion, and an emulator of any kind for each of
    /// its [`Expansion::coefficients`].
    pub fn join<'p>(
        block: &'m mut [u64],
        expansion: Expansion<'_>,
        parts: impl Iterator<Item = Result<Emulator<'p>>> + Clone,
    ) -> Result<Emulator<'m>> {
        let (shape, words) = Self::joining(expansion, parts.clone())?;
        check_room(block, words)?;
        Self::create(block, shape.extents())?;
        let (own, rest) = block.split_at_mut(Stored::<f64>::words(shape));
        let (own, from) = (Stored::<f64>::carve(own, shape), expansion.stored);
        let sources =
            [from.total, from.variances, from.mean, from.weights, from.remainder, from.modes];
        let places = [own.total, own.variances, own.mean, own.weights, own.remainder, own.modes];
        places.into_iter().zip(sources).for_each(|(to, from)| to.copy_from_slice(from));
        own.carry.copy_from_slice(from.carry);
        own.samples.copy_from_slice(from.samples);
        Joined::copy(parts, own.range.split_at_mut(shape.dim), rest);
        Emulator::view(block)
    }

    /// Turns the parts' variances into the fields'.
    fn expand_variances(&self, level: Level, of_parts: &mut [f64], out: &mut [f64]) {
        let carry = self.expansion.carry().iter().cycle();
        of_parts.iter_mut().zip(carry).for_each(|(variance, carry)| *variance *= carry);
        self.expansion.expand::<true>(level, of_parts, out);
    }

    /// The mean, and the variance if there is room for it.
    fn expand(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        (mean, variance): (&mut [f64], &mut [f64]),
    ) -> Result<()> {
        let (level, Shape { values, modes, dim, .. }) = (work.level, self.shape);
        let (own, mut work) = work.split(2 * CHUNK * modes)?;
        let (means, variances) = cast_slice_mut(own).split_at_mut(CHUNK * modes);
        let mut spreads = variance.chunks_mut(CHUNK * values);
        for (x, mean) in x.chunks(CHUNK * dim).zip(mean.chunks_mut(CHUNK * values)) {
            let count = x.len() / dim * modes;
            let (means, variances) = (&mut means[..count], &mut variances[..count]);
            if let Some(variance) = spreads.next() {
                self.parts.predict_each(&mut work, of, x, means, variances)?;
                self.expand_variances(level, variances, variance);
            } else {
                self.parts.mean_each(&mut work, x, means)?;
            }
            self.expansion.expand::<false>(level, means, mean);
        }
        Ok(())
    }
}

impl Object for Components<'_> {
    const TAG: Tag = Tag::new::<f64>(b"pca");
    const NAME: &'static str = "an emulator of principal components";
    type Shape = Shape;
    const OPTIONAL: usize = Expansion::OPTIONAL;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        Ok(Shape {
            dim: check_count("dim", extents[2], 1, MAX_DIM)?,
            ..Expansion::read_shape(extents)?
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Expansion::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        Expansion::check(file, shape)
    }
}

impl<'m> Kind<'m> for Components<'m> {
    fn outline(shape @ Shape { values, modes, dim, samples }: Shape) -> Outline {
        let own = modes.saturating_mul(2 * CHUNK).max(left_out::Scratch::words(shape));
        let scratch = Workspace::padded(own)
            .saturating_add(mapping_words(values) + Parts::gather_words(samples));
        Outline { dim, outputs: values, parts: modes, rank: TOP_RANK, scratch }
    }

    fn assemble(block: &'m [u64], parts: Parts<'m>) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, expansion: Expansion { stored: Reading::carve(block, shape) }, parts })
    }
}

impl Surrogate for Components<'_> {
    fn dim(&self) -> usize {
        self.shape.dim
    }

    fn outputs(&self) -> usize {
        self.shape.values
    }

    fn runs(&self) -> usize {
        self.parts.most(|part| part.runs())
    }

    fn range(&self) -> (&[f64], &[f64]) {
        self.expansion.stored.range.split_at(self.shape.dim)
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        let Shape { values, modes, .. } = self.shape;
        let (share, plural) =
            (100.0 * self.expansion.share(modes), if modes == 1 { "" } else { "s" });
        write!(out, "{modes} principal component{plural} of {values} outputs, ")?;
        write!(out, "with {share:.2}% of their variance")
    }

    fn scratch_words(&self) -> usize {
        Self::outline(self.shape).scratch + self.parts.most(|part| part.scratch_words())
    }

    fn joint_words(&self, points: usize) -> usize {
        let own = (points.saturating_add(1)).saturating_mul(points.max(self.shape.modes));
        let inner = self.parts.draw_words(points).max(self.scratch_words());
        Workspace::padded(own).saturating_add(inner)
    }

    super::moments_by_expanding!();

    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        let (level, Shape { values, modes, .. }) = (work.level, self.shape);
        let (points, expansion) = (check_draws(self, work, x, draws)?, self.expansion);
        let (own, mut work) = work.split((points + 1) * modes)?;
        let (coefficients, means) = cast_slice_mut(own).split_at_mut(modes);
        self.parts.mean_each(&mut work, x, means)?;
        // Each field's place holds its parts' draws at first.
        self.parts.draw_each(&mut work, (x, points), stream, (draws, values))?;
        for (field, means) in draws.chunks_exact_mut(values).zip(means.chunks_exact(modes).cycle())
        {
            for (mode, (mean, &carry)) in means.iter().zip(expansion.carry()).enumerate() {
                coefficients[mode] = mean + libm::sqrt(carry) * (field[mode] - mean);
            }
            stream.normals(level, field);
            let marginals = expansion.mean().iter().zip(expansion.remainder());
            for (value, (mean, &remainder)) in field.iter_mut().zip(marginals) {
                *value = mean + libm::sqrt(remainder) * *value;
            }
            add_combinations::<false>(level, (expansion.modes(), values), coefficients, field);
        }
        Ok(())
    }

    fn leave_one_out(&self, work: &mut Workspace<'_>, out: LeftOut<'_>) -> Result<()> {
        self.leave_fields_out(work, out)
    }

    fn covariance_of(
        &self,
        work: &mut Workspace<'_>,
        output: usize,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        let (level, points) = (work.level, check_joint(self, work, output, x)?);
        check_length("mean", mean.len(), points)?;
        check_length("covariance", covariance.len(), points.saturating_mul(points))?;
        let (own, mut work) = work.split(points * (points + 1))?;
        let (own_mean, own_covariance) = cast_slice_mut(own).split_at_mut(points);
        for (index, part) in self.parts.enumerate() {
            part?.covariance_of(&mut work, 0, x, own_mean, own_covariance)?;
            if index == 0 {
                mean.fill(self.expansion.mean()[output]);
                covariance.fill(0.0);
                let diagonal = covariance.iter_mut().step_by(points + 1);
                diagonal.for_each(|entry| *entry = self.expansion.remainder()[output]);
            }
            let weight = self.expansion.modes()[index * self.shape.values + output];
            add_scaled(level, weight, own_mean, mean);
            add_scaled(
                level,
                weight * weight * self.expansion.carry()[index],
                own_covariance,
                covariance,
            );
        }
        Ok(())
    }
}
