//! What the report says. `cli/tests/browser` checks how it is drawn.

use crate::studies::MATCH;
use crate::support::{Folder, Outcome, assert_close, points};

impl Folder {
    /// The study's page, which must have this headline, and exactly these tables beside it.
    #[track_caller]
    fn page(&self, headline: &str, tables: &str) -> String {
        let page = self.text("study/report.html");
        let found = page.split_once("<h1>").unwrap().1.lines().next().unwrap();
        assert!(found.starts_with(headline), "{found}");
        let links =
            page.split("href=\"report/").skip(1).map(|rest| rest.split_once(".csv").unwrap().0);
        assert_eq!(Vec::from_iter(links).join(" "), tables);
        assert!(
            tables.split(' ').all(|name| self.path(&format!("study/report/{name}.csv")).exists())
        );
        assert!(!page.contains("NaN") && !page.contains("2147483"));
        page
    }

    fn plotted(&self, name: &str) -> Outcome {
        self.table(&format!("study/report/{name}.csv"))
    }
}

const WHOLE: &str = "best waves samples pairs targets outputs cuts checks validation";

#[test]
fn the_tables_agree_with_the_known_set_of_matches() {
    let folder = Folder::with_study("");
    folder.ok(MATCH).says("the report is study/report.html");
    let matches = folder.table("study/matches.csv").column("run");
    let page = folder.page(&format!("{} matches found", matches.len()), WHOLE);
    let mut best = folder.plotted("best").column("run");
    best.sort_by(f64::total_cmp);
    assert_eq!(best, matches);

    // The area in which a² + b is from 0.54 to 0.66.
    let (area, waves) = ((0.66f64.powf(1.5) - 0.54f64.powf(1.5)) / 1.5, folder.plotted("waves"));
    let volume = waves.column("volume")[1];
    assert_close(&[volume], &[area], 4.0 * waves.column("volume_error")[1]);
    let grid = folder.plotted("pairs");
    let [left, right, foot, top, least, depth] =
        ["x_lower", "x_upper", "y_lower", "y_upper", "least_implausibility", "depth"]
            .map(|it| grid.column(it));
    let mut total = 0.0;
    for at in 0..least.len() {
        let [low, high] = [left[at].powi(2) + foot[at], right[at].powi(2) + top[at]];
        assert!(least[at] <= 3.0 && depth[at] > 0.0 || low < 0.55 || high > 0.65);
        assert!(least[at] > 3.0 && depth[at] == 0.0 || high > 0.53 && low < 0.67);
        total += depth[at] * (right[at] - left[at]) * (top[at] - foot[at]);
    }
    assert_close(&[total], &[area], 0.15 * area);

    let (y, checked) = (folder.table("study/runs.csv").column("y"), folder.plotted("validation"));
    assert_eq!(folder.plotted("outputs").column("y"), y);
    let named = Vec::from_iter(checked.column("run").into_iter().map(|run| y[run as usize - 1]));
    assert_eq!(checked.column("observed"), named);
    folder.ok("report study -j 1 -o copy");
    assert_eq!(folder.text("copy/report.html"), page);
}

#[test]
fn the_discrepancy_that_is_advised_reconciles_a_conflict_and_old_tables_go() {
    let folder = Folder::with_study("");
    folder.edit("study.toml", "waves = 2", "waves = 2\nparticles = 300");
    folder.edit("study.toml", "0.6", "-1").ok(MATCH);
    folder.page(
        "Nothing is left",
        "conflicts closest nearest waves pairs targets outputs cuts checks validation",
    );
    // The output is at least 0, which must be within three standard deviations of -1.
    let needed = folder.plotted("conflicts").column("discrepancy");
    assert_close(&needed, &[(1.0 / 9.0 - 0.02f64.powi(2)).sqrt()], 0.01);

    let wider = format!("discrepancy = {}, sd", 1.3 * needed[0]);
    folder.write("study/report/mine.csv", "").edit("study.toml", "sd", &wider).ok(MATCH);
    folder.page("", WHOLE);
    assert!(!folder.path("study/report/conflicts.csv").exists());
    assert!(folder.path("study/report/mine.csv").exists());
}

