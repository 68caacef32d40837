//! Each query against a look at every shape, through random edits.

use std::collections::BTreeSet;

use fastrand::Rng;
use jostle2d::prelude::*;
use jostle2d::{Hit, ShapeRef};

use crate::clutter::{cluttered, edit, place};
use crate::support::{Shorthands, assert_at, assert_near, ball, grounded, unit_box, weightless};

/// Calls `check` after each edit, with the shapes that a query with this mask looks at.
fn through_edits(seed: u64, mut check: impl FnMut(&World, &mut Rng, u32, Vec<ShapeRef<'_>>)) {
    let mut random = Rng::with_seed(seed);
    let mut world = cluttered(&mut random);
    for _ in 0..600 {
        edit(&mut world, &mut random);
        if random.u8(..4) == 0 {
            world.step();
        }
        world.validate().unwrap();
        let mask = random.u32(1..4);
        let shapes = world.bodies().filter(|body| body.is_enabled()).flat_map(|body| body.shapes());
        let seen = shapes.filter(|shape| shape.filter().group() & mask != 0 && shape.responds() && !shape.is_sensor());
        check(&world, &mut random, mask, seen.collect());
    }
}

/// The first hit of each shape must be as expected, and the list in order.
#[track_caller]
fn assert_firsts(found: &[Hit], expected: impl Iterator<Item = (ShapeId, Real)>) -> usize {
    assert!(found.is_sorted_by_key(|hit| hit.distance));
    let mut shapes: BTreeSet<_> = found.iter().map(|hit| hit.shape).collect();
    for (shape, distance) in expected {
        assert!(shapes.remove(&shape), "{shape:?} was missed");
        assert_near(found.iter().find(|hit| hit.shape == shape).unwrap().distance, distance, 5e-3);
    }
    assert_eq!(shapes, BTreeSet::new());
    found.len()
}

#[test]
fn rays_find_what_brute_force_finds() {
    let mut hits = 0;
    through_edits(1, |world, random, mask, shapes| {
        let (query, ray) =
            (world.query().mask(mask), Ray::between(place(random), place(random)).back_faces(random.bool()));
        let expected = shapes
            .iter()
            .filter_map(|shape| Some((shape.id(), shape.geometry().cast_ray(shape.pose(), ray).unwrap()?.distance)));
        let all = query.cast_ray_all(ray).unwrap();
        hits += assert_firsts(&all, expected);
        assert_eq!(query.cast_ray(ray).unwrap(), all.first().copied());
        assert_eq!(
            query.cast_ray_any(ray).unwrap().is_some_and(|any| all.iter().any(|hit| hit.shape == any.shape)),
            !all.is_empty()
        );
    });
    assert!(hits > 300, "{hits}");
}

fn probe(random: &mut Rng) -> (Geometry, Pose) {
    let geometries = [Geometry::circle(0.4), Geometry::rectangle(1.0, 0.4), Geometry::capsule(0.8, 0.2)];
    (geometries[random.usize(..3)].clone().unwrap(), Pose::new(place(random), random.f32()))
}

#[test]
fn shape_casts_find_what_brute_force_finds() {
    let mut hits = 0;
    through_edits(2, |world, random, mask, shapes| {
        let (query, (geometry, pose), way) = (world.query().mask(mask), probe(random), place(random));
        let cast = |shape: &ShapeRef<'_>| shape.geometry().cast_shape(shape.pose(), &geometry, pose, way).unwrap();
        let all = query.cast_shape_all(&geometry, pose, way).unwrap();
        hits += assert_firsts(&all, shapes.iter().filter_map(|shape| Some((shape.id(), cast(shape)?.distance))));
        assert_eq!(query.cast_shape(&geometry, pose, way).unwrap(), all.first().copied());
    });
    assert!(hits > 300, "{hits}");
}

#[test]
fn points_find_what_brute_force_finds() {
    let mut inside = 0;
    through_edits(3, |world, random, mask, shapes| {
        let (query, point) = (world.query().mask(mask), place(random));
        let holders = shapes.iter().filter(|shape| shape.geometry().contains(shape.pose().to_local(point)));
        let holders: BTreeSet<_> = holders.map(|shape| shape.id()).collect();
        assert_eq!(query.at_point(point, 0.0).unwrap().iter().map(|hit| hit.shape).collect::<BTreeSet<_>>(), holders);
        let nearest = query.nearest(point, Real::INFINITY).unwrap().unwrap();
        assert_eq!(nearest.distance <= 0.0, !holders.is_empty());
        inside += holders.len();
        if holders.is_empty() {
            // No ray finds anything nearer, and one that is aimed at it finds it.
            let reach = |direction: Vector| {
                query
                    .cast_ray(Ray::new(point, direction).back_faces(true))
                    .unwrap()
                    .map_or(Real::MAX, |hit| hit.distance)
            };
            assert!((0..64).all(|i| reach(Rotation::new(0.1 * i as Real) * Vector::x()) > nearest.distance - 1e-4));
            assert_at(nearest.point + nearest.normal * nearest.distance, point, 1e-4);
            assert!(query.at_point(nearest.point, 1e-4).unwrap().iter().any(|hit| hit.shape == nearest.shape));
            assert_eq!(query.nearest(point, 0.99 * nearest.distance).unwrap(), None);
        }
    });
    assert!(inside > 50, "{inside}");
}

/// Whether a shape overlaps a geometry, by the narrow phase's kernels. `None` if it is too close to call.
fn overlaps(shape: ShapeRef<'_>, geometry: &Geometry, pose: Pose) -> Option<bool> {
    let patches = shape.geometry().contacts(shape.pose(), geometry, pose, 0.02).unwrap();
    let gap = patches.iter().flat_map(|patch| patch.points()).map(|point| point.gap).fold(Real::MAX, Real::min);
    let is_buried = shape.geometry().contains(shape.pose().to_local(pose.position));
    let is_sided = matches!(shape.geometry().form(), Form::Heightfield { .. } | Form::Chain { .. });
    (is_buried || gap < -0.02 || (gap > 0.02 && !is_sided)).then_some(is_buried || gap < 0.0)
}

#[test]
fn overlaps_find_what_brute_force_finds() {
    let mut hits = 0;
    through_edits(4, |world, random, mask, shapes| {
        let (query, (geometry, pose), middle) = (world.query().mask(mask), probe(random), place(random));
        let in_box = query.overlapping_box(Aabb::new(middle, middle).padded(0.7)).unwrap();
        let cases = [
            (query.overlapping(&geometry, pose, 0.0).unwrap(), geometry, pose),
            (in_box, Geometry::rectangle(1.4, 1.4).unwrap(), Pose::new(middle, 0.0)),
        ];
        for (found, geometry, pose) in cases {
            hits += found.len();
            assert!(found.iter().all(|hit| shapes.iter().any(|shape| shape.id() == hit.shape)));
            for &shape in &shapes {
                let is_found = found.iter().any(|hit| hit.shape == shape.id());
                assert!(
                    overlaps(shape, &geometry, pose).is_none_or(|expected| expected == is_found),
                    "{shape:?} {is_found}"
                );
            }
        }
    });
    assert!(hits > 300, "{hits}");
}

#[test]
fn an_overlap_says_how_to_get_out() {
    let (world, _) = grounded();
    let hit = world.query().overlapping(&Geometry::circle(0.5).unwrap(), Pose::new([7.0, 0.2], 0.0), 0.0).unwrap()[0];
    assert_eq!((hit.point, hit.normal, hit.distance), (Vector::new(7.0, 0.0), Vector::y(), -0.3));
}

#[test]
fn filters_narrow_a_query() {
    let mut world = weightless();
    let disc = |x: Real| Body::fixed().position([x, 0.0]).user_data(x as u64);
    let sensor = world.add(disc(1.0).shape(Shape::circle(0.1).sensor(true)));
    let shy = world.add(disc(2.0).shape(Shape::circle(0.1).filter(Filter::new(1, 2))));
    let plain = world.add(disc(3.0).shape(Shape::circle(0.1)));
    let other = world.add(disc(4.0).shape(Shape::circle(0.1).filter(Filter::new(4, 1))));
    let (ray, body) = (Ray::new([0.0; 2], [1.0, 0.0]), |hit: jostle2d::Result<Option<Hit>>| hit.unwrap().unwrap().body);
    assert_eq!(body(world.query().cast_ray(ray)), shy);
    assert_eq!(body(world.query().sensors(true).cast_ray(ray)), sensor);
    assert_eq!(body(world.query().filter(Filter::default()).cast_ray(ray)), plain);
    assert_eq!(body(world.query().excluding(shy).cast_ray(ray)), plain);
    assert_eq!(body(world.query().mask(4).cast_ray(ray)), other);
    assert_eq!(body(world.query().only(|shape| shape.body().user_data() > 3).cast_ray(ray)), other);
}

#[test]
fn many_threads_get_the_same_answers() {
    let world = cluttered(&mut Rng::with_seed(5));
    let answers = || {
        let mut random = Rng::with_seed(6);
        (0..200)
            .map(|_| world.query().cast_ray(Ray::between(place(&mut random), place(&mut random))))
            .collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        assert!([(); 3].map(|()| scope.spawn(answers)).into_iter().all(|thread| thread.join().unwrap() == answers()))
    });
}

