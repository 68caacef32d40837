//! Many bodies and constraints as one.

use std::collections::BTreeSet;

use jostle2d_base::{BodyId, ConstraintId, Result, finite, finite_vector, positive};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Aabb, Real, Rotation, Vector};
use jostle2d_world::{BodyRef, Copies, Prefab, World};

/// A list of bodies and constraints that are moved, turned, scaled and removed as one. It may hold other groups.
///
/// It only names its members. Those that have been removed from the world are passed over. Constraints between two
/// members always go along. One between a member and the world does so only if it is in the group.
///
/// ```
/// # use jostle2d_gameplay::{Group, assemblies::Ragdoll};
/// # use jostle2d_world::World;
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// let mut couple = Group::new();
/// couple.add_group(Ragdoll::new([0.0, 0.0], 1.8).add_to(&mut world)?);
/// couple.add_group(Ragdoll::new([2.0, 0.0], 1.6).add_to(&mut world)?);
/// couple.scale(&mut world, 2.0, [1.0, 0.0])?;
/// couple.translate(&mut world, [0.0, 5.0])?;
/// couple.remove(&mut world);
/// assert_eq!(world.body_count(), 0);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Group {
    bodies: Vec<BodyId>,
    constraints: Vec<ConstraintId>,
    groups: Vec<Group>,
}

impl From<Copies> for Group {
    fn from(copies: Copies) -> Self {
        Self { bodies: copies.bodies, constraints: copies.constraints, groups: Vec::new() }
    }
}

impl Group {
    /// A group with no members.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a body a member.
    pub fn add_body(&mut self, body: BodyId) {
        self.bodies.push(body);
    }

    /// Makes a constraint a member.
    pub fn add_constraint(&mut self, constraint: ConstraintId) {
        self.constraints.push(constraint);
    }

    /// Nests a group, whose members become this one's too.
    pub fn add_group(&mut self, group: Self) {
        self.bodies.extend(&group.bodies);
        self.constraints.extend(&group.constraints);
        self.groups.push(group);
    }

    /// The bodies, with those of nested groups, in the order in which they were added.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// The constraints, in the same way.
    pub fn constraints(&self) -> &[ConstraintId] {
        &self.constraints
    }

    /// The groups that are nested directly in this one.
    pub fn groups(&self) -> &[Self] {
        &self.groups
    }

    /// The least box that holds the shapes of the bodies. With none it is [`Aabb::EMPTY`].
    pub fn aabb(&self, world: &World) -> Aabb {
        self.bodies.iter().filter_map(|&id| world.body(id)).fold(Aabb::EMPTY, |all, body| all.union(&body.aabb()))
    }

    /// Teleports the group by an offset.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or a member would end up out of range.
    pub fn translate(&self, world: &mut World, offset: impl Into<Vector>) -> Result<()> {
        self.transform(world, Similarity { offset: finite_vector("offset", offset)?, ..Similarity::IDENTITY })
    }

    /// Turns the group, with its velocities, counter-clockwise about a point.
    ///
    /// # Errors
    ///
    /// As [`Group::translate`].
    pub fn rotate(&self, world: &mut World, angle: Real, pivot: impl Into<Vector>) -> Result<()> {
        let (angle, pivot) = (finite("angle", angle)?, finite_vector("pivot", pivot)?);
        self.transform(world, Similarity { angle, pivot, ..Similarity::IDENTITY })
    }

    /// Resizes the group about a point: its shapes, and the anchors, lengths and limits of its constraints. Masses
    /// follow the densities. Velocities, stiffnesses and forces stay. A kind of constraint of your own follows
    /// by its [`transform`](jostle2d_constraints::Constraint::transform).
    ///
    /// # Errors
    ///
    /// If the factor is not above zero, or a size, a place or a mass would leave its range.
    pub fn scale(&self, world: &mut World, factor: Real, pivot: impl Into<Vector>) -> Result<()> {
        let (factor, pivot) = (positive("factor", factor)?, finite_vector("pivot", pivot)?);
        // Only the world can tell whether it takes every new size and mass, and scaling back would round.
        let mut scaled = world.clone();
        self.transform(&mut scaled, Similarity { factor, pivot, ..Similarity::IDENTITY })?;
        *world = scaled;
        Ok(())
    }

    /// A [prefab](World::prefab) of its bodies, to place by a point that is now at `origin`. What
    /// [`World::add_prefab`] returns converts into a group again.
    ///
    /// # Errors
    ///
    /// If the origin is not finite.
    pub fn prefab(&self, world: &World, origin: impl Into<Vector>) -> Result<Prefab> {
        let mut seen = BTreeSet::new();
        let bodies: Vec<_> =
            self.bodies.iter().copied().filter(|&id| world.body(id).is_some() && seen.insert(id)).collect();
        world.prefab(&bodies, origin)
    }

    /// Removes the bodies and the constraints from the world.
    pub fn remove(&self, world: &mut World) {
        for &constraint in &self.constraints {
            world.remove_constraint(constraint);
        }
        for &body in &self.bodies {
            world.remove_body(body);
        }
    }

    fn transform(&self, world: &mut World, change: Similarity) -> Result<()> {
        // A member may have been added twice, or be in two nested groups.
        let members = sorted(self.bodies.iter().copied().filter(|&id| world.body(id).is_some()));
        let listed = sorted(self.constraints.iter().copied());
        let bodies = || members.iter().filter_map(|&id| world.body(id));

        let place = |body: BodyRef<'_>| {
            let position = finite_vector("position", change.point(body.position()))?;
            let angle = finite("angle", body.angle() + change.angle)?;
            Ok((body.id(), position, angle, Rotation::new(change.angle) * body.velocity()))
        };
        let places = bodies().map(place).collect::<Result<Vec<_>>>()?;
        let own_joints = bodies().flat_map(|body| body.constraints().filter(move |joint| joint.body_b() == body.id()));
        let inner_joints = own_joints.filter(|joint| match joint.body_a() {
            Some(body_a) => members.binary_search(&body_a).is_ok(),
            None => listed.binary_search(&joint.id()).is_ok(),
        });
        let joints: Vec<ConstraintId> = inner_joints.map(|joint| joint.id()).collect();
        world.transform_constraints(&joints, change)?;

        for (id, position, angle, velocity) in places {
            let mut body = world.body_mut(id)?;
            if change.factor != 1.0 {
                body.scale([change.factor; 2])?;
            }
            body.set_position_and_angle(position, angle)?;
            body.set_velocity(velocity)?;
        }
        Ok(())
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
