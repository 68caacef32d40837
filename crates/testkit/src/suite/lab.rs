//! What the cases are built from, and how they measure.

use jostle2d_base::{BodyId, Result, require};
use jostle2d_dynamics::Solver;
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, BodyRef, Shape, World, WorldBuilder};

/// In m/s².
pub(super) const G: Real = 9.82;

/// In seconds.
pub(super) const DT: Real = 1.0 / 60.0;

/// The solver under test.
pub(super) struct Rig {
    builder: WorldBuilder,
    /// Replaces a world's solver with one that was loaded from its bytes.
    pub(super) reload: fn(&mut World) -> Result<()>,
    /// Replaces a world's solver with its clone, which is then told to forget what it knew.
    pub(super) restart: fn(&mut World),
}

impl Rig {
    pub(super) fn new<S: Solver>(solver: S) -> Self {
        // Sleep is off, so that it cannot hide creep or jitter.
        let builder = World::builder(solver).gravity([0.0, -G]).dt(DT).allow_sleep(false);
        Self { builder, reload: reload::<S>, restart: |world| world.set_solver(solver_of::<S>(world).clone()) }
    }

    pub(super) fn builder(&self) -> WorldBuilder {
        self.builder.clone()
    }

    pub(super) fn earth(&self) -> Result<World> {
        self.builder().build()
    }

    pub(super) fn space(&self) -> Result<World> {
        self.builder().gravity([0.0; 2]).build()
    }

    /// A world with a floor at y = 0.
    pub(super) fn ground(&self, friction: Real) -> Result<World> {
        let mut world = self.earth()?;
        world.add_body(floor(friction)).map(|_| world)
    }
}

fn solver_of<S: Solver>(world: &World) -> &S {
    world.solver().expect("the rig's worlds have the rig's solver")
}

fn reload<S: Solver>(world: &mut World) -> Result<()> {
    let (mut saved, mut saved_again) = (Vec::new(), Vec::new());
    solver_of::<S>(world).save(&mut saved);
    let mut unread = &saved[..];
    let loaded = S::load(&mut unread)?;
    loaded.save(&mut saved_again);
    require(unread.is_empty() && saved == saved_again, "a solver", "must load all that it saves")?;
    world.set_solver(loaded);
    Ok(())
}

pub(super) fn floor(friction: Real) -> Body {
    Body::fixed().shape(Shape::rectangle(200.0, 2.0).position([0.0, -1.0]).friction(friction))
}

/// One metre across, so its inertia is an eighth of its mass.
pub(super) fn disc(x: Real, y: Real, mass: Real) -> Body {
    Body::dynamic().position([x, y]).mass(mass).shape(Shape::circle(0.5))
}

/// One metre square, and of 1 kg.
pub(super) fn cube(x: Real, y: Real) -> Body {
    Body::dynamic().position([x, y]).shape(Shape::rectangle(1.0, 1.0).friction(0.6))
}

pub(super) trait Lab {
    /// Takes some steps.
    fn run(&mut self, steps: u32) -> &Self;

    fn get(&self, body: BodyId) -> BodyRef<'_>;

    /// Takes some steps, and reads a number off a body after each.
    fn track(&mut self, steps: u32, body: BodyId, read: impl Fn(BodyRef<'_>) -> Real) -> Vec<Real> {
        (0..steps).map(|_| read(self.run(1).get(body))).collect()
    }

    fn distance(&self, body: BodyId, point: impl Into<Vector>) -> Real {
        (self.get(body).position() - point.into()).norm()
    }
}

impl Lab for World {
    fn run(&mut self, steps: u32) -> &Self {
        (0..steps).for_each(|_| self.step());
        self
    }

    fn get(&self, body: BodyId) -> BodyRef<'_> {
        self.body(body).expect("no case reads a body that it has removed")
    }
}

pub(super) fn percent_off(found: Real, truth: Real) -> Real {
    100.0 * (found / truth - 1.0).abs()
}

/// The largest in size. A NaN wins, where `max` would drop it.
pub(super) fn worst(errors: impl IntoIterator<Item = Real>) -> Real {
    errors.into_iter().map(Real::abs).max_by(Real::total_cmp).unwrap_or(Real::NAN)
}

/// How many of these do not hold.
pub(super) fn wrong(claims: impl IntoIterator<Item = bool>) -> Real {
    claims.into_iter().filter(|holds| !holds).count() as Real
}

/// The mean time between upward crossings of zero, from one sample a step. NaN if there are not two.
pub(super) fn period(samples: &[Real]) -> Real {
    let rising = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let steps: Vec<_> = rising.map(|(step, pair)| step as Real + pair[0] / (pair[0] - pair[1])).collect();
    match steps[..] {
        [first, .., last] => DT * (last - first) / (steps.len() - 1) as Real,
        _ => Real::NAN,
    }
}
