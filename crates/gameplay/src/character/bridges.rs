//! Standing on the links of particles. Those that are held somewhere, or make a soft body, are floors from above. The
//! character's body pushes all others aside.

use jostle2d_base::{BodyId, Part, ParticlesId, Result, ShapeId};
use jostle2d_geometry::Geometry;
use jostle2d_math::{Pose, Real, Vector, max};
use jostle2d_particles::Particles;
use jostle2d_world::{ParticleQuery, World};

use super::Touch;
use super::feeler::Stop;
use super::walker::Walker;

/// In skins: how far above a link the core stays. The body is given no weight there, so a springy bridge is left room to
/// rise, and the character follows it.
const CLEARANCE: Real = 3.0;

/// In skins: how much farther than its way a cast looks, and the most that it says to go back.
const LOOK_AHEAD: Real = 8.0;
const BACK_OFF: Real = 3.0;

/// The cosine of 60°. A steeper link is no floor.
const FACING: Real = 0.5;

fn bears(system: &Particles) -> bool {
    system.link_count() > 0
        && (system.areas().next().is_some()
            || system.attachments().next().is_some()
            || system.points().any(|(_, point)| point.pinned))
}

pub(super) fn cast_at_links(
    world: &World,
    query: ParticleQuery<'_>,
    (core, pose): (&Geometry, Pose),
    way: Vector,
    up: Vector,
    skin: Real,
) -> Result<Option<Stop>> {
    let Some(along) = way.try_normalize(0.0) else { return Ok(None) };
    let is_link = |_, part: Part| matches!(part, Part::Link(_));
    let hits = query.only(&is_link).cast_shape_all(core, pose, way + along * (LOOK_AHEAD * skin))?;
    let stops = hits.into_iter().filter(|hit| hit.normal.dot(&up) > FACING).filter_map(|hit| {
        let (Part::Link(link), closing) = (hit.part, -hit.normal.dot(&along)) else { return None };
        let travel = max(hit.distance - CLEARANCE * skin / closing, -BACK_OFF * skin);
        let (shape, body) = (ShapeId::from_bits(0), BodyId::from_bits(0));
        let touch = Touch { shape, body, link: Some((hit.system, link)), point: hit.point, normal: hit.normal };
        (closing > 0.0 && travel < way.norm() && world.particles(hit.system).is_some_and(bears))
            .then_some(Stop { touch, travel })
    });
    Ok(stops.min_by(|a, b| a.travel.total_cmp(&b.travel)))
}

impl Walker {
    pub(super) fn bridge(&self) -> Option<ParticlesId> {
        self.gait.ground?.touch.link.map(|(system, _)| system)
    }

    /// `last` is the system that it stood on before. A change wakes both, to sag and to spring back.
    pub(super) fn weigh_down_link(&self, world: &mut World, last: Option<ParticlesId>, mass: Real) -> Result<()> {
        let now = self.bridge();
        for system in [last, now].into_iter().flatten().filter(|_| now != last || self.gait.sideways() != 0.0) {
            world.particles_mut(system).map(Particles::wake).ok();
        }
        let Some(Touch { link: Some((system, link)), point, .. }) = self.gait.ground.map(|ground| ground.touch) else {
            return Ok(());
        };
        let gravity = self.up * -self.gravity(world);
        let system = world.particles_mut(system)?;
        let Some((ends, _)) = system.link(link) else { return Ok(()) };
        let [a, b] = ends.map(|end| system.position(end).unwrap_or_default());
        let share = ((point - a).dot(&(b - a)) / max((b - a).norm_squared(), Real::MIN_POSITIVE)).clamp(0.0, 1.0);
        // The weight without the mass would crack a light rope like a whip.
        ends.into_iter().zip([1.0 - share, share]).try_for_each(|(end, share)| {
            system.apply_added_mass(end, mass * share).and(system.apply_ambient_force(end, gravity * (mass * share)))
        })
    }
}
