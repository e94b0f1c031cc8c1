//! Answering a study from an emulator, and measuring what the emulator's errors could change.
//!
//! The estimates are those of the emulator's mean. Joint realisations are too costly for the whole
//! design, so each factor's statistics are recomputed on its first rows, for the mean and for each
//! realisation. Most of the sampling error cancels in their differences.

use super::terms::{Rows, Sums};
use super::{Method, Shape, Study};
use crate::emulator::Surrogate;
use crate::error::check_length;
use crate::memory::layout;
use crate::posterior::{buffer_len, each_realisation, words_around};
use crate::protocol::{AskTell, Outcome};
use crate::rng::{Purpose, Stream};
use crate::{Result, Workspace, ensure};

/// The small study that is made of each factor.
#[derive(Clone, Copy)]
struct Plan {
    whole: Shape,
    single: Shape,
    rows: usize,
    realisations: usize,
}

impl Plan {
    const fn points(self) -> usize {
        self.rows * self.single.row_runs()
    }

    const fn values(self) -> usize {
        self.points().saturating_mul(self.whole.outputs)
    }
}

layout! {
    struct Scratch(plan: Plan) {
        coordinates: f64 = [plan.rows, plan.whole.coordinates()],
        steps: f64 = [plan.rows, plan.whole.dim_for(Method::Morris)],
        x: f64 = [plan.points(), plan.whole.dim],
        mean: f64 = [plan.values()],
        draws: f64 = [buffer_len(plan.values(), plan.realisations)],
        sums: f64 = [plan.single.output_terms()],
        /// The statistics of the emulator's mean.
        central: f64 = [plan.whole.outputs, plan.whole.factor_statistics()],
        shifts: [f64; 2] = [plan.whole.outputs, plan.whole.factors(), plan.whole.factor_statistics()],
    }
}

impl Study<'_> {
    /// Scratch for [`Self::emulate`].
    pub fn emulate_words(&self, emulator: &dyn Surrogate) -> usize {
        let plan = self.plan();
        let asking =
            Workspace::padded(Scratch::words(plan)).saturating_add(self.shape.scratch_words());
        words_around(emulator, Scratch::words(plan), plan.points()).max(asking)
    }

    /// Answers the whole of a new study from an emulator. The intervals then allow for the
    /// emulator's own uncertainty.
    pub fn emulate(&mut self, work: &mut Workspace<'_>, emulator: &dyn Surrogate) -> Result<()> {
        check_length("each of the emulator's inputs", emulator.dim(), self.shape.dim)?;
        check_length("each of the emulator's outputs", emulator.outputs(), self.shape.outputs)?;
        let (batch, plan) = (self.parts.batch[0], self.plan());
        let fresh = batch.runs + batch.answered == 0;
        ensure!(fresh, State, "this study has answers already; start a new one for the emulator");
        work.require(self.emulate_words(emulator))?;
        let (own, mut work) = work.split(Scratch::words(plan))?;
        let mut scratch = Scratch::carve(own, plan);
        scratch.shifts.fill([0.0; 2]);
        if plan.realisations > 0 {
            let (design, ..) = self.design();
            design.draw(work.level, 0, scratch.coordinates, scratch.steps)?;
            for factor in 0..plan.whole.factors() {
                work.watch.during(0.0, 0.5).reach(factor, plan.whole.factors())?;
                design.expand(scratch.coordinates, factor..factor + 1, scratch.x);
                let stream = Stream::keyed(batch.seed, Purpose::Realisation, factor as u64);
                scratch.realise(emulator, &mut work, plan, factor, stream)?;
            }
        }
        while let Some(request) = self.ask(&mut work)? {
            let (ticket, n) = (request.ticket, request.n);
            emulator.mean(&mut work, request.input, request.output)?;
            self.tell(&mut work, ticket, 0, n, Outcome::Ok)?;
            work.watch
                .during(0.5, 1.0)
                .report(self.rows_done() as f64 / self.parts.state[0].rows as f64);
        }
        for (to, &[mean, square]) in self.parts.shifts.iter_mut().zip(&*scratch.shifts) {
            *to = [mean, libm::sqrt((square - mean * mean).max(0.0))];
        }
        Ok(())
    }

    fn plan(&self) -> Plan {
        let (whole, state) = (self.shape, self.parts.state[0]);
        let single = Shape { dim: 1, groups: 0, ..whole };
        // A power of two keeps Sobol' points balanced.
        let fit = 1 << (state.joint_points / single.row_runs() as u64).max(2).ilog2();
        let rows = if state.realisations == 0 { 0 } else { state.rows.min(fit) as usize };
        Plan { whole, single, rows, realisations: state.realisations as usize }
    }
}

impl Scratch<'_> {
    /// Finds the mean and mean square of what realisations add to a factor's statistics.
    fn realise(
        &mut self,
        emulator: &dyn Surrogate,
        work: &mut Workspace<'_>,
        Plan { whole, single, rows, realisations }: Plan,
        factor: usize,
        mut stream: Stream,
    ) -> Result<()> {
        let (count, stride) = (whole.factor_statistics(), whole.dim_for(Method::Morris));
        let steps = self.steps.get(factor..).unwrap_or_default();
        let mut statistics = |y: &[f64], visit: &mut dyn FnMut(usize, usize, f64)| {
            for (output, &origin) in y[..whole.outputs].iter().enumerate() {
                self.sums.fill(0.0);
                for (term, sum) in self.sums.iter_mut().enumerate() {
                    let rows = Rows { y, output, origin, steps, stride };
                    single.each_term(term, rows, |_, value| *sum += value);
                }
                let sums = Sums { weight: rows as f64, origin, of_term: |term| self.sums[term] };
                (0..count).for_each(|which| visit(output, which, sums.statistic(single, 0, which)));
            }
        };
        emulator.mean(work, self.x, self.mean)?;
        statistics(self.mean, &mut |output, which, value| {
            self.central[output * count + which] = value;
        });
        each_realisation(
            emulator,
            work,
            (self.x, &mut stream),
            (realisations, self.draws),
            |_, y| {
                statistics(y, &mut |output, which, value| {
                    let gap = value - self.central[output * count + which];
                    let place = (output * whole.factors() + factor) * count + which;
                    let [mean, square] = &mut self.shifts[place];
                    *mean += gap / realisations as f64;
                    *square += gap * gap / realisations as f64;
                });
            },
        )?;
        let finite = self.shifts.as_flattened().iter().all(|shift| shift.is_finite());
        ensure!(finite, Numerical, "the emulator's outputs are too large to square");
        Ok(())
    }
}
