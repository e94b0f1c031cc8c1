//! Each form of a table gives the clean file's numbers, or a message that says where it cannot.

use crate::support::{Folder, Outcome};
use emuq::rng::Stream;

const ECHO: &str = "predict model.emuq points.txt --with-inputs --mean-only";

fn inputs(echo: &Outcome) -> Vec<[f64; 2]> {
    echo.column("a").into_iter().zip(echo.column("b")).map(Into::into).collect()
}

#[track_caller]
fn assert_reads(folder: &Folder, text: impl AsRef<[u8]>, options: &str, expected: &[[f64; 2]]) {
    let (text, echo) =
        (text.as_ref(), folder.write("points.txt", &text).run(&format!("{ECHO} {options}")));
    assert_eq!(echo.code, 0, "{:?}: {}", String::from_utf8_lossy(text), echo.err);
    assert_eq!(inputs(&echo), expected, "{:?}", String::from_utf8_lossy(text));
}

#[test]
fn every_usual_layout_gives_the_clean_numbers() {
    let (folder, expected) = (Folder::fitted(), [[0.5, -1.25], [2.0, 1500.5]]);
    for text in [
        "a,b\n0.5,-1.25\n2,1500.5\n",
        "b,a\n-1.25,0.5\n1500.5,2",
        "\u{feff}a,b\r\n0.5,-1.25\r\n2,1500.5\r\n\r\n\x1a",
        "a,b\r0.5,-1.25\r2,1500.5\r",
        " A , B \n 0.5 , -1.25\n\n   \n,\n2, 1500.5\n,,\n",
        "\"a\", \"b\"\n\"0.5\", \"-1.25\"\n\"2\",\"1,500.5\"\n",
        "a,b,\n0.5,-1.25,\n2,1500.5,\n",
        "a,b\n0.5,-1.25,\n2,1500.5,\n",
        "a,b,\n0.5,-1.25\n2,1500.5\n",
        "a,b,note\n0.5,-1.25,\"two\nlines, 3\"\n2,1500.5\n",
        "a,b\n\"0,5\",\"-1,25\"\n2,\"1500,5\"\n",
        "a;b\n0,5;-1,25\n2;1500,5\n",
        "sep=;\na;b\n0,5;\u{2212}1,25\n2;1.500,5\n",
        "a;b\n5,0E-01;-1,25\n2;1\u{a0}500,5\n",
        "a;b\n0.5;-1.25\n2;1'500.5\n",
        "site\ta\tb\nwell 12\t0,5\t-1,25\n\t2\t1500,5\n",
        "a\t\tb\n0.5\t\t-1.25\n2.0000000\t1500.5\n",
        "    a       b\n  0.5   -1.25\n    2  1500.5\n",
        "a b\n0,5 -1,25\n2 1500,5\n",
        "depth (m)    a       b\n      7.5  0.5   -1.25\n      8.5    2  1500.5\n",
        "| a | b |\n|---|---|\n| 0.5 | -1.25 |\n| 2 | 1500.5 |\n",
        "Points for a study, 2024; second try\n\na,b\n0.5,-1.25\n2,1500.5\n",
        "seed,42\nruns,2\nlevel,0.95\na,b\n0.5,-1.25\n2,1500.5\n",
        "Values of a and b for 2 runs\n a b\n ------ ------\n 0.5 -1.25\n 2 1500.5\n STOP\n",
        "Exported 20240115 123045 by job 88123456\na,b\n0.5,-1.25\n2,1500.5\n",
        " At 75 K with 70 cells, 21 steps and 8 3 5 layers\n a b\n 0.5 -1.25\n 2 1500.5\n",
        " Run 7 of 12\n 0.5 -1.25\n 2 1500.5\n",
        "     c     a     b\n   1.00.5000-1.250\n   1.02.00001500.5\n",
        "\"s\" \"a\" \"b\"\n\"3\\\" pipe\" 0.5 -1.25\n\"\" 2 1500.5\n",
        "first,second\na,b\nmm,kg\n0.5,-1.25\na,b\n2,1500.5\n",
        "# made by hand\n# a b\n0.5 -1.25\n# 9 9\n2 1500.5\n",
        "#a,b\n0.5,-1.25\n2,1500.5\n",
        "run,a,b\n1,0.5,-1.25\n2,2,1500.5\nTotal,2.5,1499.25\n",
        "\"\",\"a\",\"b\"\n\"1\",0.5,-1.25\n\"2\",2,1500.5\n",
        "\"a\" \"b\"\n\"1\" 0.5 -1.25\n\"2\" 2 1500.5\n",
        "\"a\" \"b\"\n\"low one\" 0.5 -1.25\n\"high one\" 2 1500.5\n",
        "a\tb\n7\t0.5\t-1.25\n3\t2\t1500.5\n",
        "a,b,1990,2000,2010\n0.5,-1.25,1,2,3\n2,1500.5,4,5,6\n",
        "0.5,-1.25\n2,1500.5\n",
        " a b\n 5.0D-01 -1.25d+00\n +2. 0.15005Q+04\n",
        " a b\n 5.000E-01-1.250E+00\n 2.000E+00 1.5005E+03\n",
        "     a     b     c\n  0.50 -1.25******\n  2.001500.5  1.00\n",
    ] {
        assert_reads(&folder, text, "", &expected);
    }
    let wide = "\u{feff}a\tb\r\n0.5\t-1.25\r\n2\t1500.5\r\n".encode_utf16();
    assert_reads(&folder, Vec::from_iter(wide.flat_map(u16::to_le_bytes)), "", &expected);
    assert_reads(&folder, b"Caf\xe9\na,b\n0.5,-1.25\n2,1500.5\n", "", &expected);
}

