//! Hands a sliced body's constraints to its pieces. They all have its frame, so the anchors stay as they are.

use jostle2d_base::{BodyId, Result};
use jostle2d_constraints::Target;
use jostle2d_world::World;

use super::fragments::Fragment;
use super::pieces::nearest;
use crate::GroundFriction;
use crate::support::find_body;

/// `bodies` are those of the `pieces`. The first still has all the constraints.
pub(super) fn hand_over(world: &mut World, bodies: &[BodyId], pieces: &[Vec<Fragment>]) -> Result<()> {
    let first = find_body(world, bodies[0])?;
    let (mut moves, mut frictions) = (Vec::new(), Vec::new());
    for joint in first.constraints() {
        let side = usize::from(joint.body_b() == first.id());
        if joint.get::<GroundFriction>().is_some() && side == 1 {
            frictions.push(joint.id());
        } else if let Some(anchors) = joint.equations().find_map(|equation| equation.measure.anchors())
// A mouse's constraint is known by its id, so it stays on the first piece.
&& joint.get::<Target>().is_none()
        {
            moves.push((joint.id(), bodies[nearest(pieces, anchors[side] + first.local_center_of_mass())]));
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
