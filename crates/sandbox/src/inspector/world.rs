//! The fields of the world.

use std::ops::RangeInclusive;

use jostle2d::{Real, Vector};

use super::Sheet;
use crate::{Outcome, Session, SolverChoice, SolverKind};

const SOLVERS: &[&str] = &["auto", "soft", "direct", "spook"];

/// In hertz. Outside this range a world falls apart, or the window cannot keep up.
const RATES: RangeInclusive<Real> = 10.0..=1000.0;

fn count(number: Real) -> Outcome<u32> {
    if number.fract() == 0.0 && number >= 1.0 {
        Ok(number as u32)
    } else {
        Err("it must be a whole number, from 1".into())
    }
}

pub(super) fn list(sheet: &mut Sheet, session: &Session) {
    let (world, solver) = (session.world(), session.stage().solver());
    sheet.text("Name", session.caption().0.to_owned(), Session::rename);
    let chosen = SOLVERS.iter().position(|&name| name == solver.kind.name()).unwrap_or_default();
    sheet.choice("Solver", chosen, SOLVERS, move |session, index| {
        session.set_solver(SolverChoice { kind: SolverKind::named(SOLVERS[index]).unwrap_or(solver.kind), ..solver })
    });
    if solver.kind == SolverKind::Spook {
        sheet.number("Iterations", solver.iterations as Real, move |session, number| {
            session.set_solver(SolverChoice { iterations: count(number)?, ..solver })
        });
        sheet.number("Tolerance", solver.tolerance, move |session, tolerance| {
            session.set_solver(SolverChoice { tolerance, ..solver })
        });
        sheet.switch("Islands apart", solver.splits_islands, move |session, splits_islands| {
            session.set_solver(SolverChoice { splits_islands, ..solver })
        });
    } else {
        sheet.number("Sub-steps", solver.substeps as Real, move |session, number| {
            session.set_solver(SolverChoice { substeps: count(number)?, ..solver })
        });
    }
    sheet.number("Step rate, Hz", world.dt().recip(), |session, rate| {
        if RATES.contains(&rate) {
            session.set_step_rate(rate)
        } else {
            Err(format!("it must be from {} to {}", RATES.start(), RATES.end()).into())
        }
    });
    let gravity = world.gravity();
    sheet.number("Gravity x", gravity.x, move |session, x| session.set_gravity(Vector::new(x, gravity.y)));
    sheet.number("Gravity y", gravity.y, move |session, y| session.set_gravity(Vector::new(gravity.x, y)));
    sheet.switch("Allow sleep", world.allows_sleep(), Session::set_allow_sleep);
}