#[test]
fn fortran_may_drop_the_letter_of_a_long_exponent() {
    let text = " a b\n 1.0-100 -0.25+101\n";
    assert_reads(&Folder::fitted(), text, "", &[[1e-100, -0.25e101]]);
}

#[test]
fn a_mark_before_three_digits_is_read_only_on_evidence() {
    let folder = Folder::fitted();
    assert_reads(&folder, "a;b\n1,234;0,5\n", "", &[[1.234, 0.5]]);
    assert_reads(&folder, "a,b\n1.234,2.345\n", "", &[[1.234, 2.345]]);
    assert_reads(&folder, "a,b\n\"1,234\",1\n\"2,000.5\",2\n", "", &[[1234.0, 1.0], [2000.5, 2.0]]);
    assert_reads(&folder, "a;b\n1.234;1\n1.000.000;2\n", "", &[[1234.0, 1.0], [1e6, 2.0]]);
    for (text, with_point, with_comma) in [
        ("a;b\n1,234;5\n", 1234.0, 1.234),
        ("a;b\n1.234;5\n", 1.234, 1234.0),
        ("a,b\n\"1,234\",5\n", 1234.0, 1.234),
        ("a,b,c\n\"1,234\",5,0.5\n", 1234.0, 1.234),
        ("a\tb\tc\n1.234\t5\t0,5\n", 1.234, 1234.0),
    ] {
        folder.write("points.txt", text).refuses(ECHO, "line 2, column 1 (a)");
        assert_reads(&folder, text, "--decimal point", &[[with_point, 5.0]]);
        assert_reads(&folder, text, "--decimal comma", &[[with_comma, 5.0]]);
    }
    folder.write("points.txt", "a;b\n0.5;1\n1,234;5\n").refuses(ECHO, "line 3, column 1 (a)");
}

