//! All that a world's getters tell, as lines that name no id. It does not go through the writer that is under test.

use jostle2d_base::{BodyId, PointId};
use jostle2d_particles::Particles;
use jostle2d_world::{ConstraintRef, World};

/// A few roundings of a number near 1. A shape's angle and a one-way side are the only ones that are not copied.
const ROUNDING: f64 = 1e-6;

#[track_caller]
pub(super) fn assert_described_alike(original: &World, copy: &World) {
    let (expected, found) = (describe(original), describe(copy));
    assert_eq!(expected.len(), found.len());
    for (expected, found) in expected.iter().zip(&found) {
        let words = |line: &str| line.split([' ', ',', '[', ']', '(', ')']).map(str::to_owned).collect::<Vec<_>>();
        let is_alike = |(a, b): (&String, &String)| {
            let is_near = |a: f64, b: f64| (a - b).abs() <= ROUNDING * a.abs().max(1.0);
            a == b || (a.contains('.') && a.parse().ok().zip(b.parse().ok()).is_some_and(|(a, b)| is_near(a, b)))
        };
        let (a, b) = (words(expected), words(found));
        let difference = a.iter().zip(&b).find(|&pair| !is_alike(pair));
        assert!(a.len() == b.len() && difference.is_none(), "{difference:?} in\n{expected}\n{found}");
    }
}

fn describe(world: &World) -> Vec<String> {
    let index = |id: BodyId| world.bodies().position(|body| body.id() == id).unwrap();
    let speeds = [world.max_speed(), world.max_angular_speed(), world.sleep_speed(), world.impact_speed()];
    let times = (world.dt(), world.time_scale(), world.sleep_time(), world.max_steps());
    let gravity = (world.gravity(), world.is_gravity_enabled());
    let rest = (world.units_per_meter(), world.allows_sleep(), world.default_contact_material());
    let mut lines = vec![format!("{speeds:?} {times:?} {gravity:?} {rest:?}")];
    lines.extend(world.contact_materials().map(|([a, b], material)| format!("{} {} {material:?}", a.min(b), a.max(b))));
    lines.sort();
    lines.extend(
        world
            .bodies()
            .map(|body| format!("{:?} {:?}", body.to_body().position(body.position()), (body.mass(), body.inertia()))),
    );
    lines.extend(world.pairs_without_collision().map(|pair| format!("{:?}", pair.map(index))));
    let ends = |joint: ConstraintRef<'_>| (joint.body_a().map(index), index(joint.body_b()));
    lines.extend(world.constraints().map(|joint| format!("{:?} {}", ends(joint), describe_joint(joint))));
    lines.extend(world.particle_systems().flat_map(|(_, system)| describe_system(system, index)));
    lines
}

fn describe_joint(joint: ConstraintRef<'_>) -> String {
    // How the axis was first given no longer matters.
    let own =
        format!("{joint:?}").replacen(&format!("{:?}", joint.id()), "", 1).replace("in_world: true", "in_world: false");
    let caps = [joint.max_force(), joint.break_force(), joint.break_torque()];
    let options = (joint.collide_connected(), joint.softness(), joint.user_data(), joint.reference_angle());
    let equations =
        joint.equations().map(|row| (row.name, row.enabled, row.softness, joint.is_equation_enabled(row.name)));
    format!("{own} {caps:?} {options:?} {:?}", equations.collect::<Vec<_>>())
}

fn describe_system(system: &Particles, body_index: impl Fn(BodyId) -> usize) -> Vec<String> {
    let index = |id: PointId| system.points().position(|(own, _)| own == id).unwrap();
    let mut lines = vec![format!("{:?} {}", system.settings(), system.is_asleep())];
    lines.extend(system.points().map(|(_, point)| format!("{point:?}")));
    lines.extend(system.links().map(|(_, ends, link)| format!("{:?} {link:?}", ends.map(index))));
    lines.extend(
        system
            .areas()
            .map(|(_, ring, area)| format!("{:?} {area:?}", ring.iter().copied().map(index).collect::<Vec<_>>())),
    );
    lines.extend(
        system.attachments().map(|held| format!("{:?}", (index(held.point), body_index(held.body), held.local_anchor))),
    );
    lines
}
