//! The suite that any solver must pass.
//!
//! Each case builds a small world whose answer is known from mechanics, and measures how far off the solver is. The
//! limits suit a plain first-order solver at 60 steps a second. Tall stacks and long chains are left to each solver's
//! own tests.
//!
//! ```
//! fn test(solver: impl jostle2d_dynamics::Solver) {
//!     jostle2d_testkit::suite::run(solver).assert_passed();
//! }
//! ```

mod contacts;
mod joints;
mod lab;
mod loads;
mod motion;
mod springs;
mod state;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jostle2d_base::Result;
use jostle2d_dynamics::Solver;
use jostle2d_math::Real;

use self::lab::Rig;

/// The name, the most that the figure may be, its unit, and how it is found.
type Case = (&'static str, Real, &'static str, fn(&Rig) -> Result<Real>);

const CASES: &[&[Case]] = &[motion::CASES, contacts::CASES, joints::CASES, springs::CASES, loads::CASES, state::CASES];

/// Runs every case, each on a clone of `solver`. A case in which the solver panics has failed, and the rest go on.
pub fn run(solver: impl Solver) -> Report {
    let (name, rig) = (solver.name(), Rig::new(solver));
    let outcomes = CASES.iter().copied().flatten().map(|&(case, limit, unit, measure)| {
        let figure = match catch_unwind(AssertUnwindSafe(|| measure(&rig))) {
            Ok(figure) => figure.map_err(|error| error.to_string()),
            Err(_) => Err("panicked".to_owned()),
        };
        Outcome { case, limit, unit, figure }
    });
    Report { solver: name, outcomes: outcomes.collect() }
}

/// How a solver did. It prints as a table of every case.
#[derive(Clone, Debug)]
#[must_use = "a report fails no test until `assert_passed` is called"]
pub struct Report {
    solver: &'static str,
    outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug)]
struct Outcome {
    case: &'static str,
    limit: Real,
    unit: &'static str,
    figure: std::result::Result<Real, String>,
}

impl Report {
    /// The names of the cases that failed.
    pub fn failures(&self) -> impl Iterator<Item = &str> {
        self.failed().map(|outcome| outcome.case)
    }

    /// For a test.
    ///
    /// # Panics
    ///
    /// If any case failed. The message lists each with its figure and its limit.
    #[track_caller]
    pub fn assert_passed(&self) {
        let lines: Vec<_> = self.failed().map(Outcome::to_string).collect();
        assert!(lines.is_empty(), "{}\n{}", self.headline(), lines.join("\n"));
    }

    fn failed(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| !outcome.is_passed())
    }

    fn headline(&self) -> String {
        let count = self.outcomes.len();
        format!("the solver {:?} passes {} of {count} cases", self.solver, count - self.failed().count())
    }
}

impl Outcome {
    fn is_passed(&self) -> bool {
        self.figure.as_ref().is_ok_and(|&figure| figure <= self.limit)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outcomes.iter().try_for_each(|outcome| writeln!(f, "{outcome}"))?;
        f.write_str(&self.headline())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<6} {:<44}", if self.is_passed() { "ok" } else { "FAILED" }, self.case)?;
        match &self.figure {
            Ok(figure) => write!(f, "{figure:>11.5} {}, at most {}", self.unit, self.limit),
            Err(cause) => f.write_str(cause),
        }
    }
}
