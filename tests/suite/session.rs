//! One way to drive any algorithm.

use emuq::memory::{Object, archive, archive::Archive};
use emuq::protocol::{AskTell, Outcome, Runs, Task, Ticket};
use emuq::{Level, Real, Result, Workspace};
use std::ops::Range;

/// Given the runs in a request, picks the pieces to answer, in order.
pub type Plan<'p> = &'p mut dyn FnMut(usize) -> Vec<Range<usize>>;

pub fn whole(n: usize) -> Vec<Range<usize>> {
    std::iter::once(0..n).collect()
}

/// An algorithm with a small problem to solve.
pub trait Subject {
    fn name(&self) -> String;
    /// The queried lengths of its block and its scratch.
    fn words(&self) -> (usize, usize);
    fn format(&self) -> Format;
    fn start(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<()>;
    /// Does one request's work, and says whether there was any.
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool>;
    /// Everything that a user can read.
    fn read(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<Vec<f64>>;
    /// Makes calls that are wrong in any state, with the ticket of the latest request.
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>>;
    /// Opens a request, if there is one to make.
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket>;
    /// Of the damaged files that load, one in this many is run. It is above 1 if turns are slow.
    fn thinning(&self) -> usize {
        1
    }
    /// One in this many places of its arrays is damaged. It is odd, and above 1 if files are long.
    fn stride(&self) -> usize {
        1
    }
}

pub struct Format {
    pub save: fn(&[u64]) -> Vec<u8>,
    pub load: fn(&[u8], &mut [u64]) -> Result<()>,
}

impl Format {
    pub fn of<O: Object>() -> Self {
        let save = |block: &[u64]| {
            let mut file = vec![!0; archive::file_size::<O>(block).unwrap()];
            assert!(archive::save::<O>(block, &mut file[1..]).is_err());
            assert_eq!(archive::save::<O>(block, &mut file), Ok(file.len()));
            file
        };
        Self { save, load: |file, block| Archive::open(file)?.load::<O>(block) }
    }
}

/// A subject in memory of exactly the queried size, which starts as junk.
pub struct Session<'s> {
    pub subject: &'s dyn Subject,
    level: Level,
    memory: Vec<u64>,
    offset: usize,
}

impl<'s> Session<'s> {
    pub fn blank(subject: &'s dyn Subject, level: Level) -> Self {
        Self { subject, level, memory: vec![!0; subject.words().0], offset: 0 }
    }

    pub fn start(subject: &'s dyn Subject, level: Level) -> Self {
        let mut session = Self::blank(subject, level);
        session.with(|block, work| subject.start(block, work)).unwrap();
        session
    }

    pub fn block(&mut self) -> &mut [u64] {
        &mut self.memory[self.offset..]
    }

    /// Lends the block and fresh scratch.
    pub fn with<R>(&mut self, call: impl FnOnce(&mut [u64], &mut Workspace<'_>) -> R) -> R {
        let mut scratch = vec![!(self.offset as u64); self.offset + self.subject.words().1];
        let work = &mut Workspace::with_level(&mut scratch[self.offset..], self.level);
        call(self.block(), work)
    }

    pub fn turn(&mut self, plan: Plan<'_>) -> Result<bool> {
        let subject = self.subject;
        self.with(|block, work| subject.turn(block, work, plan))
    }

    pub fn read(&mut self) -> Result<Vec<f64>> {
        let subject = self.subject;
        self.with(|block, work| subject.read(block, work))
    }

    pub fn save(&mut self) -> Vec<u8> {
        (self.subject.format().save)(self.block())
    }

    pub fn load(&mut self, file: &[u8]) -> Result<()> {
        (self.subject.format().load)(file, self.block())
    }

    /// Moves the block to a new address, at another place in a cache line.
    pub fn relocate(&mut self) {
        let offset = (self.offset + 3) % 8;
        (self.memory, self.offset) = ([&vec![0; offset], &*self.block()].concat(), offset);
    }
}

/// A model of one run. Some runs fail, and every fourth observation is missing.
fn simulate<T: Real>(
    level: Level,
    task: Task,
    runs: Runs,
    input: &[T],
    output: &mut [T],
) -> Outcome {
    let centre = input.iter().map(|x| x.wide()).sum::<f64>() / input.len().max(1) as f64;
    for draw in 0..output.len() {
        runs.normals(level, draw as u64, &mut output[draw..=draw]);
        let value = 0.5 * centre + output[draw].wide();
        output[draw] = T::of(if task == Task::Weigh { -value * value } else { value.abs() });
    }
    if runs.legacy_seed(0) % 19 == 0 {
        output[0] = T::NAN;
        return Outcome::Failed;
    }
    Outcome::Ok
}

/// Asks once, and tells the plan's pieces. The other outputs are left as junk.
pub fn exchange<T: Real>(
    algorithm: &mut impl AskTell<T>,
    work: &mut Workspace<'_>,
    plan: Plan<'_>,
) -> Result<bool> {
    let level = work.level;
    let Some(request) = algorithm.ask(work)? else { return Ok(false) };
    let (ticket, n, missing) = (request.ticket, request.n, request.time % 4 == 2);
    let (in_dim, out_dim) = (request.input.len() / n, request.output.len() / n);
    request.output.fill(T::of(7.0));
    let mut answers = Vec::new();
    for piece in plan(n) {
        let mut outcome = Outcome::Failed;
        for run in piece.clone() {
            let input = &request.input[run * in_dim..][..in_dim];
            let output = &mut request.output[run * out_dim..][..out_dim];
            if simulate(level, request.task, request.runs.skip(run), input, output) == Outcome::Ok {
                outcome = Outcome::Ok;
            }
        }
        if outcome == Outcome::Failed {
            request.output[piece.start * out_dim..piece.end * out_dim].fill(T::ONE);
        }
        answers.push((
            piece,
            if missing && request.task == Task::Weigh { Outcome::Missing } else { outcome },
        ));
    }
    for (piece, outcome) in answers {
        algorithm.tell(work, ticket, piece.start, piece.len(), outcome)?;
    }
    Ok(true)
}

/// Tells that are wrong in any state.
pub fn bad_tells<T: Real>(
    algorithm: &mut impl AskTell<T>,
    work: &mut Workspace<'_>,
    Ticket(ticket): Ticket,
) -> Vec<Result<()>> {
    let calls = [
        (0, 0, 1),
        (-1, 0, 1),
        (ticket - (1 << 30), 0, 1),
        (ticket + (1 << 30), 0, 1),
        (ticket - 1, 0, 1),
        (ticket, 0, 0),
        (ticket, 0, 1000),
        (ticket, usize::MAX, 2),
        (ticket, 1, usize::MAX),
    ];
    let tell = |(ticket, first, count)| {
        algorithm.tell(work, Ticket(ticket), first, count, Outcome::Failed)
    };
    calls.map(tell).to_vec()
}