#[test]
fn a_bodys_contacts_are_right_before_the_first_step_and_after_an_edit() {
    let (mut world, ground) = grounded();
    let (lower, upper) = (world.add(unit_box(0.0, 0.5)), world.add(ball(0.0, 1.5)));
    let others =
        |world: &World| world.get(lower).contacts().iter().map(|contact| contact.other_body).collect::<Vec<_>>();
    assert_eq!(others(&world), [ground, upper]);
    world.run(120);
    let on_ground = &world.get(lower).contacts()[0];
    assert_eq!((on_ground.patch.normal(), on_ground.patch.points().len()), (Vector::y(), 2));
    assert_near(on_ground.impulse, 20.0 / 60.0, 1e-3);
    world.edit(upper).set_position([0.0, 1.6]).unwrap();
    assert_eq!(others(&world), [ground]);
}

#[test]
fn bad_questions_are_refused() {
    let (world, _) = grounded();
    let (query, disc) = (world.query(), Geometry::circle(1.0).unwrap());
    assert!(query.at_point([Real::NAN, 0.0], 0.0).is_err() && query.at_point([0.0; 2], -1.0).is_err());
    assert!(query.nearest([0.0; 2], Real::NAN).is_err() && query.overlapping_box(Aabb::EMPTY).is_err());
    assert!(query.cast_shape(&disc, Pose::IDENTITY, [Real::INFINITY, 0.0]).is_err());
    assert!(query.overlapping(&Geometry::plane(), Pose::IDENTITY, 0.0).is_err());
}

