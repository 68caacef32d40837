//! A system in the description of a saved world. All of it, with the types that it saves whole, is fixed: the
//! description since format version 1, and the additions since version 2.

use jostle2d_base::{Arena, DAMAGED, NONE, Persist, Result, finite_vector};
use jostle2d_math::{Aabb, Position, Real, Vector};

use crate::edits::fluid::check_drain;
use crate::parts::{
    Areas, Attachment, Emitter, Flow, Fluid, Forces, Link, LinkRecord, Point, PointRecord, Spout, Traits,
};
use crate::settings::ParticleSettings;
use crate::solver::MOST_SUBSTEPS;
use crate::system::Particles;

/// Along an axis, in the world's units. Motion can carry a point farther than a call accepts.
pub(crate) const FARTHEST: Real = 1e30;

/// Appends all that a system is, but for what a step can work out again.
pub fn save_description(system: &Particles, bytes: &mut Vec<u8>) {
    system.settings.save(bytes);
    system.points.save_with(bytes, |slot, bytes| {
        let point = &system.points[slot];
        (point.describe(), [point.position.remainder(), point.shift], point.traits.contains(Traits::LEVEL)).save(bytes);
    });
    system.links.save_with(bytes, |slot, bytes| {
        let link = &system.links[slot];
        (link.ends, link.describe(), link.direction).save(bytes);
    });
    system.areas.save_description(bytes);
    (system.attachments.clone(), system.forces.clone(), system.goals.clone()).save(bytes);
    (system.firmness, system.presence.is_asleep, system.presence.still_time).save(bytes);
}

/// Reads that, and checks all but the bodies of the attachments.
pub fn load_description(bytes: &mut &[u8]) -> Result<Particles> {
    let mut system = Particles::new(ParticleSettings::load(bytes)?)?;
    system.points = Arena::load_with(bytes, |bytes| bytes.map_or_else(|| Ok(PointRecord::vacant()), load_point))?;
    system.points.live().for_each(|slot| system.presence.include(&system.points[slot]));

    let (points, mut slots) = (&mut system.points, 0..);
    system.links = Arena::load_with(bytes, |bytes| {
        let (Some(slot), Some(bytes)) = (slots.next(), bytes) else { return Ok(LinkRecord::default()) };
        let (ends, link, direction) = <([u32; 2], Link, Vector)>::load(bytes)?;
        // A link that takes its length from its points can be longer than a call accepts.
        Link { length: None, ..link }.check().and(ensure(link.length.is_none_or(|length| length >= 0.0)))?;
        ensure(ends[0] != ends[1] && ends.iter().all(|&end| points.is_live(end)) && direction.norm() < 1.01)?;
        let next = ends.map(|end| std::mem::replace(&mut points[end].first_link, slot));
        Ok(LinkRecord { ends, next, direction, ..LinkRecord::default() }.with(link.collides(true)))
    })?;
    // A free link is left with the first point at both ends.
    ensure(system.links.slots().is_empty() || !points.slots().is_empty())?;
    system.plan.is_stale = true;
    system.areas = Areas::load_description(bytes, |id| {
        points.find(id).map(|slot| points[slot].traits |= Traits::RINGED).is_some()
    })?;

    let (attachments, forces, goals) = <(Vec<Attachment>, Forces, Vec<(u32, Vector)>)>::load(bytes)?;
    for Attachment { point, body, local_anchor } in attachments {
        crate::edits::attachments::attach(&mut system, point, body, finite_vector("anchor", local_anchor)?)?;
    }
    for (slot, target) in goals {
        ensure(system.points.is_live(slot))?;
        system.drag_to(system.points.id(slot), target)?;
    }
    let (firmness, is_asleep, still_time) = <(Real, bool, Real)>::load(bytes)?;
    ensure(forces.fit(system.points.slots().len()) && (0.0..=MOST_SUBSTEPS).contains(&firmness) && still_time >= 0.0)?;
    (system.forces, system.firmness, system.presence.is_asleep, system.presence.still_time) =
        (forces, firmness, is_asleep, still_time);
    Ok(system)
}

/// Appends what format version 2 has added.
pub fn save_additions(system: &Particles, bytes: &mut Vec<u8>) {
    let Particles { settings, links, flow: Flow { spouts, drains, .. }, .. } = system;
    let hollow: Vec<u32> = links.live().filter(|&slot| !links[slot].collides).collect();
    (settings.fluid, settings.events, hollow).save(bytes);
    system.added_masses.save(bytes);
    spouts.save_with(bytes, |slot, bytes| spouts[slot].save(bytes));
    drains.save_with(bytes, |slot, bytes| drains[slot].save(bytes));
}

/// Reads that into a system that was read from its description.
pub fn load_additions(system: &mut Particles, bytes: &mut &[u8]) -> Result<()> {
    let (fluid, events, hollow) = <(Option<Fluid>, bool, Vec<u32>)>::load(bytes)?;
    system.added_masses = Persist::load(bytes)?;
    ensure(
        system.added_masses.iter().all(|&(slot, mass)| system.points.is_live(slot) && mass > 0.0 && mass.is_finite()),
    )?;
    if let Some(fluid) = fluid {
        fluid.check().and(Fluid::check_count(system.point_count()))?;
        ensure(system.points().all(|(_, point)| (point.radius, point.mass) == (fluid.radius, fluid.mass())))?;
    }
    (system.settings.fluid, system.settings.events) = (fluid, events);
    for slot in hollow {
        ensure(system.links.is_live(slot))?;
        system.links[slot].collides = false;
    }
    system.flow.spouts = Arena::load_with(bytes, |bytes| {
        let shut = Spout { emitter: Emitter::new([0.0; 2], [0.0; 2], 1.0), progress: 0.0 };
        let spout = bytes.map_or(Ok(shut), Spout::load)?;
        spout.emitter.check().and(ensure((0.0..1.0).contains(&spout.progress))).map(|()| spout)
    })?;
    system.flow.drains = Arena::load_with(bytes, |bytes| {
        bytes.map_or(Ok(Aabb::EMPTY), |bytes| Aabb::load(bytes).and_then(|area| check_drain(&area).map(|()| area)))
    })?;
    Ok(())
}

fn load_point(bytes: &mut &[u8]) -> Result<PointRecord> {
    let (point, [remainder, shift], is_level) = <(Point, [Vector; 2], bool)>::load(bytes)?;
    ensure([point.position, point.velocity, remainder, shift].iter().flatten().all(|number| number.abs() < FARTHEST))?;
    Point { position: Vector::zeros(), velocity: Vector::zeros(), ..point }.check()?;
    let mut traits = Traits::empty();
    traits.set(Traits::GHOST, !point.collides);
    traits.set(Traits::LEVEL, is_level);
    let (Point { velocity, mass, radius, .. }, inverse_mass) =
        (point, if point.pinned { 0.0 } else { 1.0 / point.mass });
    let position = Position::from(point.position) + remainder;
    Ok(PointRecord { position, velocity, shift, inverse_mass, mass, radius, first_link: NONE, traits })
}

fn ensure(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(DAMAGED) }
}
