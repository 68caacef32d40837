//! Where its iterations fall short, the solver may stretch a linkage and drain it, but never feeds it.

use std::f32::consts::TAU;

use jostle2d_base::BodyId;
use jostle2d_constraints::{Distance, LinearSpring, Lock, Motor, Prismatic, Revolute, Wheel};
use jostle2d_dynamics::Softness;
use jostle2d_math::{Real, Vector, perp};
use jostle2d_solver_spook::Spook;
use jostle2d_world::{Body, Connect, Shape, World};

const GRAVITY: Real = 10.0;

/// A world at each of some step rates.
fn worlds(gravity: Real) -> impl Iterator<Item = World> {
    [30.0, 60.0, 120.0, 240.0].into_iter().map(move |rate: Real| {
        println!("{rate} Hz");
        World::builder(Spook::default()).gravity([0.0, -gravity]).dt(1.0 / rate).allow_sleep(false).build().unwrap()
    })
}

/// It collides with nothing.
fn part(position: impl Into<Vector>, mass: Real, shape: Shape) -> Body {
    Body::dynamic().position(position).mass(mass).shape(shape.sensor(true))
}

fn energy(world: &World) -> Real {
    world.bodies().map(|body| body.kinetic_energy() - body.mass() * world.gravity().dot(&body.center_of_mass())).sum()
}

/// Runs for ten seconds, and returns the most that the energy has exceeded its start.
fn gain(world: &mut World) -> Real {
    let (start, mut most) = (energy(world), 0.0);
    while world.time() < 10.0 {
        world.step();
        most = Real::max(energy(world) - start, most);
    }
    most
}

fn hinge(world: &mut World, a: Option<BodyId>, b: BodyId, hinge: Revolute) {
    world.add_constraint(if let Some(a) = a { hinge.between(a, b) } else { hinge.to_world(b) }).unwrap();
}

/// Links of 1 kg and 25 cm along x from a pin at the origin, and a ball; all turning as one about the pin.
fn chain(world: &mut World, links: u8, load: Real, spin: Real) {
    let mut last = None;
    for index in 0..=links {
        let (x, is_link) = (0.25 * Real::from(index), index < links);
        let (mass, shape) = if is_link { (1.0, Shape::rectangle(0.25, 0.05)) } else { (load, Shape::circle(0.125)) };
        let body = part([x + 0.125, 0.0], mass, shape).velocity([0.0, spin * (x + 0.125)]).angular_velocity(spin);
        let body = world.add_body(body).unwrap();
        hinge(world, last.replace(body), body, Revolute::at([x, 0.0]));
    }
}

#[test]
fn a_swinging_chain_gains_no_energy() {
    for (links, load) in [1, 5, 20].into_iter().flat_map(|links| [1.0, 10.0, 100.0, 1e4].map(|load| (links, load))) {
        for mut world in worlds(GRAVITY) {
            chain(&mut world, links, load, 0.0);
            let fall = (load + 0.5 * Real::from(links)) * GRAVITY * 0.25 * Real::from(links + 1);
            assert!(gain(&mut world) < 0.03 * fall, "{links} links, {load} kg");
        }
    }
}

#[test]
fn a_chain_of_stiff_undamped_hinges_gains_no_energy() {
    for stiffness in [1e4, 1e6, 1e9] {
        for mut world in worlds(GRAVITY) {
            chain(&mut world, 10, 10.0, 0.0);
            for id in world.constraints().map(|joint| joint.id()).collect::<Vec<_>>() {
                world.constraint_mut(id).unwrap().set_softness(Softness::new(stiffness, 0.0)).unwrap();
            }
            assert!(gain(&mut world) < 0.03 * 15.0 * GRAVITY * 2.75, "{stiffness} N/m");
        }
    }
}

#[test]
fn a_whirled_chain_gains_no_energy() {
    for (load, spin) in [(1.0, 10.0), (100.0, 3.0), (100.0, 10.0), (1e4, 3.0)] {
        for mut world in worlds(0.0) {
            chain(&mut world, 6, load, spin);
            assert!(0.01 * energy(&world) > gain(&mut world), "{load} kg");
        }
    }
}

