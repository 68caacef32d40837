//! Drawing, copying, saving and refusing.

use jostle2d::particles::{Emitter, Fluid, Point};
use jostle2d::prelude::*;
use jostle2d::{DebugDraw, DrawLayers, DrawStyle, DrawSubject, SimdLevel};

use super::{pour, tank, water};
use crate::support::{Shorthands, assert_at, assert_near, open_air, weightless};

#[test]
fn the_surface_encloses_the_fluid_and_is_drawn_filled() {
    struct Paint(Real);
    impl DebugDraw for Paint {
        fn line(&mut self, _: Vector, _: Vector, _: DrawStyle) {}

        fn fill(&mut self, corners: &[Vector], style: DrawStyle) {
            self.0 += if style.subject == DrawSubject::Fluid { area(corners) } else { 0.0 };
        }
    }
    fn area(outline: &[Vector]) -> Real {
        0.5 * outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| a.perp(b)).sum::<Real>()
    }
    let (mut world, mut paint) = (weightless(), Paint(0.0));
    world.add(Body::fixed().shape(Shape::rectangle(1.0, 1.0)));
    let pool = pour(&mut world, water(0.05), [-2.0, -1.0], [2.0, 1.0]);
    let mut areas: Vec<_> = world.particles(pool).unwrap().surface(1.0).iter().map(|outline| area(outline)).collect();
    areas.sort_by(Real::total_cmp);
    assert_eq!(areas.len(), 2);
    assert_at(Vector::new(areas[0], areas[1]), [-1.0, 8.0], 0.1);
    world.debug_draw(&mut paint, Aabb::new([-9.0; 2], [9.0; 2]), DrawLayers::default());
    assert_near(paint.0, areas[0] + areas[1], 1e-3);
}

/// Two fluids and a boat, with a link that does not collide and an overlap that has begun.
fn harbor() -> World {
    let mut world = open_air();
    world.add(Body::fixed().shape(tank(9.0, 9.0)).shape(Shape::circle(0.2).position([1.0, 0.5]).sensor(true)));
    world.add(Body::dynamic().position([2.0, 3.5]).shape(Shape::rectangle(1.0, 0.5).density(400.0)));
    let pool = pour(&mut world, water(0.1), [0.0; 2], [4.0, 3.0]);
    pour(&mut world, Fluid::new(0.06, 700.0).viscosity(0.1).surface_tension(5.0), [5.0, 0.0], [6.2, 1.2]);
    let system = world.particles_mut(pool).unwrap();
    system.set_settings(system.settings().clone().events(true)).unwrap();
    system.add_emitter(Emitter::new([7.0, 3.0], [-1.0, 0.0], 0.3)).unwrap();
    system.add_drain(Aabb::new([8.0, 0.0], [9.0, 1.0])).unwrap();
    let mut tether = Particles::default();
    let [hook, bob] = [[8.0, 8.0], [8.0, 7.0]].map(|place| tether.add_point(Point::at(place)).unwrap());
    tether.add_link(hook, bob, jostle2d::particles::Link::rigid().collides(false)).and(tether.pin(hook)).unwrap();
    world.add_particles(tether);
    world.run(20);
    world
}

#[test]
fn copies_go_on_with_the_same_bits_and_events() {
    let mut world = harbor();
    let mut threaded = world.clone();
    threaded.set_executor(Executor::with_threads(2).unwrap().with_simd(SimdLevel::Scalar).unwrap());
    let (mut opened, snapshot) = (jostle2d::loader().load(&world.to_bytes()).unwrap(), world.snapshot());
    let (events, hash) = (world.run(30), world.state_hash());
    world.restore(&snapshot);
    for copy in [&mut world, &mut threaded, &mut opened] {
        assert!(copy.run(30) == events && copy.state_hash() == hash);
    }
}

/// It was written by [`harbor`], and must never be written again.
const VERSION_2: &[u8] = include_bytes!("../../fixtures/version_2.world");

#[test]
fn version_2_opens_with_its_fluids() {
    let mut world = jostle2d::loader().load(VERSION_2).unwrap();
    let [pool, oil, tether] = world.particle_systems().map(|(_, system)| system).collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!((pool.settings().fluid, pool.settings().events), (Some(water(0.1)), true));
    assert_eq!(pool.emitters().next().unwrap().1, Emitter::new([7.0, 3.0], [-1.0, 0.0], 0.3));
    assert_eq!(pool.drains().next().unwrap().1, Aabb::new([8.0, 0.0], [9.0, 1.0]));
    assert_eq!(oil.settings().fluid, Some(Fluid::new(0.06, 700.0).viscosity(0.1).surface_tension(5.0)));
    assert_eq!((oil.point_count(), tether.links().next().unwrap().2.collides), (100, false));
    world.clear();
    assert!(world.run(1).iter().any(|event| matches!(event, Event::EndParticleSensor(_))));
}

#[test]
fn bad_values_and_too_many_points_are_refused() {
    let bad = [
        Fluid::new(0.0, 1.0),
        Fluid::new(0.1, -1.0),
        Fluid::new(1e5, 1e9),
        water(0.1).viscosity(Real::NAN),
        water(0.1).viscosity(101.0),
        water(0.1).surface_tension(-1.0),
    ];
    assert!(bad.iter().all(|&fluid| Particles::new(ParticleSettings::new().fluid(fluid)).is_err()));
    let mut pool = Particles::new(ParticleSettings::new().fluid(water(0.1))).unwrap();
    for side in [100.1, 1e9] {
        let error = pool.fill(&Geometry::rectangle(side, side).unwrap(), Pose::IDENTITY).unwrap_err();
        assert!(error.to_string().contains("1,000,000"), "{error}");
    }
    assert!(pool.fill(&Geometry::plane(), Pose::IDENTITY).is_err());
    assert!(pool.add_emitter(Emitter::new([0.0; 2], [1.0, 0.0], 0.0)).is_err() && pool.add_drain(Aabb::EMPTY).is_err());
    assert_eq!((pool.point_count(), pool.emitters().count(), pool.drains().count()), (0, 0, 0));
    assert!(Particles::default().fill(&Geometry::circle(1.0).unwrap(), Pose::IDENTITY).is_err());
}
