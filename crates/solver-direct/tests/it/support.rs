//! Worlds, and what is measured of them.

use jostle2d::dynamics::{Goal, SolverStats};
use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d::{BodyRef, WorldBuilder};

pub(crate) const GRAVITY: Real = 10.0;

/// Sleep is off, so that it hides no trembling.
fn awake(builder: WorldBuilder) -> World {
    builder.gravity([0.0, -GRAVITY]).allow_sleep(false).build().unwrap()
}

pub(crate) fn auto() -> World {
    awake(World::builder(Direct::around(Soft::default())))
}

pub(crate) fn direct() -> World {
    awake(World::builder(Direct::around(Soft::default()).taking_all()))
}

pub(crate) fn soft() -> World {
    awake(World::builder(Soft::default()))
}

pub(crate) fn spook() -> World {
    awake(World::builder(Spook::default()))
}

/// In steps a second.
pub(crate) const RATES: [Real; 4] = [30.0, 60.0, 120.0, 240.0];

pub(crate) fn at_rate(mut world: World, rate: Real) -> World {
    world.set_dt(1.0 / rate).unwrap();
    world
}

/// A number between two, as likely in each decade.
pub(crate) fn spread(random: &mut fastrand::Rng, low: Real, high: Real) -> Real {
    low * (high / low).powf(random.f32())
}

/// Shorthands for calls that are known to succeed.
pub(crate) trait Shorthands {
    fn add(&mut self, body: Body) -> BodyId;
    fn get(&self, body: BodyId) -> BodyRef<'_>;
    /// With no `a`, to the world.
    fn join(&mut self, constraint: impl Connect, a: impl Into<Option<BodyId>>, b: BodyId) -> ConstraintId;
    fn run(&mut self, steps: usize);
    fn steps_in(&self, seconds: Real) -> usize;
    /// Takes steps, and returns the most that `measure` came to after any. One that is not a number counts as most.
    fn worst(&mut self, steps: usize, measure: impl FnMut(&World) -> Real) -> Real;
    /// The islands that had links solved exactly, those that had none, and those in which some were refused.
    fn split(&self) -> [u32; 3];
}

impl Shorthands for World {
    fn add(&mut self, body: Body) -> BodyId {
        self.add_body(body).unwrap()
    }

    fn get(&self, body: BodyId) -> BodyRef<'_> {
        self.body(body).unwrap()
    }

    fn join(&mut self, constraint: impl Connect, a: impl Into<Option<BodyId>>, b: BodyId) -> ConstraintId {
        let connection = match a.into() {
            Some(a) => constraint.between(a, b),
            None => constraint.to_world(b),
        };
        self.add_constraint(connection).unwrap()
    }

    fn run(&mut self, steps: usize) {
        self.worst(steps, |_| 0.0);
    }

    fn steps_in(&self, seconds: Real) -> usize {
        (seconds / self.dt()).round() as usize
    }

    fn worst(&mut self, steps: usize, mut measure: impl FnMut(&World) -> Real) -> Real {
        (0..steps).fold(Real::NEG_INFINITY, |worst, _| {
            self.step();
            assert!(!self.events().iter().any(|event| matches!(event, Event::SetAside(_))), "a motion was not finite");
            let found = measure(self);
            if found.is_nan() { Real::INFINITY } else { worst.max(found) }
        })
    }

    fn split(&self) -> [u32; 3] {
        let SolverStats { direct_islands, iterative_islands, refused_islands, .. } = self.stats().solver;
        [direct_islands, iterative_islands, refused_islands]
    }
}

/// The sum of the errors of all rigid equations on lengths, in metres.
pub(crate) fn joint_error(world: &World) -> Real {
    let mut sum = 0.0;
    for constraint in world.constraints() {
        let rigid = constraint.equations().filter(|equation| equation.enabled && equation.softness.is_rigid());
        for equation in rigid.filter(|equation| equation.name != "angle") {
            let value = constraint.equation_value(equation.name).unwrap();
            sum += match equation.goal {
                Goal::Hold(target) => (value - target).abs(),
                Goal::Range(lower, upper) => (value - value.clamp(lower, upper)).abs(),
                _ => 0.0,
            };
        }
    }
    sum
}

/// The energy, as the height in metres to which it would lift everything.
///
/// A velocity is that of the last sub-step, so it goes with the height at the middle of that.
pub(crate) fn head(world: &World) -> Real {
    let lag = 0.5 * world.dt() / world.stats().solver.substeps.max(1) as Real;
    let height = |body: BodyRef<'_>| body.center_of_mass().y - lag * body.velocity().y;
    let energy = |body: BodyRef<'_>| body.kinetic_energy() + body.mass() * GRAVITY * height(body);
    world.bodies().map(energy).sum::<Real>() / world.bodies().map(|body| body.mass() * GRAVITY).sum::<Real>()
}

pub(crate) fn top_speed(world: &World) -> Real {
    world.bodies().map(|body| body.velocity().norm()).fold(0.0, Real::max)
}

/// The worst joint error and the worst gain of [`head`] over some steps.
pub(crate) fn error_and_gain(world: &mut World, steps: usize) -> (Real, Real) {
    let (start, mut gain) = (head(world), Real::NEG_INFINITY);
    let error = world.worst(steps, |world| {
        gain = gain.max(head(world) - start);
        joint_error(world)
    });
    (error, gain)
}

#[track_caller]
pub(crate) fn assert_below(what: &str, found: Real, limit: Real) {
    println!("{what}: {found} (limit {limit})");
    assert!(found <= limit, "{what} is {found}, over {limit}");
}

#[track_caller]
pub(crate) fn assert_near(what: &str, found: Real, expected: Real, tolerance: Real) {
    assert_below(&format!("error in {what} of {expected}"), (found - expected).abs(), tolerance);
}
