//! Begins less ends are the pairs that overlap.

use std::collections::BTreeSet;

use fastrand::Rng;
use jostle2d_collision::{CollisionWorld, Filter};
use jostle2d_geometry::Geometry;
use jostle2d_math::Pose;

#[test]
fn a_shape_that_slides_along_a_chain_begins_and_ends_once() {
    for is_sensor in [false, true] {
        let mut world = CollisionWorld::new();
        world.add_fixed(&Geometry::chain((0..20).map(|x| [x as f32, 0.0])).unwrap(), Pose::IDENTITY).unwrap();
        let ball = world.add(&Geometry::circle(0.3).unwrap(), Pose::IDENTITY).unwrap();
        world.set_sensor(ball, is_sensor).unwrap();
        let mut events = Vec::new();
        for x in -3..25 {
            world.set_pose(ball, Pose::new([x as f32 + 0.5, 0.2], 0.0)).unwrap();
            assert_eq!(world.contacts().count(), usize::from(!is_sensor && (0..19).contains(&x)));
            events.extend(world.overlap_events().map(|event| (x, event.has_begun, event.is_sensor)));
        }
        assert_eq!(events, [(0, true, is_sensor), (19, false, is_sensor)]);
    }
}

#[test]
fn through_random_edits() {
    let disc = Geometry::circle(0.6).unwrap();
    for seed in 0..20 {
        let (mut random, mut world) = (Rng::with_seed(seed), CollisionWorld::new());
        // Each is an id, and whether it is fixed, a sensor, and filtered out.
        let (mut shapes, mut ignored, mut open) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for _ in 0..300 {
            // On whole numbers, no pair is near the edge of touching.
            let pose = Pose::new([random.u8(..4).into(), random.u8(..4).into()], 0.0);
            let (flag, [a, b]) = (random.bool(), [(); 2].map(|()| random.usize(..shapes.len().max(1))));
            match if shapes.len() < 4 { 0 } else { random.u8(..9) } {
                0 => {
                    let id = if flag { world.add_fixed(&disc, pose) } else { world.add(&disc, pose) };
                    shapes.push((id.unwrap(), flag, false, false));
                }
                1 => assert!(world.remove(shapes.swap_remove(a).0)),
                2 => world.set_sensor(shapes[a].0, flag).map(|()| shapes[a].2 = flag).unwrap(),
                3 => {
                    world.set_filter(shapes[a].0, Filter::new(1, u32::from(!flag))).unwrap();
                    shapes[a].3 = flag;
                }
                4 if a != b => {
                    let pair @ [a, b] = [shapes[a].0.min(shapes[b].0), shapes[a].0.max(shapes[b].0)];
                    world.set_collision_between(a, b, flag).unwrap();
                    let _ = if flag { ignored.remove(&pair) } else { ignored.insert(pair) };
                }
                _ => world.set_pose(shapes[a].0, pose).unwrap(),
            }
            if random.bool() {
                world.contacts().for_each(drop);
                continue;
            }
            for event in world.overlap_events() {
                let pair = [event.shapes[0].min(event.shapes[1]), event.shapes[0].max(event.shapes[1])];
                assert!(if event.has_begun { open.insert(pair) } else { open.remove(&pair) }, "seed {seed}: {event:?}");
            }
            let pairs = shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))).filter(|(a, b)| {
                let distance = (world.pose(a.0).unwrap().position - world.pose(b.0).unwrap().position).norm();
                let may_meet = if a.2 || b.2 { a.2 != b.2 } else { !(a.1 && b.1 || ignored.contains(&[a.0, b.0])) };
                a.0 < b.0 && distance < 1.2 && may_meet && !a.3 && !b.3
            });
            assert_eq!(open, pairs.map(|(a, b)| [a.0, b.0]).collect(), "seed {seed}");
        }
    }
}