#[test]
fn a_chain_of_rods_gains_no_energy() {
    for (load, arm) in [1.0, 10.0, 100.0, 1e3, 1e4].into_iter().flat_map(|load| [(load, 0.0), (load, 0.1)]) {
        for mut world in worlds(GRAVITY) {
            let mut last = world.add_body(Body::fixed()).unwrap();
            for index in 1..=6u8 {
                let mass = if index == 6 { load } else { 1.0 };
                let knot = world.add_body(part([0.5 * Real::from(index), 0.0], mass, Shape::circle(0.1))).unwrap();
                world.add_constraint(Distance::local([arm, 0.0], [-arm, 0.0]).between(last, knot)).unwrap();
                last = knot;
            }
            assert!(gain(&mut world) < 0.03 * (load + 2.5) * GRAVITY * 3.0, "{load} kg at {arm} m");
        }
    }
}

#[test]
fn a_tiny_bob_on_a_long_arm_keeps_swinging() {
    for radius in [0.5, 0.05, 0.005] {
        for mut world in worlds(GRAVITY) {
            let bob = world.add_body(part([1.0, 0.0], 1.0, Shape::circle(radius))).unwrap();
            hinge(&mut world, None, bob, Revolute::at([0.0; 2]));
            assert!(gain(&mut world) < 0.03 * GRAVITY && energy(&world) > -0.25 * GRAVITY, "{radius} m");
        }
    }
}

/// Joins a wheel to a hub at the origin.
type Spoke = fn(&mut World, [BodyId; 2], Vector);

const STRUT: Spoke = |world, [hub, wheel], at| {
    world.add_constraint(Wheel::at(at, at).suspension(Softness::new(2000.0, 40.0)).between(hub, wheel)).unwrap();
};

/// Wheels of 1 kg, 1 m from a hub, all turning as one. Returns the hub.
fn spinner(world: &mut World, (hub_mass, wheels, spin): (Real, u8, Real), spoke: Spoke, is_pinned: bool) -> BodyId {
    let hub = world.add_body(part([0.0; 2], hub_mass, Shape::circle(0.3)).angular_velocity(spin)).unwrap();
    if is_pinned {
        hinge(world, None, hub, Revolute::at([0.0; 2]));
    }
    for index in 0..wheels {
        let at = jostle2d_math::Rotation::new(TAU * Real::from(index) / Real::from(wheels)) * Vector::x();
        let wheel = part(at, 1.0, Shape::circle(0.3)).velocity(perp(at) * spin).angular_velocity(spin);
        let wheel = world.add_body(wheel).unwrap();
        spoke(world, [hub, wheel], at);
    }
    hub
}

#[test]
fn a_spinner_with_a_light_hub_gains_no_energy_and_keeps_its_wheels() {
    let spokes: [Spoke; 4] = [
        STRUT,
        |world, [hub, wheel], at| hinge(world, Some(hub), wheel, Revolute::at(0.3 * at)),
        |world, [hub, wheel], at| {
            _ = world.add_constraint(Prismatic::at(at, at).limits(-0.1, 0.0).between(hub, wheel)).unwrap()
        },
        |world, [hub, wheel], at| _ = world.add_constraint(Lock::at(at).between(hub, wheel)).unwrap(),
    ];
    for (kind, spoke) in spokes.into_iter().enumerate() {
        for sizes in [(1.0, 3, 5.0), (0.05, 2, 5.0), (0.05, 5, 5.0), (0.01, 3, 15.0), (1e-3, 3, 5.0), (1e-4, 2, 2.0)] {
            for is_pinned in [true, false] {
                for mut world in worlds(0.0) {
                    spinner(&mut world, sizes, spoke, is_pinned);
                    // Sliders that rattle at their limits on so light a hub lift the energy for a moment.
                    let (start, allowed) = (energy(&world), if kind == 2 && sizes.0 < 0.01 { 0.15 } else { 0.03 });
                    assert!(allowed * start > gain(&mut world), "spoke {kind}, {sizes:?}, pinned: {is_pinned}");
                    assert!(energy(&world) < 1.001 * start, "spoke {kind}, {sizes:?}, pinned: {is_pinned}");
                    // At half a radian in a step, the spokes stretch to three times their length.
                    assert!(world.bodies().all(|body| body.position().norm() < 4.0), "spoke {kind}, {sizes:?}");
                }
            }
        }
    }
}

