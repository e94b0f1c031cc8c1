//! Predicting and exporting, beside the library.

use crate::support::{Folder, assert_close, points, simulate, table};
use emuq::Workspace;
use emuq::emulator::Emulator;
use emuq::gp::{Gp, Options, Shape, Trend};

/// Saves an emulator without names, as the other languages do, and returns its means at `held.csv`.
fn save_unnamed(folder: &Folder) -> Vec<f64> {
    let shape = Shape::new(2, 24, Trend::Constant);
    let (mut block, mut scratch) =
        (vec![0; shape.block_words::<f64>()], vec![0; shape.fit_words()]);
    let (x, y): (Vec<_>, Vec<_>) = points(0..24).map(|x| (x, simulate(x)[0])).unzip();
    let work = &mut Workspace::new(&mut scratch);
    Gp::fit(&mut block, work, shape, &Options::default(), x.as_flattened(), &y).unwrap();
    let emulator = Emulator::view(&block).unwrap();
    let (mut file, mut mean) = (vec![0; emulator.file_size().unwrap()], vec![0.0; 40]);
    emulator.save(&mut file).unwrap();
    folder.write("plain.emuq", file);
    emulator.mean(work, &Vec::from_iter(points(24..64).flatten()), &mut mean).unwrap();
    mean
}

#[test]
fn a_model_without_names_takes_columns_in_order_or_as_told() {
    let folder = Folder::new();
    let expected = save_unnamed(&folder);
    let rows: String = points(24..64).map(|[a, b]| format!("{a},{b}\n")).collect();
    folder.write("two.csv", format!("p,q\n{rows}"));
    let ordered = folder.ok("predict plain.emuq two.csv");
    assert_close(&ordered.says("p as x1, q as x2").column("y_mean"), &expected, 1e-9);
    let named = folder.ok("predict plain.emuq held.csv --inputs a,b --outputs flow");
    assert_close(&named.column("flow_mean"), &expected, 1e-9);
    folder.refuses("predict plain.emuq held.csv", "choose them with --inputs");
    folder.refuses("predict plain.emuq held.csv --inputs a", "the model has 2 inputs");
    let checked = folder.ok("validate plain.emuq held.csv --inputs a,b --outputs flow --csv");
    assert!(checked.column("explained")[0] > 0.999);
}

#[test]
fn options_choose_the_columns_and_flag_extrapolation() {
    let folder = Folder::fitted();
    folder.write("far.csv", "a,b\n0.5,0.5\n1.5,0.5\n");
    let found =
        folder.ok("predict model.emuq far.csv --outputs head --quantiles 0.1,0.9 --outside");
    assert_eq!(found.header(), "head_mean,head_sd,head_q0.1,head_q0.9,outside");
    assert_eq!(found.says("1 of 2 points are well outside").column("outside"), [0.0, 1.0]);
    assert_close(&found.column("head_mean")[..1], &[1.5], 1e-3);
    folder.refuses("predict model.emuq far.csv --inputs b,a", "this one's inputs are a, b");
    folder.refuses("predict model.emuq far.csv --quantiles 95", "between 0 and 1");
}

#[test]
fn many_points_keep_their_order_on_any_number_of_threads() {
    let folder = Folder::fitted();
    folder.write("many.csv", table(0..300_000));
    let [one, four] =
        [1, 4].map(|jobs| folder.ok(&format!("predict model.emuq many.csv -j {jobs}")));
    assert!(one.out == four.out);
    let means = one.column("head_mean");
    assert_eq!(means.len(), 300_000);
    assert!(means.iter().zip(points(0..300_000)).all(|(y, x)| (y - simulate(x)[1]).abs() < 0.01));
}

fn exported_means<T: emuq::Real>(source: &str) -> Vec<f64> {
    let words =
        source.split_whitespace().filter_map(|word| word.strip_prefix("0x")?.strip_suffix(','));
    let block: Vec<_> = words.map(|word| u64::from_str_radix(word, 16).unwrap()).collect();
    let gp = Gp::<T>::view(&block).unwrap();
    let (x, mut mean) = (Vec::from_iter(points(24..64).flatten().map(T::of)), [T::ZERO; 40]);
    let mut scratch = vec![0; gp.shape().scratch_words::<T>()];
    gp.mean(&mut Workspace::new(&mut scratch), &x, &mut mean).unwrap();
    mean.map(T::wide).into()
}

#[test]
fn exported_source_holds_an_emulator_that_predicts_the_same() {
    let folder = Folder::fitted();
    let expected = folder.ok("predict model.emuq held.csv").column("flow_mean");
    let double = folder.ok("export model.emuq --outputs flow --name flow").out;
    assert!(double.contains("static const uint64_t flow["));
    assert_close(&exported_means::<f64>(&double), &expected, 1e-7);
    let single =
        folder.ok("export model.emuq --outputs flow --precision f32 --mean-only --language rust");
    assert!(
        single.out.contains("pub static emulator: [u64;") && single.out.len() < double.len() / 2
    );
    assert_close(&exported_means::<f32>(&single.says("out by at most").out), &expected, 0.02);
    folder.refuses("export model.emuq --precision f32 --tolerance 1e-12", "f32 cannot carry");
    folder.refuses("export model.emuq --name 9lives", "name must be a letter");
}
