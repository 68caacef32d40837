//! A world's settings and contact materials.

use jostle2d_dynamics::ContactMaterial;
use jostle2d_math::Real;
use jostle2d_world::World;

use super::{softness, unless};
use crate::build::GRAVITY;
use crate::format::{self, Settings, SolverSettings, Surface};

pub(super) fn describe(world: &World) -> Settings {
    Settings {
        gravity: unless(world.gravity().into(), GRAVITY),
        dt: unless(widened(world.dt()), Settings::default().dt()),
        steps: None,
        sleep: unless(world.allows_sleep(), true),
        units_per_meter: unless(world.units_per_meter(), 1.0),
        gravity_enabled: unless(world.is_gravity_enabled(), true),
        time_scale: unless(world.time_scale(), 1.0),
        // A file without these gets them from the builder that it is loaded with, which may be any.
        max_steps: Some(world.max_steps()),
        max_speed: Some(world.max_speed()),
        max_angular_speed: Some(world.max_angular_speed()),
        sleep_speed: Some(world.sleep_speed()),
        sleep_time: Some(world.sleep_time()),
        impact_speed: Some(world.impact_speed()),
        solver: SolverSettings { name: Some(world.solver_name().to_owned()), ..SolverSettings::default() },
        contact_material: unless(surface(world.default_contact_material()), Surface::default()),
    }
}

/// A step that stands for a whole number of hertz gets the digits of that fraction, so that times come out round.
fn widened(dt: Real) -> f64 {
    let exact = 1.0 / (1.0 / f64::from(dt)).round();
    if exact as Real == dt { exact } else { dt.into() }
}

pub(super) fn contact_materials(world: &World) -> Vec<format::ContactMaterial> {
    let entry = |(mut names, material): ([&str; 2], _)| {
        names.sort_unstable();
        format::ContactMaterial { materials: names.map(str::to_owned), surface: surface(material) }
    };
    let mut entries: Vec<_> = world.contact_materials().map(entry).collect();
    // The world's own order follows its history.
    entries.sort_by(|a, b| a.materials.cmp(&b.materials));
    entries
}

fn surface(material: ContactMaterial) -> Surface {
    Surface {
        friction: material.friction,
        static_friction: material.static_friction,
        rolling_resistance: material.rolling_resistance,
        restitution: material.restitution,
        surface_velocity: material.surface_velocity,
        softness: material.softness.map(softness),
        friction_softness: material.friction_softness.map(softness),
        ..Surface::default()
    }
}