#[test]
fn a_study_is_reported_at_any_stage() {
    // The simulator is removed by its first run and its 17th, which stops the command.
    let lines = "case $EMUQ_RUN in 1 | 17) mv ../../../model.sh ../../../away.sh ;; esac";
    let folder = Folder::with_study(lines);
    let stop = |runs: &str| {
        assert_eq!(folder.run("match study.toml -j 1").code, 1);
        std::fs::rename(folder.path("away.sh"), folder.path("model.sh")).unwrap();
        folder.ok("report study");
        assert!(folder.text("study/report.html").contains(runs));
    };
    stop("1 of the 12 runs of wave 1");
    folder.page("Not finished: 0 matches", "targets outputs");
    std::fs::remove_file(folder.path("study/state/finished/1.csv")).unwrap();
    folder.ok("report study");
    folder.page("No run has finished", "targets");
    stop("1 of the 12 runs of wave 1");
    stop("5 of the 12 runs of wave 2");
    assert_eq!(folder.plotted("outputs").texts("match")[12..], [""; 5]);
    assert_eq!(folder.plotted("waves").column("wave"), [1.0]);
    folder.refuses("report .", "not a study");
}

#[test]
fn a_study_of_failures_shows_their_causes() {
    let folder = Folder::with_study("exit $((1 + EMUQ_RUN % 6))");
    folder.refuses(MATCH, "all 12 runs failed");
    folder.ok("report study");
    let page = folder.page("Every run has failed", "waves targets checks failures");
    assert!(page.contains("exit code 6") && page.contains("skipped: too few runs"));
    let causes = Vec::from_iter((1..=12).map(|run| format!("exit code {}", 1 + run % 6)));
    assert_eq!(folder.plotted("failures").texts("status"), causes);
}

#[test]
fn a_single_input_is_plotted_alone_and_names_stay_text() {
    let folder = Folder::with_study("");
    folder.edit("study.toml", "b = { range = [0, 1] }", "");
    folder.edit("study.toml", "a = {", "'=1, \"<u>' = { variable = 'a',");
    folder.edit("study.toml", "y = {", "'@<u>&`' = { output = 'y',").ok(MATCH);
    let page = folder.page("", &WHOLE.replace("pairs", "profile"));
    assert!(!page.contains("<u>") && page.contains("@&lt;u&gt;&amp;`"));
    assert_eq!(folder.plotted("cuts").texts("output"), ["'@<u>&`"; 2]);
    let profile = folder.plotted("profile");
    for (a, kept) in profile.column("'=1, \"<u>").into_iter().zip(profile.column("nroy")) {
        let gap = (a * a + 0.5 - 0.6).abs();
        assert!(if kept == 1.0 { gap < 0.065 } else { gap > 0.055 }, "{a}");
    }
}

#[test]
fn a_large_study_plots_what_matters_most_or_what_is_asked_for() {
    let folder = Folder::with_study("");
    let names = Vec::from_iter((0..30).map(|at| format!("y{at}")));
    let row = |[a, b]: [f64; 2]| format!("{a},{b}{}\n", format!(",{}", a + b).repeat(names.len()));
    folder.write(
        "old.csv",
        format!("a,b,{}\n{}", names.join(","), String::from_iter(points(0..2000).map(row))),
    );
    // The later targets are the tighter.
    let targets = names
        .iter()
        .zip(0..)
        .map(|(name, at)| format!("{name} = {{ max = {} }}\n", 1.5 - 0.03 * f64::from(at)));
    folder.edit("study.toml", "y = { value = 0.6, sd = 0.02 }", &String::from_iter(targets));
    folder
        .edit(
            "study.toml",
            "waves = 2",
            "waves = 0\ntraining = 20\nparticles = 500\nimport = 'old.csv'",
        )
        .ok(MATCH);
    let titled = |name: &str| {
        let page = folder.text("study/report.html");
        let figure =
            page.split_once("figure-outputs").unwrap().1.split_once("</figure>").unwrap().0;
        figure.contains(&format!("\n{name}\n"))
    };
    let page = folder.page("", WHOLE);
    assert!(page.contains("24 of the 30 outputs") && page.len() < 1_500_000, "{}", page.len());
    assert!(titled("y29") && titled("y6") && !titled("y5"));
    assert_eq!(folder.plotted("outputs").column("y0").len(), 2000);
    folder.ok("report study --outputs y0..y2");
    assert!(titled("y1") && !titled("y29"));
    folder.refuses("report study --inputs c", "no input is called \"c\"");
}
