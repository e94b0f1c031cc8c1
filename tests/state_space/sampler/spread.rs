//! Spreading the jobs over threads and ranks, and restarting, change no bit.

use super::{Fit, Problem, with_nile, years};
use emuq::Workspace;
use emuq::memory::archive::{self, Archive};
use emuq::protocol::AskTell;
use emuq::state_space::sampler::{Job, Options, Sampler, Shape};

/// Small problems in which the particles are raised.
fn for_each_method(visit: impl Fn(Problem<'_>)) {
    for shape in [Shape::smc2(2, 150), Shape::pmmh(2, 10)] {
        let options = Options { particles: 8, warmup: 20, ..years(40) };
        with_nile("gaps", Shape { most_particles: 64, ..shape }, options, &visit);
    }
}

fn bits(fit: &Fit) -> (String, &[f64]) {
    (format!("{:?}", fit.report), &fit.draws)
}

#[test]
fn one_two_and_three_threads_give_the_same_bits() {
    for_each_method(|problem| {
        let alone = problem.solve();
        assert!(alone.report.draws > 0);
        for threads in [2, 3] {
            assert_eq!(bits(&problem.solve_on(threads)), bits(&alone));
        }
    });
}

/// Deals each request's jobs to ranks in turn, moving a filter if another rank holds it. After
/// `restart` requests only the sampler's file survives, and one more rank goes on from it.
fn solve_on_ranks(problem: &Problem<'_>, ranks: usize, restart: usize) -> (Fit, usize) {
    let ((mut block, mut scratch), words) =
        (problem.start(), problem.filter().block_words::<f64>());
    let (work, mut moved) = (&mut Workspace::new(&mut scratch), 0);
    let (mut memories, mut holders) =
        (vec![problem.slots(); ranks], vec![0; problem.shape.slots()]);
    for turn in 0.. {
        if turn == restart {
            let mut file = vec![0; archive::file_size::<Sampler>(&block).unwrap()];
            archive::save::<Sampler>(&block, &mut file).unwrap();
            block.fill(!0);
            Archive::open(&file).unwrap().load::<Sampler>(&mut block).unwrap();
            memories = vec![problem.slots(); ranks + 1];
        }
        let mut sampler = Sampler::view(&mut block).unwrap();
        let Some(request) = sampler.ask(work).unwrap() else { break };
        let jobs = request.input.chunks_exact(request.input.len() / request.n).enumerate();
        let answers = jobs.map(|(index, column)| {
            let (job, rank) = (Job::read(column).unwrap(), index % memories.len());
            let (holder, place) = (holders[job.slot], job.slot * words..(job.slot + 1) * words);
            if job.done > 0 && holder != rank {
                let filter = memories[holder][place.clone()].to_vec();
                memories[rank][place.clone()].copy_from_slice(&filter);
                moved += 1;
            }
            holders[job.slot] = rank;
            problem.work(job, &mut memories[rank][place]).unwrap()
        });
        let answers: Vec<f64> = answers.collect();
        sampler.answer(work, &answers).unwrap();
    }
    (Fit::of(&mut Sampler::view(&mut block).unwrap()), moved)
}

#[test]
fn ranks_that_swap_filters_and_restart_without_them_give_the_same_bits() {
    for_each_method(|problem| {
        let alone = problem.solve();
        for (ranks, restart) in [(1, 7), (2, 30), (3, 45)] {
            let (fit, moved) = solve_on_ranks(&problem, ranks, restart);
            assert_eq!(bits(&fit), bits(&alone));
            assert_eq!(moved > 0, fit.report.chains.is_none());
        }
    });
}

#[test]
fn a_slot_that_keeps_its_filter_is_not_run_again() {
    with_nile("full", Shape::smc2(2, 100), years(9), |problem| {
        let mut memory = problem.slots();
        let first =
            Job { theta: &[15e3, 1500.0], slot: 0, done: 0, times: 4, particles: 30, seed: 1 };
        let second = Job { done: 4, times: 9, ..first };
        let whole = problem.work(second, &mut memory).unwrap();
        problem.work(first, &mut memory).unwrap();
        let resumed = |job: Job<'_>| {
            job.filter(&mut memory.clone(), problem.filter()).unwrap().report().unwrap().time
        };
        assert_eq!(
            [second, Job { seed: 2, ..second }, Job { done: 3, ..second }].map(resumed),
            [4, 0, 0]
        );
        assert_eq!(problem.work(second, &mut memory).unwrap(), whole);
    });
}
