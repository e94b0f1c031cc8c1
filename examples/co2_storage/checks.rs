//! The simulator with a permeability of 1, beside reference values from another implementation.

use crate::simulator::{Run, Simulator};

/// The Rayleigh number and cells a side; then the flux with no flow, the flux with convection, and
/// the largest stream function.
type Case = (f64, usize, Option<f64>, f64, f64);

const CASES: [Case; 5] = [
    (60.0, 24, Some(3.8274), 4.124, 0.0424),
    (60.0, 32, None, 4.142, 0.0430),
    (100.0, 24, Some(4.925), 6.215, 0.0368),
    (100.0, 50, Some(4.957), 6.328, 0.0375),
    (100.0, 100, Some(4.965), 6.354, 0.0377),
];

fn uniform(rayleigh: f64, cells: usize) -> (Simulator, Run) {
    let simulator = Simulator::new(cells, rayleigh);
    let run = simulator.run(&vec![0.0; cells * cells], 0.1);
    (simulator, run)
}

/// Prints the cases with up to `finest` cells a side.
pub fn print(finest: usize) {
    println!("Uniform permeability, with reference values in brackets");
    println!("   Ra  grid  no-flow S         exact   convecting S   consumed  max |Psi|");
    for (rayleigh, cells, still, flux, stream) in CASES.into_iter().filter(|case| case.1 <= finest)
    {
        let ((simulator, run), still) = (uniform(rayleigh, cells), still.map(|s| format!("({s})")));
        print!(
            "  {rayleigh:3} {cells:5}  {:.4} {:9}",
            simulator.still_flux(),
            still.unwrap_or_default()
        );
        print!("  {:.4}  {:.3} ({flux:.3})", simulator.exact_still_flux(), run.flux);
        println!(
            "  {:.3}     {:.4} ({stream:.4})",
            simulator.consumption(&run),
            run.largest_stream()
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulator::Ending;

    #[test]
    fn the_simulator_gives_the_reference_values_and_conserves_mass() {
        for &(rayleigh, cells, still, flux, stream) in &CASES[..4] {
            let (simulator, run) = uniform(rayleigh, cells);
            assert_eq!(run.ending, Ending::Settled);
            assert!(still.is_none_or(|still| (simulator.still_flux() - still).abs() < 6e-4));
            assert!((run.flux - flux).abs() < 6e-4 && (run.largest_stream() - stream).abs() < 6e-5);
            assert!((simulator.consumption(&run) - run.flux).abs() < 3e-4);
        }
    }

    #[test]
    fn convection_starts_at_the_published_rayleigh_number_of_42_5() {
        let [below, above] = [42.0, 43.0].map(|rayleigh| uniform(rayleigh, 32).1.largest_stream());
        assert!(below < 0.3 * above && above > 5e-3, "{below} and {above}");
    }

    #[test]
    fn a_run_that_blows_up_says_so() {
        assert_eq!(Simulator::new(12, 1000.0).run(&[4.0; 144], 0.5).ending, Ending::BlewUp);
    }
}
