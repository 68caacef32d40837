//! Springs keep their energy, and never gain any.

use jostle2d::prelude::{Body, Connect, LinearSpring, Revolute, RotationalSpring, Shape, Softness, Vector, World};

use crate::{ORIGIN, after, assert_near, disc, spaces, worlds};

/// Every half decade from 1 to 10¹⁵.
fn stiffnesses() -> impl Iterator<Item = f32> {
    (0..=30).map(|halves| 10f32.powf(0.5 * halves as f32))
}

/// The largest reading over the next steps. A NaN wins.
fn peak(world: &mut World, steps: u32, read: impl Fn(&World) -> f32) -> f32 {
    let next = |_| {
        world.step();
        read(world).abs()
    };
    (0..steps).map(next).max_by(f32::total_cmp).unwrap()
}

#[test]
fn undamped_springs_swing_as_wide_after_a_minute() {
    for mut world in spaces() {
        let [bob, tethered, wheel] = [[0.5, 0.0], [0.5, 5.0], [0.0, 10.0]].map(|at| world.add_body(disc(at)).unwrap());
        world.add_constraint(LinearSpring::local([-2.0, 0.0], ORIGIN, 200.0).rest_length(2.0).to_world(bob)).unwrap();
        let tether = LinearSpring::local([0.0, 5.0], ORIGIN, 200.0).rest_length(0.0);
        world.add_constraint(tether.to_world(tethered)).unwrap();
        world.add_constraint(RotationalSpring::new(25.0).rest_angle(7.0).to_world(wheel)).unwrap();
        after(&mut world, 3600, bob);
        for body in [bob, tethered] {
            assert_near(peak(&mut world, 90, |world| world.body(body).unwrap().position().x), 0.5, 0.005);
        }
        assert_near(peak(&mut world, 90, |world| world.body(wheel).unwrap().angle() - 7.0), 7.0, 0.07);
    }
}

#[test]
fn a_spring_between_free_bodies_keeps_their_momentum() {
    for mut world in spaces() {
        let light = world.add_body(disc(ORIGIN).mass(1.0).velocity([0.0, 3.0])).unwrap();
        let heavy = world.add_body(disc([3.0, 0.0])).unwrap();
        world.add_constraint(LinearSpring::at([0.3, 0.2], [2.6, 0.0], 40.0).between(light, heavy)).unwrap();
        after(&mut world, 600, light);
        let momentum: Vector = world.bodies().map(|body| body.velocity() * body.mass()).sum();
        assert_near((momentum - Vector::new(0.0, 3.0)).norm(), 0.0, 0.005);
    }
}

#[test]
fn a_twisted_spring_is_bounded_at_any_stiffness() {
    for stiffness in stiffnesses() {
        for mut world in spaces() {
            let wheel = world.add_body(disc(ORIGIN)).unwrap();
            world.add_constraint(RotationalSpring::new(stiffness).rest_angle(0.5).to_world(wheel)).unwrap();
            let widest = peak(&mut world, 200, |world| world.body(wheel).unwrap().angle() - 0.5);
            assert!(widest < 0.6, "{widest} rad at {stiffness} N·m/rad");
        }
    }
}

#[test]
fn a_hub_of_many_springs_is_bounded_at_any_stiffness() {
    for stiffness in stiffnesses() {
        for mut world in spaces() {
            let hub = world.add_body(disc([0.1, 0.05]).mass(1.0)).unwrap();
            for spoke in 0..24u8 {
                let (sin, cos) = (f32::from(spoke) * std::f32::consts::TAU / 24.0).sin_cos();
                let spring = LinearSpring::local([2.0 * cos, 2.0 * sin], ORIGIN, stiffness).rest_length(2.0);
                world.add_constraint(spring.to_world(hub)).unwrap();
            }
            let widest = peak(&mut world, 200, |world| world.body(hub).unwrap().position().norm());
            assert!(widest < 0.15, "{widest} m at {stiffness} N/m");
        }
    }
}

#[test]
fn a_string_of_springs_is_bounded_at_any_stiffness() {
    for stiffness in stiffnesses() {
        for mut world in spaces() {
            let mut last = world.add_body(Body::fixed()).unwrap();
            for place in 1..=12u8 {
                let x = f32::from(place) + if place % 2 == 0 { 0.01 } else { -0.01 };
                let bead =
                    world.add_body(Body::dynamic().position([x, 0.0]).mass(1.0).shape(Shape::circle(0.1))).unwrap();
                let spring = LinearSpring::local(ORIGIN, ORIGIN, stiffness).rest_length(1.0);
                world.add_constraint(spring.between(std::mem::replace(&mut last, bead), bead)).unwrap();
            }
            // All of the energy in the slowest swing would move the end this far.
            let widest = peak(&mut world, 600, |world| world.body(last).unwrap().position().x - 12.0);
            assert!(widest < 0.24, "{widest} m at {stiffness} N/m");
        }
    }
}

#[test]
fn a_plate_between_taut_springs_stays_between_them_at_any_stiffness() {
    for stiffness in stiffnesses() {
        for mut world in spaces() {
            let plate = world.add_body(disc(ORIGIN).angle(0.2)).unwrap();
            for side in [-1.0, 1.0] {
                let spring = LinearSpring::local([2.0 * side, 0.0], [0.5 * side, 0.0], stiffness).rest_length(1.0);
                world.add_constraint(spring.to_world(plate)).unwrap();
            }
            let farthest = peak(&mut world, 200, |world| world.body(plate).unwrap().position().norm());
            assert!(farthest < 1.5, "{farthest} m at {stiffness} N/m");
        }
    }
}

#[test]
fn a_chain_of_very_stiff_soft_hinges_hangs_still() {
    for mut world in worlds() {
        world.set_allow_sleep(false);
        let mut last = world.add_body(Body::fixed()).unwrap();
        for depth in (0..20u8).map(f32::from) {
            let link = world.add_body(disc([0.0, -depth - 0.5]).mass(1.0)).unwrap();
            let hinge = Revolute::at([0.0, -depth]).between(std::mem::replace(&mut last, link), link);
            world.add_constraint(hinge.softness(Softness::from_relaxation(1e6, 4.0))).unwrap();
        }
        let end = after(&mut world, 600, last);
        assert_near(end.position().y, -19.5, 0.1);
        assert_near(end.velocity().norm(), 0.0, 0.01);
    }
}