#[test]
fn a_sprung_spinner_keeps_its_angular_momentum() {
    for wheels in [2, 3, 5] {
        for mut world in worlds(0.0).skip(1) {
            let hub = spinner(&mut world, (0.05, wheels, 5.0), STRUT, true);
            gain(&mut world);
            // The struts stretch by 25 / (2000 − 25) of their length.
            let spin = world.body(hub).unwrap().angular_velocity() / (5.0 * Real::powi(1975.0 / 2000.0, 2));
            assert!((spin - 1.0).abs() < 0.03, "{wheels} wheels: {spin}");
        }
    }
}

#[test]
fn taut_springs_do_not_spin_their_body_up() {
    for (stiffness, arm) in
        [1e2, 1e3, 1e4, 1e5, 1e7].into_iter().flat_map(|stiffness| [(stiffness, 0.1), (stiffness, 0.5)])
    {
        for mut world in worlds(0.0) {
            let body = world
                .add_body(part([0.0; 2], 1.0, Shape::rectangle(1.0, 1.0)).angle(0.05).velocity([0.0, 0.01]))
                .unwrap();
            for side in [-1.0, 1.0] {
                let spring = LinearSpring::local([3.0 * side, 0.0], [arm * side, 0.0], stiffness).rest_length(1.0);
                world.add_constraint(spring.to_world(body)).unwrap();
            }
            while world.time() < 5.0 {
                world.step();
                // A symplectic step with hω up to 1 swings wider than its start by up to 1 / √(1 − 1/4).
                assert!(world.body(body).unwrap().angle().abs() < 0.05 * 1.155, "{stiffness} N/m at {arm} m");
            }
        }
    }
}

#[test]
fn a_tower_gains_no_energy() {
    for (side, count) in [(0.002, 10u8), (0.1, 10), (0.5, 16), (1.0, 20)] {
        for mut world in worlds(GRAVITY) {
            world.add_body(Body::fixed().shape(Shape::plane())).unwrap();
            for level in 0..count {
                let place = [0.02 * side * Real::from(level % 2), side * (Real::from(level) + 0.5)];
                world.add_body(Body::dynamic().position(place).mass(1.0).shape(Shape::rectangle(side, side))).unwrap();
            }
            assert!(0.01 * energy(&world) > gain(&mut world), "{count} of {side} m");
        }
    }
}

#[test]
fn position_motors_reach_their_targets_and_sleep() {
    for (links, length, radius) in [(1u8, 1.0, 0.5), (1, 2.0, 0.1), (1, 10.0, 0.1), (2, 1.0, 0.4), (3, 1.0, 0.4)] {
        for mut world in worlds(GRAVITY).skip(usize::from(links > 2)) {
            world.set_allow_sleep(true);
            let mut last = None;
            for x in (0..links).map(|index| length * Real::from(index)) {
                let link = world.add_body(part([x + 0.5 * length, 0.0], 1.0, Shape::circle(radius))).unwrap();
                hinge(
                    &mut world,
                    last.replace(link),
                    link,
                    Revolute::at([x, 0.0]).motor(Motor::position(0.3, 1.0, 1e6)),
                );
            }
            gain(&mut world);
            let tip = world.body(last.unwrap()).unwrap();
            assert!(tip.is_asleep() && (tip.angle() - 0.3 * Real::from(links)).abs() < 1e-4, "{links} of {length} m");
        }
    }
}
