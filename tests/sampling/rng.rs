use crate::checks::{
    assert_mean_and_sd, assert_share, assert_uncorrelated, correlation, follows, widen,
};
use crate::support::{Moments, assert_close};
use emuq::math::normal;
use emuq::protocol::Runs;
use emuq::rng::{Stream, legacy_seed, philox, rand_core::Rng};
use emuq::{Level, Real};
use std::collections::HashSet;
use std::f64::consts::TAU;

type Fill<T> = fn(&mut Stream, Level, &mut [T]);

fn draws<T: Real>(fill: Fill<T>, level: Level, mut stream: Stream, n: usize) -> Vec<f64> {
    let mut out = vec![T::NAN; n];
    fill(&mut stream, level, &mut out);
    widen(&out)
}

fn uniforms(stream: Stream) -> Vec<f64> {
    draws::<f64>(Stream::uniforms, Level::best(), stream, 10_000)
}

#[test]
fn philox_gives_the_known_answers_of_random123() {
    assert_eq!(philox([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
    assert_eq!(philox([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
    assert_eq!(
        philox([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]),
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]
    );
}

#[test]
fn a_stream_is_philox_in_counter_mode() {
    let mut stream = Stream::new(5 << 32 | 6, 7 << 32 | 8).skip(2 * (3 << 32 | 4));
    let [a, b, c, d] = philox([4, 3, 8, 7], [6, 5]).map(u64::from);
    assert_eq!([stream.word(), stream.word()], [a << 32 | b, c << 32 | d]);
}

/// Includes places where the counter carries into its second word, and where it wraps.
const STARTS: [u64; 6] = [0, 1, 77, (1 << 33) - 141, (1 << 34) - 300, (1 << 56) - 41];

fn batches_match_a_plain_loop<T: Real>() {
    let plain = |mut stream: Stream| [(); 302].map(|()| stream.uniform::<T>().wide());
    for (level, start) in Level::available().flat_map(|level| STARTS.map(|start| (level, start))) {
        let stream = Stream::new(11, 3).skip(start);
        let expected = plain(stream);
        assert_eq!(draws::<T>(Stream::uniforms, level, stream, 302), expected);
        for (found, u) in draws::<T>(Stream::exponentials, level, stream, 302).iter().zip(expected)
        {
            assert_close(*found, -u.ln(), 4.0 * T::EPSILON.wide());
        }
        // Enough normals for several to come from the deepened tail.
        let found = draws::<T>(Stream::normals, level, stream, 30_000);
        for (index, found) in (0..).zip(found) {
            let tolerance = 50.0 * T::EPSILON.wide() + 2e-9;
            assert_close(found, plain_normal::<T>(stream.skip(index)), tolerance);
        }
    }
}

/// A pair of normals shares one word of the twin stream, whose top bit of place is flipped.
fn plain_normal<T: Real>(stream: Stream) -> f64 {
    let [seed, id, position] = stream.to_words();
    let mut twin = Stream::from_words([seed, id, 1 << 63 | (position / 2)]);
    let (fresh, word) = (twin.skip(1 << 55).uniform::<T>().wide(), twin.word());
    let [u, v] = [word >> 32, word].map(|half| T::unit(half << 32 | 1 << 31).wide());
    let radius = (-2.0 * if u < 1.0 / 4096.0 { fresh / 4096.0 } else { u }.ln()).sqrt();
    let (sine, cosine) = (TAU * (v - 0.5)).sin_cos();
    radius * [cosine, sine][position as usize % 2]
}

#[test]
fn batch_generators_match_a_plain_loop_at_every_level() {
    batches_match_a_plain_loop::<f64>();
    batches_match_a_plain_loop::<f32>();
}

fn splitting_changes_nothing<T: Real>() {
    for fill in [Stream::uniforms, Stream::normals, Stream::exponentials] as [Fill<T>; 3] {
        for (level, piece) in
            Level::available().flat_map(|l| [1, 3, 8, 17, 64, 131].map(|n| (l, n)))
        {
            let (mut stream, mut out) = (Stream::new(2, 9), [T::ZERO; 400]);
            let whole = draws(fill, level, stream, out.len());
            out.chunks_mut(piece).for_each(|part| fill(&mut stream, level, part));
            assert_eq!(widen(&out), whole);
            assert_eq!(stream, Stream::new(2, 9).skip(400));
        }
    }
}

#[test]
fn splitting_a_call_changes_no_bits() {
    splitting_changes_nothing::<f64>();
    splitting_changes_nothing::<f32>();
}

#[test]
fn normals_have_the_right_body_and_tails_and_are_independent() {
    let (level, stream, n) = (Level::best(), Stream::new(1, 1), 1 << 22);
    let single = draws::<f32>(Stream::normals, level, stream, n);
    for z in [draws::<f64>(Stream::normals, level, stream, n), single] {
        assert_mean_and_sd(&z, 0.0, 1.0);
        assert!(follows(&z, (-40..40).map(|k| f64::from(k) / 10.0).map(|z| (z, normal::cdf(z)))));
        for edge in [3.0, 3.5, 4.0, 4.3] {
            let beyond = z.iter().filter(|z| z.abs() > edge).count();
            assert_share(beyond as f64 / n as f64, n as u64, 2.0 * normal::cdf(-edge));
        }
        let squares: Vec<f64> = z.iter().map(|z| z * z).collect();
        assert_uncorrelated(&z[1..], &z[..n - 1]);
        assert_uncorrelated(&squares[1..], &squares[..n - 1]);
        assert_uncorrelated(&squares[..10_000], &uniforms(stream));
    }
}

#[test]
fn uniforms_stay_strictly_inside_the_unit_interval() {
    assert!(f64::unit(0) > 0.0 && f64::unit(!0) < 1.0 && f32::unit(0) > 0.0 && f32::unit(!0) < 1.0);
}

#[test]
fn seed_zero_and_a_zeroed_state_work_like_any_other() {
    let streams = [0, 1, u64::MAX].map(|seed| uniforms(Stream::new(seed, 0)));
    for (index, draws) in streams.iter().enumerate() {
        assert!((Moments::of(draws.iter().copied()).mean - 0.5).abs() < 0.012);
        assert_uncorrelated(draws, &streams[(index + 1) % 3]);
    }
    assert_eq!(uniforms(Stream::from_words([0; 3])), streams[0]);
    let mut light = Stream::default().light();
    let draws: Vec<f64> = (0..10_000).map(|_| f64::unit(light.next_u64())).collect();
    assert_mean_and_sd(&draws, 0.5, 12.0_f64.sqrt().recip());
}

#[test]
fn neighbouring_seeds_and_streams_do_not_collide() {
    let streams = [(0, 2), (1, 1), (2, 0), (1, 2), (2, 1)].map(|(seed, id)| Stream::new(seed, id));
    let words = streams.iter().flat_map(|stream| (0..10_000).map(|at| stream.skip(at).word()));
    assert_eq!(words.collect::<HashSet<_>>().len(), 50_000);
    for (index, &stream) in streams.iter().enumerate() {
        for &other in &streams[..index] {
            assert!(correlation(&uniforms(stream), &uniforms(other)).abs() < 0.04);
        }
    }
}

#[test]
fn a_run_has_the_same_numbers_alone_as_among_others() {
    let (all, alone) = (Runs { seed: 4, first: 0 }, Runs { seed: 4, first: 3 });
    assert_eq!((all.stream(3), all.legacy_seed(3)), (alone.stream(0), alone.legacy_seed(0)));
    assert_uncorrelated(&uniforms(all.stream(3)), &uniforms(Stream::new(4, 3)));
    let (mut four, mut one, mut other) = ([0.0_f64; 4], [0.0], [0.0]);
    all.normals(Level::best(), 2, &mut four);
    alone.normals(Level::best(), 2, &mut one);
    alone.normals(Level::best(), 1, &mut other);
    assert!(four[3] == one[0] && one != other);
}

#[test]
fn legacy_seeds_are_positive_scattered_and_do_not_repeat() {
    let period = (1 << 31) - 1;
    for study in [0, 1, u64::MAX] {
        // Independent draws would repeat about 60 times among this many.
        let runs = (0..250_000).chain(period - 250_000..period);
        let mut seeds: Vec<i32> = runs.map(|run| legacy_seed(study, run)).collect();
        let shares: Vec<f64> = seeds.iter().map(|&seed| f64::from(seed) / period as f64).collect();
        assert_mean_and_sd(&shares, 0.5, 12.0_f64.sqrt().recip());
        assert_uncorrelated(&shares[1..], &shares[..shares.len() - 1]);
        seeds.sort_unstable();
        assert!(seeds[0] > 0 && seeds.windows(2).all(|pair| pair[0] < pair[1]));
    }
    assert_ne!(legacy_seed(0, 0), legacy_seed(1, 0));
}
