//! PMMH: random-walk chains, whose warm-up stops now and then to choose the particles.

use super::Sampler;
use super::block::Phase;
use crate::mcmc::Mcmc;
use crate::protocol::{AskTell, Ending};
use crate::{Result, Workspace};

/// The shares of warm-up after which the noise is measured.
const CHECKPOINTS: [f64; 6] = [1e-12, 0.04, 0.12, 0.3, 0.55, 0.8];
/// The variance of the log-likelihood to aim at, where the chains are.
const WANTED_VARIANCE: f64 = 1.0;
/// Measurements at one checkpoint, while each is far from the aim.
const MOST_REPEATS: u64 = 4;

impl Sampler<'_> {
    /// Queues the chains' proposals, or ends the run.
    pub(super) fn ask_chains(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (times, dim) = (self.parts.settings[0].times, self.shape.parameters);
        self.parts.state[0].time = times;
        self.parts.begin_jobs(Phase::Propose, 0, times);
        let inner = core::mem::take(&mut self.parts.inner);
        let asked = Mcmc::view(inner).and_then(|mut chains| {
            let points = chains.ask(work)?.map(|request| request.input);
            for (slot, point) in points.unwrap_or_default().chunks_exact(dim).enumerate() {
                self.parts.enqueue_new(slot).copy_from_slice(point);
            }
            Ok(points.is_some())
        });
        self.parts.inner = inner;
        let state = self.parts.state[0];
        match asked {
            Ok(true) => {}
            Ok(false) => self.end(Ending::Complete),
            Err(_) => {
                self.end(if state.failed == state.jobs { Ending::Failed } else { Ending::Died })
            }
        }
        Ok(())
    }

    pub(super) fn tell_chains(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (mut chains, state) = (Mcmc::view(self.parts.inner)?, &mut self.parts.state[0]);
        if state.noise >= 0.0 && chains.warmed().is_some() {
            chains.allow_for_noise(state.noise);
        }
        chains.answer(work, &self.parts.answers[..state.queued as usize])?;
        let seeking = chains.warmed() == Some(0.0);
        let warmed = chains.warmed().unwrap_or(0.0);
        let passed = CHECKPOINTS.iter().filter(|&&share| share <= warmed).count() as u64;
        if passed <= state.checkpoint {
            // Filters that are too small may die wherever a chain tries to start.
            if seeking && self.parts.answers[..state.queued as usize].contains(&f64::NEG_INFINITY) {
                self.scale_particles(1.25);
            }
            return self.ask_chains(work);
        }
        (state.checkpoint, state.repeats) = (passed, 0);
        self.probe_chains(work)
    }

    /// Queues pairs of filters at each chain's point in turn.
    fn probe_chains(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (dim, parts) = (self.shape.parameters, &mut self.parts);
        parts.begin_jobs(Phase::Probe, 0, parts.settings[0].times);
        (0..self.shape.probes()).for_each(|slot| _ = parts.enqueue_new(slot));
        let mut chains = Mcmc::view(parts.inner)?;
        for (slot, theta) in
            parts.thetas.chunks_exact_mut(dim).take(self.shape.probes()).enumerate()
        {
            chains.locate(work.level, slot / 2 % self.shape.chains, theta);
        }
        Ok(())
    }

    pub(super) fn choose_particles(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (excess, before) =
            (self.measure_noise() / WANTED_VARIANCE, self.parts.state[0].particles);
        // A measurement is rough, so a small change would only follow its error.
        let changed = !(0.75..1.25).contains(&excess) && self.scale_particles(excess.max(0.25));
        let state = &mut self.parts.state[0];
        state.repeats += 1;
        if changed && !(0.5..2.0).contains(&excess) && state.repeats < MOST_REPEATS {
            return self.probe_chains(work);
        }
        state.noise *= libm::sqrt(before as f64 / state.particles as f64);
        let mut chains = Mcmc::view(self.parts.inner)?;
        for (chain, answer) in
            self.parts.answers[..self.shape.probes()].iter().step_by(2).enumerate()
        {
            if chain < self.shape.chains && answer.is_finite() {
                chains.reestimate(chain, *answer);
            }
        }
        self.ask_chains(work)
    }
}
