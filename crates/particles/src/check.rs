//! Checks the cache of a system that was read from a file.

use jostle2d_base::{NONE, Persist, Result, is_finite, is_numeric, require};
use jostle2d_math::Real;

use crate::parts::{Flow, LinkRecord, PointRecord, Presence, Traits};
use crate::saved::FARTHEST;
use crate::system::Particles;

/// Says whether a system is whole, and is the one that was `described`. The caller must go on to see that both have the
/// same description: what that holds is not checked again here.
pub fn check_cache(system: &Particles, described: &Particles) -> Result<()> {
    let Particles {
        points,
        links,
        areas,
        attachments,
        plan,
        pairs,
        presence,
        tears,
        flow,
        // They are only searched.
        memories: _,
        crossings: _,
        // In the description.
        forces: _,
        added_masses: _,
        goals: _,
        firmness: _,
        // Not from the cache.
        settings: _,
        executor: _,
        stage: _,
    } = system;
    let are_described = points.live().eq(described.points.live())
        && links.live().eq(described.links.live())
        && *attachments == described.attachments
        && areas.is_sound();
    require(are_described, "a system of particles", "must be as it is described")?;
    check_points(system, described)?;
    check_links(system)?;
    require(plan.is_sound(system), "a plan", "must be of its system's links")?;
    require(pairs.is_sound(), "the pairs of points", "must be within their chunks")?;
    let Flow { spouts, drains, modulus, next_modulus, is_confined: _, lull, strains } = flow;
    let are_sources_described =
        spouts.live().eq(described.flow.spouts.live()) && drains.live().eq(described.flow.drains.live());
    let is_sound =
        are_sources_described && [modulus, next_modulus, lull].iter().all(|&&own| own >= 0.0) && is_numeric(strains);
    require(is_sound, "a fluid", "must be as it is described")?;
    // A step lists the partners anew before it reads them.
    let Presence { bounds, top_speed, still_time: _, is_asleep: _, partners: _, revision: _, survey: _ } = *presence;
    // A step measures from a corner of the bounds.
    let is_bounded = points.count() == 0 || bounds.all_floats(|coordinate| coordinate.abs() < 2.0 * FARTHEST);
    let are_numbers = is_bounded && is_numeric(&(bounds, top_speed)) && is_finite(tears);
    require(are_numbers, "a system's bounds and tears", "must be numbers")
}

fn check_points(system: &Particles, described: &Particles) -> Result<()> {
    for ((slot, point), twin) in (0..).zip(system.points.slots()).zip(described.points.slots()) {
        let PointRecord { inverse_mass, radius, traits, position: _, velocity: _, shift: _, mass: _, first_link: _ } =
            *point;
        let lasting = Traits::GHOST | Traits::VACANT;
        let is_sound = is_finite(point)
            && (inverse_mass, radius, traits & lasting) == (twin.inverse_mass, twin.radius, twin.traits & lasting)
            && traits.contains(twin.traits & Traits::RINGED)
            && (system.points.is_live(slot) || point.first_link == NONE);
        require(is_sound, "a point", "must be as it is described")?;
    }
    require(system.points.slots().len() == described.points.slots().len(), "the points", "must be counted")
}

fn check_links(system: &Particles) -> Result<()> {
    let Particles { points, links, .. } = system;
    for &LinkRecord {
        ends,
        stiffness,
        tear_strain,
        tear_force,
        tension: _,
        next: _,
        direction: _,
        length: _,
        damping: _,
        collides: _,
    } in links.slots()
    {
        // The description has no number for one that is not finite.
        let are_limits = [stiffness, tear_strain, tear_force].iter().all(|&limit: &Real| limit >= 0.0);
        let has_ends = ends.iter().all(|&end| (end as usize) < points.slots().len());
        require(are_limits && has_ends, "a link", "must be as it is described")?;
    }
    // A list that comes round again uses up the count.
    let mut unlisted = 2 * links.count();
    for point in points.live() {
        let mut link = points[point].first_link;
        while link != NONE {
            let is_own = unlisted > 0 && links.is_live(link) && links[link].ends.contains(&point);
            require(is_own, "a point's links", "must be a list")?;
            (link, unlisted) = (links[link].next[links[link].side_of(point)], unlisted - 1);
        }
    }
    require(unlisted == 0, "a link", "must be listed by both its points")
}
