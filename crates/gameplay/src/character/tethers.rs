//! What is tied to a character: constraints, chains and ropes of particles.

use jostle2d_base::BodyId;
use jostle2d_math::{Real, Vector, min};
use jostle2d_world::{BodyRef, World};

use crate::GroundFriction;
use crate::support::is_passive;

/// A body that is this many times as heavy as the link before it is what the chain holds.
const LOAD: Real = 2.0;

pub(super) fn is_tethered(world: &World, body: BodyRef<'_>) -> bool {
    body.constraints().any(|joint| joint.get::<GroundFriction>().is_none()) || holds_particles(world, body)
}

fn holds_particles(world: &World, body: BodyRef<'_>) -> bool {
    world.particle_systems().any(|(_, system)| system.attachments().any(|attachment| attachment.body == body.id()))
}

/// The part of the last step's `change` in a body's velocity that came from what it is tied to.
pub(super) fn pull_on(world: &World, body: BodyRef<'_>, change: Vector) -> Vector {
    if holds_particles(world, body) {
        // They do not tell their force, so it is what the contacts leave unexplained.
        let given: Vector = body.contacts().iter().map(|contact| contact.patch.normal() * contact.impulse).sum();
        return change + given / body.mass();
    }
    body.constraints().map(|joint| joint.force_on(body.id())).sum::<Vector>() * (world.dt() / body.mass())
}

/// The links of the chains that hang from a character, in the order of their ids: the bodies that joints lead to, up to
/// the first fork or load. They pass through it, or it would trip on them, and climb them as they follow it.
pub(super) fn own_links(world: &World, character: BodyRef<'_>) -> Vec<BodyId> {
    let (mut links, mut ends) = (Vec::new(), Vec::new());
    let mut next = Some((character, None));
    while let Some((body, came_by)) = next.take().or_else(|| ends.pop()) {
        for joint in body.constraints().filter(|joint| !joint.collide_connected() && Some(joint.id()) != came_by) {
            let other = if joint.body_b() == body.id() { joint.body_a() } else { Some(joint.body_b()) };
            let is_link = |&other: &BodyRef<'_>| {
                is_passive(other)
                    && other.mass() < min(character.mass(), LOAD * body.mass())
                    && other.constraints().count() <= 2
            };
            if let Some(link) = other.and_then(|other| world.body(other)).filter(is_link) {
                links.push(link.id());
                ends.push((link, Some(joint.id())));
            }
        }
    }
    links.sort_unstable();
    links
}
