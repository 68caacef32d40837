//! What turns goes on turning.

use std::f32::consts::TAU;

use jostle2d::math::{cross, perp};
use jostle2d::prelude::*;

use crate::rigs::{RIGGING, disc};
use crate::support::{RATES, Shorthands, assert_below, at_rate, auto, direct, head, soft, spook, spread};

fn weightless(mut world: World) -> World {
    world.set_gravity_enabled(false);
    world
}

/// Turning with everything else about the origin.
fn turning(body: Body, place: Vector, spin: Real) -> Body {
    body.velocity(perp(place) * spin).angular_velocity(spin)
}

/// Angular momentum about the origin, and kinetic energy.
fn conserved(world: &World) -> [Real; 2] {
    let momentum = |body: jostle2d::BodyRef<'_>| {
        body.inertia() * body.angular_velocity() + body.mass() * cross(body.center_of_mass(), body.velocity())
    };
    [world.bodies().map(momentum).sum(), world.bodies().map(|body| body.kinetic_energy()).sum()]
}

/// Links of 1 kg along x and a ball of 1 to 10,000 kg, on a pin at the origin or with another ball there.
fn whirl(world: &mut World, random: &mut fastrand::Rng, is_pinned: bool) {
    let (links, mass, spin) = (random.usize(0..10), spread(random, 1.0, 1e4), spread(random, 0.5, 0.15 / world.dt()));
    println!("{links} links, {mass} kg, {spin} rad/s, {} Hz, pinned {is_pinned}", 1.0 / world.dt());
    let ball = |x: Real| turning(disc([x, 0.0], 0.2, mass), Vector::new(x, 0.0), spin);
    let mut last = (!is_pinned).then(|| world.add(ball(-0.25)));
    for index in 0..=links {
        let (start, center) = (0.5 * index as Real, Vector::new(0.5 * index as Real + 0.25, 0.0));
        let link = Body::dynamic().mass(1.0).position(center).shape(Shape::rectangle(0.5, 0.05).filter(RIGGING));
        let body = world.add(if index < links { turning(link, center, spin) } else { ball(center.x) });
        world.join(Revolute::at([start, 0.0]), last.replace(body), body);
    }
}

/// Two to five wheels of 1 kg on radial struts, round a hub that is 1 to 1,000 times lighter.
fn sprung_spinner(world: &mut World, random: &mut fastrand::Rng, is_pinned: bool) {
    let (count, hub_mass, spin) = (random.u8(2..=5), spread(random, 1e-3, 1.0), spread(random, 1.0, 6.0));
    println!("{count} wheels, a hub of {hub_mass} kg, {spin} rad/s, {} Hz, pinned {is_pinned}", 1.0 / world.dt());
    let hub = world.add(disc([0.0, 0.0], 0.3, hub_mass).angular_velocity(spin));
    if is_pinned {
        world.join(Revolute::at([0.0, 0.0]), None, hub);
    }
    for index in 0..count {
        let place = Rotation::new(TAU * Real::from(index) / Real::from(count)) * Vector::x();
        let wheel = world.add(disc(place, 0.3, 1.0).velocity(perp(place) * spin));
        world.join(Wheel::at(place, place).suspension(Softness::new(4000.0, 40.0)), hub, wheel);
    }
}

/// Calls `check` with the shares by which angular momentum and energy have changed in 10 s, and the most energy gained.
fn sweep(make: fn() -> World, build: fn(&mut World, &mut fastrand::Rng, bool), check: impl Fn([Real; 2], Real)) {
    let mut random = fastrand::Rng::with_seed(7);
    for (index, rate) in RATES.into_iter().cycle().take(16).enumerate() {
        let mut world = weightless(at_rate(make(), rate));
        build(&mut world, &mut random, index % 8 < 4);
        let start = conserved(&world);
        let gain = world.worst(world.steps_in(10.0), |world| conserved(world)[1] / start[1] - 1.0);
        check([0, 1].map(|kind| (conserved(&world)[kind] / start[kind] - 1.0).abs()), gain);
    }
}

#[test]
fn spinners_keep_their_angular_momentum_and_their_energy() {
    for (make, build) in [auto, direct].into_iter().flat_map(|make| [whirl, sprung_spinner].map(|build| (make, build)))
    {
        sweep(make, build, |[momentum, energy], gain| {
            assert_below("the change of angular momentum", momentum, 0.02);
            assert_below("the change of energy", energy, 0.04);
            assert_below("the most energy gained on the way", gain, 0.04);
        });
    }
}

#[test]
fn no_solver_spins_them_up() {
    for (make, build) in [soft, spook].into_iter().flat_map(|make| [whirl, sprung_spinner].map(|build| (make, build))) {
        sweep(make, build, |_, gain| assert_below("the gain of energy", gain, 0.1));
    }
}

#[test]
fn a_ball_on_a_hinge_keeps_orbiting() {
    for (arm, spin) in [(1.0, 10.0), (1.0, 20.0), (0.1, 40.0), (10.0, 20.0), (1.0, 40.0), (1.0, 100.0), (0.5, 200.0)] {
        let mut world = weightless(auto());
        let ball = world.add(turning(disc([arm, 0.0], 0.2, 1.0), Vector::new(arm, 0.0), spin));
        world.join(Revolute::at([0.0, 0.0]), None, ball);
        world.run(600);
        assert_below("the share of speed lost", 1.0 - world.get(ball).velocity().norm() / (arm * spin), 0.02);
    }
}

#[test]
fn a_pendulum_keeps_its_energy() {
    for (make, rate) in [auto, direct].into_iter().flat_map(|make| RATES.map(|rate| (make, rate))) {
        for radius in [0.5, 0.02] {
            let mut world = at_rate(make(), rate);
            let bob = world.add(disc([2.0, 0.0], radius, 1.0));
            world.join(Revolute::at([0.0, 0.0]), None, bob);
            world.run(world.steps_in(30.0));
            assert_below(
                &format!("the share lost by a bob of {radius} m at {rate} Hz"),
                head(&world).abs() / 2.0,
                0.03,
            );
        }
    }
}
