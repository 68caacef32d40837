use jostle2d_math::Real;
use jostle2d_particles::{Cloth, Link, ParticleSettings, Particles, Point, Rope, SoftBody};

use crate::{GRAVITY, assert_near, length_of, momentum, place, run, weightless};

fn worst_strain(system: &Particles) -> Real {
    let rigid = system.links().filter(|(.., link)| link.stiffness.is_none());
    let strains = rigid.map(|(_, ends, link)| (length_of(system, &ends) / link.length.unwrap() - 1.0).abs());
    strains.fold(0.0, Real::max)
}

#[test]
fn swinging_ropes_keep_their_length() {
    for (links, load, unit) in [(60, 1.0, 1.0), (400, 1.0, 1.0), (30, 10_000.0, 1.0), (60, 100.0, 100.0)] {
        let mut system = Particles::new(ParticleSettings::new().gravity([0.0, -GRAVITY * unit])).unwrap();
        let rope = system.add_rope(Rope::new([0.0, 0.0], [6.0 * unit, 0.0], links)).unwrap();
        system.pin(rope[0]).unwrap();
        system.set_point(rope[links], system.point(rope[links]).unwrap().mass(load)).unwrap();
        let mut farthest: Real = 0.0;
        for _ in 0..240 {
            run(&mut system, 1);
            assert_near(length_of(&system, &rope) / unit, 6.0, 0.01);
            farthest = farthest.min(place(&system, rope[links]).x / unit);
        }
        assert!(farthest < -4.0, "it swung only to {farthest}");
    }
}

#[test]
fn a_cloth_hangs_by_its_corners() {
    let mut system = Particles::new(ParticleSettings::new().drag(1.0)).unwrap();
    let cloth = Cloth::new([0.0, 0.0], [2.9, -1.9], 30, 20).shear(Link::spring(20.0, 0.1)).bend(Link::spring(5.0, 0.0));
    let cloth = system.add_cloth(cloth).unwrap();
    assert_eq!(system.link_count(), 29 * 20 + 30 * 19 + 2 * 29 * 19 + 28 * 20 + 30 * 18);
    [0, 29].into_iter().for_each(|corner| system.pin(cloth[corner]).unwrap());
    run(&mut system, 240);
    assert!(worst_strain(&system) < 0.015, "{}", worst_strain(&system));
}

#[test]
fn any_net_of_links_keeps_its_momentum() {
    let (mut random, mut system) = (fastrand::Rng::with_seed(7), Particles::new(weightless()).unwrap());
    let mut number = || 4.0 * random.f32() - 2.0;
    let mut point = || Point::at([number(), number()]).velocity([number(), number()]).mass(2.1 + number());
    let points: Vec<_> = (0..80).map(|_| system.add_point(point()).unwrap()).collect();
    for index in 1..200 {
        // The first point is a hub.
        let (a, b) = if index < 80 { (0, index) } else { (random.usize(1..40), random.usize(40..80)) };
        let link = [Link::rigid(), Link::spring(3.0, 0.5), Link::spring(1e6, 10.0)][random.usize(..3)];
        system.add_link(points[a], points[b], link).unwrap();
    }
    let before = momentum(&system);
    run(&mut system, 120);
    assert_near((momentum(&system) - before).norm(), 0.0, 0.02);
    assert!(worst_strain(&system) < 0.02, "{}", worst_strain(&system));
}

#[test]
fn a_rope_between_pins_that_are_too_far_apart_lies_straight_and_still() {
    let mut system = Particles::default();
    let rope = system.add_rope(Rope::new([0.0, 0.0], [2.0, 0.0], 20)).unwrap();
    system.pin(rope[0]).and(system.drag_to(rope[20], [3.0, 1.0])).unwrap();
    run(&mut system, 120);
    assert_near(length_of(&system, &rope), Real::sqrt(10.0), 1e-3);
    assert!(system.points().all(|(_, point)| point.velocity.norm() < 0.05));
}

#[test]
fn a_spring_tears_above_its_strain_and_says_so() {
    // Let go at its rest length, a load stretches a spring by 2 m g / k at most.
    for (limit, tears) in [(0.21, 0), (0.18, 1)] {
        let mut system = Particles::default();
        let ends = [Point::anchor([0.0, 0.0]), Point::at([0.0, -1.0])].map(|point| system.add_point(point).unwrap());
        let link = system.add_link(ends[0], ends[1], Link::spring(10.0 * GRAVITY, 0.0).tear_strain(limit)).unwrap();
        let mut reported = Vec::new();
        for _ in 0..60 {
            run(&mut system, 1);
            reported.extend(system.tears().iter().map(|tear| (tear.link, tear.points)));
        }
        assert_eq!(reported, vec![(link, ends); tears]);
        assert_eq!(system.link(link).is_none(), tears == 1);
    }
}

#[test]
fn a_rigid_rope_tears_once_where_it_is_loaded_most() {
    for (strength, links_left) in [(10.5, 10), (9.5, 9)] {
        let mut system = Particles::default();
        let link = Link::rigid().tear_force(strength * GRAVITY);
        let rope = system.add_rope(Rope::new([0.0, 0.0], [0.0, -1.0], 10).link(link)).unwrap();
        system.pin(rope[0]).unwrap();
        run(&mut system, 30);
        assert_eq!(system.link_count(), links_left);
        assert_eq!(place(&system, rope[1]).y < -1.0, links_left == 9);
    }
}

#[test]
fn a_rigid_rope_that_is_pulled_too_far_tears_by_strain() {
    let mut system = Particles::new(weightless()).unwrap();
    let rope = system.add_rope(Rope::new([0.0, 0.0], [1.0, 0.0], 10).link(Link::rigid().tear_strain(0.1))).unwrap();
    system.pin(rope[0]).unwrap();
    for step in 1..=20 {
        system.drag_to(rope[10], [1.0 + 0.008 * step as Real, 0.0]).unwrap();
        run(&mut system, 1);
        assert_eq!(system.link_count(), if step < 13 { 10 } else { 9 }, "in step {step}");
    }
}

#[test]
fn a_cut_parts_what_it_crosses() {
    let mut system = Particles::default();
    let cloth = system.add_cloth(Cloth::new([0.0, 0.0], [4.0, -4.0], 5, 5)).unwrap();
    cloth[..5].iter().for_each(|&point| system.pin(point).unwrap());
    assert_eq!(system.cut([-1.0, -1.5], [2.5, -1.5]), Ok(3));
    assert_eq!(system.cut([-1.0, -1.5], [9.0, -1.5]), Ok(2));
    run(&mut system, 60);
    assert_near(place(&system, cloth[5]).y, -1.0, 1e-3);
    assert_near(place(&system, cloth[10]).y, -2.0 - 0.5 * GRAVITY, 0.03);
}

#[test]
fn pressure_inflates_a_soft_body_until_it_is_cut() {
    let mut system = Particles::new(weightless().drag(3.0)).unwrap();
    let square = SoftBody::new([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]).spacing(0.2).pressure(2.0);
    let (skin, area) = system.add_soft_body(square.link(Link::spring(500.0, 5.0))).unwrap();
    run(&mut system, 240);
    assert_near(system.enclosed_area(area).unwrap(), 2.0, 0.01);
    let radius = Real::sqrt(2.0 / (10.0 * Real::sin(std::f32::consts::TAU / 20.0)));
    skin.iter().for_each(|&point| assert_near((place(&system, point).add_scalar(-0.5)).norm(), radius, 0.02));
    assert_eq!((system.cut([0.5, 0.5], [5.0, 0.6]), system.enclosed_area(area)), (Ok(1), None));
}
