use jostle2d_math::Real;
use jostle2d_particles::{Cloth, Link, ParticleSettings, Particles, Point, Rope, SoftBody};

use crate::{DT, run};

#[test]
fn bad_values_are_named_and_change_nothing() {
    let mut system = Particles::default();
    let rope = system.add_rope(Rope::new([0.0, 0.0], [1.0, 0.0], 2)).unwrap();
    let bow_tie = SoftBody::new([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 1.0]]);
    let refusals = [
        ("mass", system.add_point(Point::default().mass(0.0)).map(drop)),
        ("position", system.set_position(rope[0], [Real::NAN, 0.0])),
        ("force", system.apply_force(rope[0], [Real::INFINITY, 0.0])),
        ("a link", system.add_link(rope[0], rope[0], Link::rigid()).map(drop)),
        ("stiffness", system.add_rope(Rope::new([0.0; 2], [1.0; 2], 3).link(Link::spring(-1.0, 0.0))).map(drop)),
        ("position", system.add_rope(Rope::new([0.0; 2], [1.5e18; 2], 3)).map(drop)),
        ("the number", system.add_cloth(Cloth::new([0.0; 2], [1.0; 2], usize::MAX, 2)).map(drop)),
        ("an outline", system.add_soft_body(bow_tie).map(drop)),
        ("a ring", system.add_area(&[rope[0], rope[1], rope[0]], 1.0).map(drop)),
        ("substeps", system.set_settings(ParticleSettings::new().substeps(0))),
        ("dt", system.step(0.0)),
    ];
    for (name, outcome) in refusals {
        let message = outcome.unwrap_err().to_string();
        assert!(message.starts_with(name), "{message}");
    }
    assert_eq!((system.point_count(), system.link_count(), system.areas().count()), (3, 2, 0));
}

#[test]
fn ids_outlast_the_removal_of_others() {
    let mut system = Particles::default();
    let rope = system.add_rope(Rope::new([0.0, 0.0], [4.0, 0.0], 4)).unwrap();
    assert!(system.remove_point(rope[1]) && !system.remove_point(rope[1]));
    let new = system.add_point(Point::at([9.0, 9.0])).unwrap();
    assert_eq!((system.point(rope[1]), system.position(rope[3]).unwrap().x), (None, 3.0));
    assert!(system.links().map(|(_, ends, _)| ends).eq([[rope[2], rope[3]], [rope[3], rope[4]]]));
    assert_eq!((system.nearest_point([9.0, 8.0], 1.5), system.nearest_point([9.0, 8.0], 0.5)), (Some(new), None));
}

#[test]
fn a_crowd_on_one_spot_spreads_without_speed() {
    let mut system = Particles::new(ParticleSettings::new().gravity([0.0, 0.0]).self_collision(true)).unwrap();
    for _ in 0..500 {
        system.add_point(Point::default().radius(0.1)).unwrap();
    }
    run(&mut system, 60);
    assert!(system.points().all(|(_, point)| point.velocity.norm() == 0.0));
    let mean_distance = system.points().map(|(_, point)| point.position.norm()).sum::<Real>() / 500.0;
    assert!((1.0..3.0).contains(&mean_distance), "{mean_distance}");
}

#[test]
fn wild_edits_leave_every_number_finite() {
    const SIZES: [Real; 7] = [0.0, 1e-12, 0.1, 1.0, 3.0, 1e6, 1e18];
    for seed in 0..30 {
        let (mut random, mut points) = (fastrand::Rng::with_seed(seed), Vec::new());
        let mut system = Particles::new(ParticleSettings::new().self_collision(true).restitution(0.5)).unwrap();
        points.push(system.add_point(Point::default()).unwrap());
        for _ in 0..300 {
            let [a, b, c] = [(); 3].map(|()| points[random.usize(..points.len())]);
            let [p, q, r] = [(); 3].map(|()| SIZES[random.usize(..SIZES.len())]);
            let outcome = match random.u8(..12) {
                0..3 => system.add_point(Point::at([p, -q]).radius(r).mass(q)).map(|point| points.push(point)),
                3 => system.add_link(a, b, Link::rigid().length(p)).map(drop),
                4 => system.add_link(a, b, Link::spring(p, q).tear_strain(r)).map(drop),
                5 => system.add_area(&[a, b, c], p).map(drop),
                6 => system.drag_to(a, [p, q]).and(system.unpin(b)),
                7 => system.apply_force(a, [p, q]).and(system.set_velocity(b, [-r, q])),
                8 => system.cut([p, q], [-r, -q]).map(|_| _ = system.remove_point(a)),
                9 => system.step(p),
                _ => system.step(DT),
            };
            let is_finite = |point: Point| (point.position.sum() + point.velocity.sum()).is_finite();
            assert!(system.points().all(|(_, point)| is_finite(point)), "seed {seed}, after {outcome:?}");
        }
    }
}
