//! Copies of bodies with their joints, which belong to no world.

use std::sync::Arc;

use jostle2d_base::{BodyId, ConstraintId, FlatMap, Key, Result, finite, finite_vector, require};
use jostle2d_constraints::{Similarity, Target};
use jostle2d_math::{Position, Real, Rotation, Vector};

use crate::body::GROUND;
use crate::constraint::ConstraintRecord;
use crate::erased::AnyController;
use crate::{Body, BodyRef, Cable, Shape, World};

/// Some bodies as they stood, with their shapes, constraints and controllers, to add to any world any number of times.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().build()?;
/// let flipper = world.add_body(Body::dynamic().position([1.0, 0.0]).shape(Shape::capsule(2.0, 0.2)))?;
/// world.add_constraint(Revolute::at([0.0, 0.0]).limits(-0.5, 0.0).to_world(flipper))?;
///
/// let twin = world.prefab(&[flipper], [0.0, 0.0])?.mirrored()?;
/// let copies = world.add_prefab(&twin, [5.0, 0.0], 0.0)?;
/// assert_eq!(world.body(copies.bodies[0]).unwrap().position().x, 4.0);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prefab {
    origin: Vector,
    bodies: Vec<(Body, Option<Box<dyn AnyController>>)>,
    /// With the indices of bodies A and B. The world has none.
    joints: Vec<(ConstraintRecord, [Option<usize>; 2])>,
    without_collision: Vec<[usize; 2]>,
}

/// What [`World::add_prefab`] has added.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Copies {
    /// In the order in which the prefab was given their originals.
    pub bodies: Vec<BodyId>,
    /// In the order of their originals among [`World::constraints`].
    pub constraints: Vec<ConstraintId>,
}

impl Prefab {
    /// Its image in an upright mirror through its origin: shapes, velocities, limits, motors and conveyors.
    ///
    /// # Errors
    ///
    /// If it has a constraint of your own kind that does not say how to [mirror](jostle2d_constraints::Constraint::mirror) it.
    pub fn mirrored(&self) -> Result<Self> {
        let flipped = |vector: Vector| Vector::new(-vector.x, vector.y);
        let mut twin = Self { origin: flipped(self.origin), ..self.clone() };
        for (body, controller) in &mut twin.bodies {
            body.position = Position::from(flipped(body.position.rounded())) + flipped(body.position.remainder());
            (body.angle, body.velocity, body.angular_velocity) =
                (-body.angle, flipped(body.velocity), -body.angular_velocity);
            body.stated.center = body.stated.center.map(flipped);
            body.shapes = body.shapes.drain(..).map(Shape::mirrored).collect::<Result<_>>()?;
            *controller = controller.as_ref().map(|controller| controller.mirrored());
        }
        for (record, _) in &mut twin.joints {
            (record.constraint, record.zero_angle) = (record.constraint.mirrored()?, -record.zero_angle);
        }
        Ok(twin)
    }
}

impl World {
    /// A prefab of these bodies. `origin` is the point of this world by which it is placed.
    ///
    /// It has the constraints among them, and those that join them to the world, but for a [`Target`]: that is a hand
    /// that holds one. Constraints to other bodies are left out.
    ///
    /// # Errors
    ///
    /// If an id is stale or repeated, or the origin is not finite.
    pub fn prefab(&self, bodies: &[BodyId], origin: impl Into<Vector>) -> Result<Prefab> {
        let mut slots =
            (0..).zip(bodies).map(|(index, &id)| Ok((self.bodies.find(id)?, index))).collect::<Result<Vec<_>>>()?;
        slots.sort_unstable();
        let mut indices = FlatMap::<u32, usize>::default();
        let are_different = slots.iter().all(|&(slot, index)| indices.insert(slot, index).is_none());
        require(are_different, "the bodies of a prefab", "must all be different")?;

        let mut own: Vec<u32> = bodies.iter().flat_map(|body| &self.bodies.joints[body.slot()]).copied().collect();
        own.sort_unstable();
        own.dedup();
        let joints = self.shown_constraints(own.into_iter()).filter_map(|joint| {
            let (slot, is_hand) = (joint.id().slot(), joint.get::<Target>().is_some());
            let (mut record, ends) =
                (self.constraints.records[slot].clone(), self.constraints.joints[slot as usize].bodies());
            if let Some((cable, path)) = joint.get::<Cable>().zip(joint.cable_path(1.0)) {
                record.constraint = Arc::new(cable.clone().via(path[1..path.len() - 1].iter().copied()));
            }
            let is_inner = ends.iter().all(|&end| if end == GROUND { !is_hand } else { indices.get(end).is_some() });
            is_inner.then(|| (record, ends.map(|end| indices.get(end))))
        });
        let describe = |slot: u32| {
            (
                BodyRef::new(self, slot).to_body().asleep(false),
                self.controllers.any_of_body(slot).map(AnyController::boxed),
            )
        };
        let index_of = |body: BodyId| indices.get(body.slot());
        Ok(Prefab {
            origin: finite_vector("origin", origin)?,
            bodies: bodies.iter().map(|body| describe(body.slot())).collect(),
            joints: joints.collect(),
            without_collision: self
                .pairs_without_collision()
                .filter_map(|[a, b]| Some([index_of(a)?, index_of(b)?]))
                .collect(),
        })
    }

    /// Adds a prefab, with its origin at a position and turned by an angle.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or a part would end up out of range. Then nothing is added.
    pub fn add_prefab(&mut self, prefab: &Prefab, position: impl Into<Vector>, angle: Real) -> Result<Copies> {
        let offset = finite_vector("position", position)? - prefab.origin;
        let change = Similarity { pivot: prefab.origin, angle: finite("angle", angle)?, offset, factor: 1.0 };
        let mut copies = Copies::default();
        self.add_copies(prefab, change, &mut copies)
            .inspect_err(|_| copies.bodies.iter().for_each(|&body| _ = self.remove_body(body)))?;
        Ok(copies)
    }

    fn add_copies(&mut self, prefab: &Prefab, change: Similarity, copies: &mut Copies) -> Result<()> {
        for (body, controller) in &prefab.bodies {
            let (position, angle) = (change.position(body.position), body.angle + f64::from(change.angle));
            let controller = controller.as_ref().map(|controller| controller.transformed(&change)).transpose()?;
            let id = self.add_body(Body {
                position,
                angle,
                velocity: Rotation::new(change.angle) * body.velocity,
                ..body.clone()
            })?;
            copies.bodies.push(id);
            controller.map(|controller| self.insert_controller(Some(id), controller));
        }
        for (record, ends) in &prefab.joints {
            let bodies = ends.map(|end| end.map_or(GROUND, |index| copies.bodies[index].slot()));
            let record = self.transformed_record(record, bodies, change)?;
            copies.constraints.push(self.insert_constraint(record, bodies)?);
        }
        prefab
            .without_collision
            .iter()
            .try_for_each(|&[a, b]| self.set_collision_between(copies.bodies[a], copies.bodies[b], false))
    }
}
