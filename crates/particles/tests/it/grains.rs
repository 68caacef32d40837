use jostle2d_math::{Real, Vector};
use jostle2d_parallel::{Executor, SimdLevel};
use jostle2d_particles::{Cloth, Link, Particles, Point};

use crate::{assert_near, momentum, place, run, weightless};

fn colliding(restitution: Real) -> Particles {
    Particles::new(weightless().self_collision(true).friction(0.0).restitution(restitution)).unwrap()
}

fn energy(system: &Particles) -> Real {
    system.points().map(|(_, point)| 0.5 * point.mass * point.velocity.norm_squared()).sum()
}

/// Discs of many sizes, a little apart, that fly toward their middle.
fn cloud(restitution: Real, side: usize) -> Particles {
    let (mut random, mut system) = (fastrand::Rng::with_seed(3), colliding(restitution));
    for index in 0..side * side {
        let position = Vector::new((index % side) as Real, (index / side) as Real).add_scalar(-0.5 * side as Real);
        let velocity = Vector::new(random.f32(), random.f32()) * 4.0 - position * (8.0 / side as Real);
        let disc = Point::at(position).radius(0.1 + 0.3 * random.f32()).mass(0.5 + random.f32());
        system.add_point(disc.velocity(velocity)).unwrap();
    }
    system
}

#[test]
fn discs_collide_by_the_book_at_any_speed() {
    for (restitution, speed) in [(0.0, 3.0), (0.5, 3.0), (1.0, 3.0), (1.0, 200.0)] {
        let mut system = colliding(restitution);
        let discs = [Point::at([-2.0, 0.0]).velocity([speed, 0.0]), Point::default().mass(3.0)];
        let [light, heavy] = discs.map(|disc| system.add_point(disc.radius(0.1)).unwrap());
        run(&mut system, 60);
        let given = speed * (1.0 + restitution) / 4.0;
        assert_near(system.point(heavy).unwrap().velocity.x, given, 1e-3 * speed);
        assert_near(system.point(light).unwrap().velocity.x, speed - 3.0 * given, 1e-3 * speed);
        assert_near(place(&system, heavy).x, given * (1.0 - 1.8 / speed), 0.005 * speed);
    }
}

#[test]
fn an_elastic_gas_keeps_its_energy_and_momentum() {
    let mut system = cloud(1.0, 20);
    let before = (energy(&system), momentum(&system));
    run(&mut system, 180);
    assert_near(energy(&system) / before.0, 1.0, 0.01);
    assert_near((momentum(&system) - before.1).norm(), 0.0, 0.05);
}

#[test]
fn no_pair_is_missed_among_mixed_sizes_and_far_strays() {
    let mut system = cloud(0.0, 24);
    system.add_point(Point::at([-25.0, 0.0]).radius(6.0).mass(5.0).velocity([9.0, 0.0])).unwrap();
    system.add_point(Point::at([1e6, -3e5]).radius(0.2)).unwrap();
    let before = energy(&system);
    for _ in 0..12 {
        run(&mut system, 15);
        let discs: Vec<_> = system.points().map(|(_, disc)| disc).collect();
        for (index, a) in discs.iter().enumerate() {
            let overlap = |b: &Point| (a.radius + b.radius - (a.position - b.position).norm()) / a.radius.min(b.radius);
            let worst = discs[..index].iter().map(overlap).fold(0.0, Real::max);
            assert!(worst < 0.5, "disc {index} overlaps another by {worst} radii");
        }
    }
    assert!(energy(&system) < 0.8 * before);
}

#[test]
fn linked_points_and_ghosts_do_not_collide() {
    let mut system = colliding(0.0);
    let discs = [Point::default(), Point::at([0.1, 0.0]), Point::at([0.0, 0.1]).collides(false)];
    let discs = discs.map(|disc| system.add_point(disc.radius(0.5)).unwrap());
    let link = system.add_link(discs[0], discs[1], Link::spring(0.0, 0.0)).unwrap();
    run(&mut system, 10);
    assert_eq!(place(&system, discs[1]).x, 0.1);
    system.remove_link(link);
    run(&mut system, 120);
    assert_near((place(&system, discs[1]) - place(&system, discs[0])).norm(), 1.0, 0.02);
    assert_eq!((place(&system, discs[2]).y, energy(&system)), (0.1, 0.0));
}

#[test]
fn threads_instructions_and_cloning_change_no_bit() {
    let mut start = cloud(0.3, 70);
    let cloth = Cloth::new([40.0, 0.0], [50.0, 10.0], 11, 11).shear(Link::spring(50.0, 1.0));
    start.add_cloth(cloth.point(Point::default().radius(0.3).velocity([-20.0, 0.0]))).unwrap();
    run(&mut start, 20);
    let levels = [SimdLevel::Scalar, SimdLevel::Sse2, SimdLevel::Neon].map(|level| Executor::serial().with_simd(level));
    let mut clones = Vec::new();
    for executor in levels.into_iter().flatten().chain(Executor::with_threads(3)) {
        clones.push(start.clone());
        clones.last_mut().unwrap().set_executor(executor);
    }
    run(&mut start, 15);
    for mut clone in clones {
        run(&mut clone, 15);
        assert!(clone.points().eq(start.points()));
    }
}