#[test]
fn a_fault_is_refused_with_its_place() {
    let folder = Folder::fitted();
    for (text, cause) in [
        ("Title\r\n\r\na,b\r\n1,2\r\n\r\n3,x4\r\n", "line 6, column 2 (b): \"x4\""),
        ("a,b\r1,2\r3,\r", "line 3, column 2 (b): \"\""),
        ("a,b\n1,2\nNA,NA\n", "line 3, column 1 (a): \"NA\""),
        ("a,b\nNA,NA\n1,2\n", "line 2, column 1 (a): \"NA\""),
        ("a,b\n1,2\n#N/A,4\n", "line 3, column 1 (a)"),
        ("a,b\n1,2\n1e999,4\n", "line 3, column 1 (a)"),
        ("a,b\n1,2\n3,45%\n", "line 3, column 2 (b)"),
        ("a b\n1.0 2.0\n***** 4.0\n", "line 3, column 1 (a): \"*****\""),
        ("a,b\n1,2\n3,4\n0,5,1,5\n", "line 4, column 3: the row has 4 cells"),
        ("a,b\n0,5,1,5\n0,7,1,2\n", "line 2, column 3: the row has 4 cells"),
        ("a,b\n0,5,1\n0,7,2\n", "the header names only 2"),
        ("a,b\n0.1,0.2,0.3\n0.4,0.5,0.6\n", "the header names only 2"),
        ("a,b,c\n1,2,3\n4,5\n", "line 3, column 3: the row has only 2 of 3"),
        ("a,b,note\n1,2,\"open\n3,4,x\n5,6,y\n", "line 2: a quotation mark"),
        ("a,c\n1,2\n", "no column is called \"b\"; there are a, c"),
        ("a,b,b\n1,2,3\n", "columns 2 and 3 are both called"),
        ("1,2,3\n", "add a header"),
        ("c a b d\n1.02.0 3.0 4.0\n1.52.5 3.5 4.5\n", "line 2, column 4: the row has only 3"),
        ("1\n2,3\n4,5\n", "line 1, column 2"),
        ("a,b\n", "no rows"),
        ("", "no rows"),
        ("PK\x03\x04", "save it as CSV"),
    ] {
        folder.write("points.txt", text).refuses(ECHO, cause);
    }
}

#[test]
fn random_mixtures_of_forms_give_back_their_numbers() {
    let (folder, mut stream) = (Folder::fitted(), Stream::new(11, 0));
    for _ in 0..200 {
        let mut pick = |choices: &[&'static str]| choices[stream.below(choices.len())];
        let (gap, end) =
            (pick(&[",", ", ", ";", "\t", " ", "    "]), pick(&["\n", "\r\n", "\n\n"]));
        let mark = if gap.starts_with(',') { "." } else { pick(&[".", ","]) };
        let title = pick(&["", "\u{feff}", "Study 7, run 2; a test\n", "# 1 2 3\n"]);
        let (letter, label) = (pick(&["", "e", "E", "D"]), pick(&["", "site", "\"\""]));
        let mut value = || (2.0 * stream.uniform::<f64>() - 1.0) * 1e3_f64.powf(stream.uniform());
        let expected: Vec<_> = (0..4).map(|_| [value(), value()]).collect();
        let spell = |x: f64| match letter {
            "" => format!("{x}").replace('.', mark),
            _ => format!("{x:e}").replace('.', mark).replace('e', letter),
        };
        let line = |first: &str, [a, b]: [String; 2]| match label {
            "" => format!("{a}{gap}{b}{end}"),
            _ => format!("{first}{gap}{a}{gap}{b}{end}"),
        };
        let rows: String = expected.iter().map(|row| line("w1", row.map(spell))).collect();
        let header = line(label, ["a", "b"].map(Into::into));
        assert_reads(&folder, format!("{title}{header}{rows}"), "", &expected);
    }
}

#[test]
fn damaged_tables_never_crash_the_reader() {
    let (folder, mut stream) = (Folder::fitted(), Stream::new(12, 0));
    let pieces: Vec<_> = ",~;~\t~ ~\n~\r~\"~#~*~-~.~1~0,5~1.234~é~e~NA~\0~|~a".split('~').collect();
    for round in 0..300 {
        let clean = ["a,b\n1.5,2\n3,4.5\n", "   a   b\n 1.5 2.0\n 3.0 4.5\n", "a\n"][round % 3];
        let mut text: Vec<_> = clean.split_inclusive(|_| true).collect();
        for _ in 0..=stream.below(6) {
            text.insert(stream.below(text.len() + 1), pieces[stream.below(pieces.len())]);
        }
        let outcome = folder.write("points.txt", text.concat()).run(ECHO);
        assert!(outcome.code < 2, "{:?}: {}", text.concat(), outcome.err);
    }
}
