//! Systems of particles.

use std::collections::HashMap;

use jostle2d_math::Real;
use jostle2d_particles::{Integrator, Link, Particles, Point};

use super::{BodyNames, unless};
use crate::build::FRICTION;
use crate::format::{self, Area, Attachment, Bits, Emitter, Fluid, LinkLaw, Xy};
use crate::particles::{DENSITY, MASS, SUBSTEPS};

pub(super) fn describe(system: &Particles, name: String, user_data: u64, names: &BodyNames) -> format::Particles {
    let (ids, points): (Vec<_>, Vec<_>) = system.points().unzip();
    let indices: HashMap<_, _> = ids.into_iter().zip(0..).collect();
    let indices_where = |holds: fn(&Point) -> bool| {
        (0..).zip(&points).filter(|(_, point)| holds(point)).map(|(index, _)| index).collect()
    };
    let velocities: Vec<Xy> = points.iter().map(|point| point.velocity.into()).collect();
    let (mass, masses) = one_or_each(points.iter().map(|point| point.mass).collect(), MASS);
    let (radius, radii) = one_or_each(points.iter().map(|point| point.radius).collect(), 0.0);
    let mut link_laws = link_laws(system.links().map(|(.., link)| link));
    // The system's own keys give a rigid link no damping.
    let is_plain = |law: &LinkLaw| law.stiffness.is_some() || law.damping.is_none();
    let common = if link_laws.first().is_some_and(is_plain) { link_laws.remove(0) } else { LinkLaw::default() };
    let settings = system.settings();
    format::Particles {
        name: Some(name),
        integrator: (settings.integrator == Integrator::Euler).then_some(format::Integrator::Euler),
        points: points.iter().map(|point| point.position.into()).collect(),
        velocities: velocities.iter().any(|&velocity| velocity != [0.0; 2]).then_some(velocities),
        mass: mass.filter(|_| settings.fluid.is_none()),
        radius: settings.fluid.map(|fluid| fluid.radius).or(radius),
        masses,
        radii,
        substeps: unless(settings.substeps, SUBSTEPS),
        drag: unless(settings.drag, 0.0),
        friction: unless(settings.friction, FRICTION),
        restitution: unless(settings.restitution, 0.0),
        material: settings.material.as_deref().map(str::to_owned),
        group: unless(Bits(settings.filter.group()), Bits(1)),
        mask: unless(Bits(settings.filter.mask()), Bits::ALL),
        team: unless(settings.filter.team(), 0),
        pinned: indices_where(|point| point.pinned),
        ghosts: indices_where(|point| !point.collides),
        links: system.links().map(|(_, ends, _)| ends.map(|end| indices[&end])).collect(),
        stiffness: common.stiffness,
        damping: common.damping,
        lengths: unless(system.links().filter_map(|(.., link)| link.length).collect(), Vec::new()),
        tear_strain: common.tear_strain,
        tear_force: common.tear_force,
        link_laws,
        areas: (system.areas())
            .map(|(_, ring, area)| Area { points: ring.iter().map(|point| indices[point]).collect(), area: Some(area) })
            .collect(),
        ghost_links: (0..)
            .zip(system.links())
            .filter(|(_, (.., link))| !link.collides)
            .map(|(index, _)| index)
            .collect(),
        self_collision: unless(settings.self_collision, false),
        fluid: settings.fluid.map(|fluid| Fluid {
            density: unless(fluid.density, DENSITY),
            viscosity: unless(fluid.viscosity, 0.0),
            surface_tension: unless(fluid.surface_tension, 0.0),
        }),
        fills: Vec::new(),
        emitters: (system.emitters().filter(|_| settings.fluid.is_some()))
            .map(|(_, own)| Emitter { position: own.position.into(), velocity: own.velocity.into(), width: own.width })
            .collect(),
        drains: system.drains().map(|(_, area)| [area.min.into(), area.max.into()]).collect(),
        events: unless(settings.events, false),
        asleep: unless(system.is_asleep(), false),
        user_data: unless(user_data, 0),
        attachments: system
            .attachments()
            .map(|held| Attachment {
                point: indices[&held.point],
                body: names[&held.body].clone(),
                local_anchor: Some(held.local_anchor.into()),
            })
            .collect(),
    }
}

/// The value that all share, or else the list.
fn one_or_each(values: Vec<Real>, default: Real) -> (Option<Real>, Option<Vec<Real>>) {
    let first = values.first().copied().unwrap_or(default);
    if values.iter().all(|&value| value == first) { (unless(first, default), None) } else { (None, Some(values)) }
}

/// The laws that the links follow, the most common one first.
fn link_laws(links: impl Iterator<Item = Link>) -> Vec<LinkLaw> {
    let (mut laws, mut places) = (Vec::new(), HashMap::new());
    for (index, Link { stiffness, damping, tear_strain, tear_force, .. }) in (0..).zip(links) {
        let damping = unless(damping, 0.0);
        let key = [stiffness, damping, tear_strain, tear_force].map(|number| number.map(Real::to_bits));
        let place = *places.entry(key).or_insert_with(|| {
            laws.push(LinkLaw { links: Vec::new(), stiffness, damping, tear_strain, tear_force });
            laws.len() - 1
        });
        laws[place].links.push(index);
    }
    laws.sort_by_key(|law| std::cmp::Reverse(law.links.len()));
    laws
}
