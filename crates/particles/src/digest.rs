//! A system's part in a world's hash.

use jostle2d_base::{Digest, Key};

use crate::parts::{Attachment, LinkRecord, PointRecord, Traits};
use crate::settings::ParticleSettings;
use crate::system::Particles;

/// Takes in the points' state, and all that can be set of a system and moves it in a world.
pub fn digest_system(system: &Particles, digest: &mut Digest) {
    let Particles {
        settings,
        points,
        links,
        attachments,
        forces,
        added_masses,
        goals,
        flow,
        presence,
        // Through `Particles::areas`.
        areas: _,
        // What steps have left behind.
        plan: _,
        pairs: _,
        memories: _,
        crossings: _,
        firmness: _,
        tears: _,
        executor: _,
        stage: _,
    } = system;
    let ParticleSettings {
        drag,
        integrator,
        substeps,
        friction,
        restitution,
        self_collision,
        fluid,
        filter,
        ref material,
        // The world's counts instead.
        gravity: _,
        user_data: _,
        events: _,
    } = *settings;
    digest.add(&((drag, integrator, substeps), (friction, restitution), (self_collision, filter, presence.is_asleep)));
    digest.add_name(material.as_deref());
    digest.add(&[points.count(), links.count(), system.areas().count(), attachments.len()]);
    for slot in points.live() {
        let PointRecord { position, velocity, inverse_mass, mass, radius, traits, shift: _, first_link: _ } =
            points[slot];
        let (place, rest) = (position.rounded(), position.remainder());
        digest.add_floats([place.x, place.y, rest.x, rest.y, velocity.x, velocity.y, inverse_mass, mass, radius]);
        digest.add(&traits.contains(Traits::GHOST));
    }
    for slot in links.live() {
        let LinkRecord {
            ends,
            length,
            stiffness,
            damping,
            tear_strain,
            tear_force,
            collides,
            next: _,
            direction: _,
            tension: _,
        } = links[slot];
        digest.add(&(ends, collides));
        digest.add_floats([length, stiffness, damping, tear_strain, tear_force]);
    }
    for (_, ring, area) in system.areas() {
        digest.add(&(ring.len(), area));
        ring.iter().for_each(|point| digest.add(&point.slot()));
    }
    for &Attachment { point, body, local_anchor } in attachments {
        digest.add(&(point.slot(), body.slot(), local_anchor));
    }
    digest.add(&(fluid, flow.spouts.count(), flow.drains.count()));
    flow.spouts.live().for_each(|slot| digest.add(&flow.spouts[slot]));
    flow.drains.live().for_each(|slot| digest.add(&flow.drains[slot]));
    digest.add(forces);
    digest.add(added_masses);
    digest.add(goals);
}
