//! Hands a sliced body's constraints to its pieces. They all have its frame, so the anchors stay as they are.

use jostle2d_base::{BodyId, ConstraintId, Result};
use jostle2d_constraints::{Constraint, Distance, LinearSpring, Lock, Prismatic, Pulley, Revolute, Wheel};
use jostle2d_world::{Connect, World};

use super::fragments::Fragment;
use super::pieces::nearest;
use crate::GroundFriction;
use crate::support::{anchors_of, find_body};

/// `bodies` are those of the `pieces`. The first still has all the constraints.
pub(super) fn hand_over(world: &mut World, bodies: &[BodyId], pieces: &[Vec<Fragment>]) -> Result<()> {
    let first = find_body(world, bodies[0])?;
    let (mut moves, mut frictions) = (Vec::new(), Vec::new());
    for joint in first.constraints() {
        let side = usize::from(joint.body_b() == first.id());
        if joint.get::<GroundFriction>().is_some() && side == 1 {
            frictions.push(joint.id());
        } else if let Some(anchors) = joint.equations().find_map(|equation| anchors_of(&equation.measure)) {
            moves.push((joint.id(), bodies[nearest(pieces, anchors[side] + first.local_center_of_mass())]));
        }
    }
    for friction in frictions {
        for &piece in &bodies[1..] {
            copy::<GroundFriction>(world, friction, bodies[0], piece)?;
        }
    }
    for (joint, piece) in moves.into_iter().filter(|&(_, piece)| piece != bodies[0]) {
        // Other kinds cannot be copied, or like the mouse's are known by their id. They stay on the first piece.
        let kinds = [
            copy::<Revolute>,
            copy::<Distance>,
            copy::<Lock>,
            copy::<Prismatic>,
            copy::<Wheel>,
            copy::<LinearSpring>,
            copy::<Pulley>,
        ];
        for copy in kinds {
            if copy(world, joint, bodies[0], piece)? {
                world.remove_constraint(joint);
            }
        }
    }
    Ok(())
}

/// Adds the same constraint with `piece` in the place of `whole`, and says whether it was of this kind.
fn copy<C: Constraint>(world: &mut World, id: ConstraintId, whole: BodyId, piece: BodyId) -> Result<bool> {
    let Some((old, constraint)) = world.constraint(id).and_then(|old| Some((old, old.get::<C>()?.clone()))) else {
        return Ok(false);
    };
    let end = |body: BodyId| if body == whole { piece } else { body };
    let connection = match old.body_a() {
        Some(body_a) => constraint.between(end(body_a), end(old.body_b())),
        None => constraint.to_world(piece),
    };
    let connection =
        connection.collide_connected(old.collide_connected()).softness(old.softness()).max_force(old.max_force());
    let connection =
        connection.break_force(old.break_force()).break_torque(old.break_torque()).user_data(old.user_data());
    world.add_constraint(connection).map(|_| true)
}
