//! Where runs go.

use crate::fixture::{Case, RIPPLE_GOALS, cube, pool, ripples, small};
use crate::support::Moments;
use emuq::history::{Design, Goal, Options, Shape};
use emuq::rng::Stream;

#[test]
fn every_design_stays_within_what_is_left_and_seeking_finds_the_most_matches() {
    let [filling, seeking, _] =
        [Design::SpaceFilling, Design::MatchSeeking, Design::Entropy].map(|design| {
            let options = Options { design, ..Options::default() };
            let mut case =
                Case::new(small(3, 2, 2, 24), options, &cube(3), &RIPPLE_GOALS).run(&ripples);
            let later: Vec<_> = case.results().runs().skip(24).collect();
            assert!(later.len() == 24 && later.iter().all(|run| run.ruled_out_by != Some(1)));
            assert!((1..24).all(|run| later[..run].iter().all(|other| other.x != later[run].x)));
            let samples = case.results().samples().to_vec();
            assert_eq!(case.keeps(&samples), 1.0);
            case.results().summary().matches
        });
    assert!(seeking > filling, "{seeking} and {filling}");
}

#[test]
fn the_entropy_design_learns_the_matching_set_faster_than_filling_space() {
    let surface = |x: &[f64], _: &mut Stream| vec![(3.0 * x[0]).sin() * (2.0 * x[1]).cos() + x[1]];
    let (goals, x) = ([Goal::at_least(0.2)], pool(&cube(2), 2000));
    let error = |design, seed| {
        let options = Options { design, seed, ..Options::default() };
        let mut case = Case::new(small(2, 1, 2, 14), options, &cube(2), &goals).run(&surface);
        let ((results, mut work), mut p) = (case.read(), vec![0.0; 2000]);
        results.match_probability(&mut work, &x, &mut p).unwrap();
        let truths = x.chunks(2).map(|x| f64::from(surface(x, &mut Stream::new(0, 0))[0] >= 0.2));
        truths.zip(p).map(|(truth, p)| (truth - p).abs()).sum::<f64>()
    };
    let gains = Moments::of(
        (0..24).map(|seed| (error(Design::SpaceFilling, seed) / error(Design::Entropy, seed)).ln()),
    );
    assert!(gains.z_score(0.0) > 2.0, "{gains:?}");
}

#[test]
fn runs_avoid_where_the_simulator_crashes_but_nothing_there_is_ruled_out() {
    let simulator =
        |x: &[f64], _: &mut Stream| vec![x[0], if x[1] > 0.2 { f64::NAN } else { x[2] + x[0] }];
    let goals = [Goal::value(0.0, 0.1), Goal::value(0.0, 0.2)];
    let mut case = Case::usual(small(3, 2, 2, 50), &goals).run(&simulator);
    let [first, second] = [1, 2].map(|wave| case.results().wave(wave).unwrap().failed);
    assert!(first == 20 && second <= 5, "{first} and {second}");
    assert_eq!(case.results().check(1, 0).unwrap().points, 50, "whole outputs are kept");
    assert!(
        case.results()
            .runs()
            .all(|run| run.failed == (run.x[1] > 0.2) && !(run.failed && run.matches))
    );
    let x = [0.0, 0.8, 0.0, 0.0, -0.5, 0.0];
    assert_eq!(case.keeps(&x), 1.0);
    let ((results, mut work), mut p) = (case.read(), [0.0; 2]);
    results.crash_probability(&mut work, &x, &mut p).unwrap();
    assert!(p[0] > 0.9 && p[1] < 0.1, "{p:?}");
}

#[test]
fn a_cap_on_training_keeps_the_points_that_are_left() {
    let case =
        Case::usual(Shape { training: 40, ..small(3, 2, 3, 30) }, &RIPPLE_GOALS).run(&ripples);
    let (runs, trained): (Vec<_>, _) =
        (case.results().runs().collect(), case.results().left_out(3, 0).unwrap());
    assert_eq!(trained.len(), 40);
    assert!(
        trained
            .iter()
            .all(|point| runs[point.run as usize].ruled_out_by.is_none_or(|wave| wave == 3))
    );
}
