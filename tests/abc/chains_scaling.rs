//! The scales that ABC chains learn for their summaries.

use crate::chains::{each, normal, run};
use emuq::abc::chain::{Options, Shape};
use emuq::dist::Dist;

#[test]
fn an_automatic_tolerance_heeds_every_summary_whatever_its_units() {
    let shape = Shape { draws: 100, ..Shape::new(2, 2) };
    for unit in [1e-3, 1e12] {
        let (priors, observed) = ([Dist::uniform(-10.0, 10.0).unwrap(); 2], [3.0, 3.0 * unit]);
        let fit = run((shape, &Options::default()), &priors, &observed, &mut |request, _| {
            each(request, |x, out, stream| {
                out[0] = x[0] + 0.5 * normal(stream);
                out[1] = unit * (x[1] + 0.5 * normal(stream));
            });
        })
        .unwrap();
        for parameter in 0..2 {
            // The exact sd is 0.5, which a tolerance widens a little. The prior's is 5.8.
            let squares = fit.draws.chunks(2).map(|x| (x[parameter] - 3.0).powi(2));
            let spread = (squares.sum::<f64>() / fit.report.draws as f64).sqrt();
            assert!((0.45..0.6).contains(&spread), "{spread}: {}", fit.report);
        }
        assert!(fit.report.to_string().contains("The tolerance is"));
    }
}
