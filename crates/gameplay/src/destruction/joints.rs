//! Hands a body's constraints to its pieces. They all have its frame, so the anchors stay as they are.

use jostle2d_base::{BodyId, Result};
use jostle2d_constraints::Target;
use jostle2d_math::Vector;
use jostle2d_world::World;

use crate::GroundFriction;
use crate::support::find_body;

/// The first of the `bodies` still has all the constraints. `holder` gives the index of the one that has an anchor.
pub(super) fn hand_over(world: &mut World, bodies: &[BodyId], holder: impl Fn(Vector) -> usize) -> Result<()> {
    let first = find_body(world, bodies[0])?;
    let (mut moves, mut frictions) = (Vec::new(), Vec::new());
    for joint in first.constraints() {
        let side = usize::from(joint.body_b() == first.id());
        // A mouse's constraint is known by its id, so it stays on the first piece.
        let is_hand = joint.get::<Target>().is_some();
        if joint.get::<GroundFriction>().is_some() && side == 1 {
            frictions.push(joint.id());
        } else if let Some(anchors) =
            joint.equations().find_map(|equation| equation.measure.anchors()).filter(|_| !is_hand)
        {
            moves.push((joint.id(), bodies[holder(anchors[side] + first.local_center_of_mass())]));
        }
    }
    for friction in frictions {
        for &piece in &bodies[1..] {
            world.copy_constraint(friction, bodies[0], piece)?;
        }
    }
    for (joint, piece) in moves.into_iter().filter(|&(_, piece)| piece != bodies[0]) {
        world.copy_constraint(joint, bodies[0], piece)?;
        world.remove_constraint(joint);
    }
    Ok(())
}
