//! ABC chains: one walk, and a sweep of the other kinds of update, on a simulator that sometimes fails.

use crate::session::{Format, Plan, Subject, bad_tells};
use emuq::abc::chain::{AbcChains, Block, Options, Shape, Update};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome, Task, Ticket};
use emuq::{Result, Workspace, target::Draws};

pub fn all() -> [Box<dyn Subject>; 2] {
    [1, 3].map(|blocks| Box::new(Sampler(blocks)) as _)
}

struct Sampler(usize);

impl Sampler {
    fn shape(&self) -> Shape {
        Shape { latents: 1, blocks: self.0, chains: 3, draws: 2, ahead: 2, ..Shape::new(self.0, 1) }
    }

    fn init(&self, block: &mut [u64], moves: f64) -> Result<()> {
        let blocks = Update::ALL[usize::from(self.0 > 1)..]
            .iter()
            .map(|&update| Block::new(update, Some(0.3)));
        let options = Options {
            blocks: &blocks.take(self.0).collect::<Vec<_>>(),
            membership: &[0, 1, 2][..self.0],
            warmup: Some(0),
            moves,
            budget: Some(if self.0 == 1 { 900 } else { 150 }),
            seed: 5,
            ..Options::default()
        };
        let priors = [Dist::normal(0.0, 1.0)?; 3];
        AbcChains::init(block, self.shape(), &options, &priors[..self.0], &[0.5]).map(drop)
    }
}

impl Subject for Sampler {
    fn name(&self) -> String {
        format!("chains_abc_{}_f64", self.0)
    }
    fn words(&self) -> (usize, usize) {
        (self.shape().block_words(), self.shape().scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<AbcChains>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        self.init(block, 1.0)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        let mut chains = AbcChains::view(block)?;
        let Some(request) = chains.ask(work)? else { return Ok(false) };
        let (ticket, pieces) = (request.ticket, plan(request.n));
        let (reads, writes) = (request.input.len() / request.n, request.output.len() / request.n);
        request.output.fill(7.0);
        for run in pieces.iter().cloned().flatten() {
            let (noise, input) =
                (request.runs.stream(run).uniform::<f64>(), &request.input[run * reads..]);
            let centre =
                if request.task == Task::Conditional { 0.1 * input[self.0] } else { input[0] };
            let value = if noise < 0.05 { f64::NAN } else { centre + noise };
            request.output[run * writes..][..writes].fill(value);
        }
        for piece in pieces {
            chains.tell(work, ticket, piece.start, piece.len(), Outcome::Ok)?;
        }
        Ok(true)
    }
    fn read(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let chains = AbcChains::view(block)?;
        let report = chains.report(work)?;
        let (mut draws, mut latents) = (vec![0.0; report.draws * self.0], vec![0.0; report.draws]);
        chains.copy_draws(&mut draws)?;
        chains.latent_draws().copy_draws(&mut latents)?;
        let counts = [report.simulations, report.failed, report.failed_draws].map(|n| n as f64);
        Ok([&counts[..], &[report.acceptance, report.tolerance.min(99.0)], &draws, &latents]
            .concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut chains = AbcChains::view(block).unwrap();
        let mut calls = bad_tells(&mut chains, work, ticket);
        calls.push(chains.tell(work, ticket, 0, 1, Outcome::Missing));
        calls.extend([chains.copy_draws(&mut [0.0; 400]), self.init(block, 0.0)]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(AbcChains::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
    fn thinning(&self) -> usize {
        16
    }
}
