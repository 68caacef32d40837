use std::collections::BTreeSet;

use jostle2d_base::{BodyId, ConstraintId, Result, finite_vector, non_negative, setters};
use jostle2d_constraints::Target;
use jostle2d_math::{Real, Vector};
use jostle2d_world::{BodyRef, Connect, ShapeRef, World};

use crate::support::{find_body, is_dynamic, limit, nominal_gravity};

/// In weights of what is held. It lifts briskly, and is far from the hundreds that press a body through a thin wall.
const STRENGTH: Real = 50.0;

/// In metres: enough to catch a thin rope with a mouse.
const REACH: Real = 0.05;

/// Picks a dynamic body up and pulls it after the mouse, with a capped force. It needs no call on each step.
///
/// ```
/// # use jostle2d_gameplay::DragTool;
/// # use jostle2d_world::{Body, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
/// let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
/// let mut mouse = DragTool::new();
/// assert_eq!(mouse.grab(&mut world, [0.1, 0.2])?, Some(ball));
/// mouse.move_to(&mut world, [3.0, 2.0])?;
/// mouse.release(&mut world);
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct DragTool {
    max_force: Option<Real>,
    reach: Option<Real>,
    mask: u32,
    hold: Option<ConstraintId>,
}

impl Default for DragTool {
    fn default() -> Self {
        Self::new()
    }
}

impl DragTool {
    /// A tool that holds nothing yet.
    pub fn new() -> Self {
        Self { max_force: None, reach: None, mask: u32::MAX, hold: None }
    }

    setters! {
        /// The most force that it pulls with. The default is 50 times the weight of the body and all that is joined to
        /// it.
        fn max_force(max_force: Real) => max_force = Some(max_force);
        /// By how much a grab may miss. The default is 5 cm.
        fn reach(reach: Real) => reach = Some(reach);
        /// Picks only shapes that are in one of these groups.
        fn mask(mask: u32) => mask = mask;
    }

    /// Lets go of what it holds, and takes hold of the dynamic body at a point, if there is one.
    ///
    /// # Errors
    ///
    /// If the point is not finite, or a setting is out of range.
    pub fn grab(&mut self, world: &mut World, point: impl Into<Vector>) -> Result<Option<BodyId>> {
        let point = finite_vector("point", point)?;
        let reach = non_negative("reach", self.reach.unwrap_or(REACH * world.units_per_meter()))?;
        limit("max force", self.max_force.unwrap_or(0.0))?;
        self.release(world);

        let is_loose = |shape: ShapeRef<'_>| is_dynamic(shape.body());
        let Some(hit) = world.query().mask(self.mask).only(is_loose).nearest(point, reach)? else { return Ok(None) };
        let body = find_body(world, hit.body)?;
        let gravity = nominal_gravity(world);
        let max_force = self.max_force.unwrap_or_else(|| STRENGTH * gravity * joined_mass(world, body));
        self.hold = Some(world.add_constraint(Target::at(point, max_force).to_world(hit.body))?);
        world.body_mut(hit.body)?.wake();
        Ok(Some(hit.body))
    }

    /// Pulls what it holds toward a point. With nothing held, it does nothing.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn move_to(&mut self, world: &mut World, point: impl Into<Vector>) -> Result<()> {
        let point = finite_vector("point", point)?;
        match self.hold.and_then(|hold| world.constraint_mut(hold).ok()) {
            Some(mut hold) => hold.edit(|hold: &mut Target| hold.target = point),
            None => Ok(()),
        }
    }

    /// Lets go. The body keeps its velocity, and so can be thrown.
    pub fn release(&mut self, world: &mut World) {
        if let Some(hold) = self.hold.take() {
            world.remove_constraint(hold);
        }
    }

    /// The body that it holds, unless that has been removed.
    pub fn held(&self, world: &World) -> Option<BodyId> {
        self.hold.and_then(|hold| world.constraint(hold)).map(|hold| hold.body_b())
    }

    /// The [`Target`] by which it holds that body.
    pub fn constraint(&self) -> Option<ConstraintId> {
        self.hold
    }
}

/// A ragdoll is lifted by its hand, so the force must go by more than the hand.
fn joined_mass(world: &World, body: BodyRef<'_>) -> Real {
    let (mut seen, mut unvisited, mut mass) = (BTreeSet::from([body.id()]), vec![body], 0.0);
    while let Some(body) = unvisited.pop() {
        mass += body.mass();
        let ends = body.constraints().flat_map(|joint| [joint.body_a(), Some(joint.body_b())]).flatten();
        unvisited.extend(
            ends.filter(|&id| seen.insert(id)).filter_map(|id| world.body(id)).filter(|&body| is_dynamic(body)),
        );
    }
    mass
}