#[test]
fn a_batch_of_rays_hits_what_each_would_alone() {
    let mut random = Rng::with_seed(17);
    let (mut world, mut hits) = (cluttered(&mut random), Vec::new());
    for (threads, count) in [(1, 300), (3, 2000), (2, 1), (2, 0), (4, 129)] {
        world.set_executor(Executor::with_threads(threads).unwrap());
        let rays: Vec<_> = (0..count).map(|_| Ray::between(place(&mut random), place(&mut random))).collect();
        let query = world.query().mask(1);
        query.cast_rays(&rays, &mut hits).unwrap();
        assert_eq!(hits, Vec::from_iter(rays.iter().map(|&ray| query.cast_ray(ray).unwrap())));
        assert!(hits.iter().flatten().count() >= count / 10);
    }
    let (before, good) = (hits.clone(), Ray::between([0.0, 0.0], [1.0, 0.0]));
    assert!(world.query().cast_rays(&[good, Ray::between([Real::NAN, 0.0], [1.0, 0.0])], &mut hits).is_err());
    assert_eq!(hits, before);
}

#[test]
fn the_awake_poses_are_those_of_the_awake_bodies() {
    through_edits(18, |world, random, _, _| {
        let loaded = (random.u8(..20) == 0).then(|| jostle2d::loader().load(&world.to_bytes()).unwrap());
        let listed: BTreeSet<_> = world.awake_poses().iter().map(|awake| awake.body).collect();
        assert_eq!(
            listed,
            world
                .bodies()
                .filter(|body| body.is_enabled() && body.body_type() != BodyType::Static && !body.is_asleep())
                .map(|body| body.id())
                .collect()
        );
        assert_eq!(listed.len(), world.awake_poses().len());
        for awake in loaded.as_ref().unwrap_or(world).awake_poses() {
            assert_eq!(awake.pose, world.get(awake.body).pose());
        }
    });
}

#[test]
fn each_exclusion_adds_to_the_last() {
    let mut world = crate::support::weightless();
    let row = [1.0, 3.0, 5.0].map(|x| world.add(crate::support::ball(x, 0.0)));
    let hit = world.query().excluding(row[0]).excluding(row[1]).cast_ray(Ray::new([0.0, 0.0], [1.0, 0.0])).unwrap();
    assert_eq!(hit.map(|hit| hit.body), Some(row[2]));
}
