//! A rope or a rod that edits make shorter.

use jostle2d::prelude::*;

use crate::rigs::disc;
use crate::support::{GRAVITY, Shorthands, assert_below, assert_near, auto, direct, soft, spook, top_speed};

fn hang(world: &mut World, is_rope: bool) -> (BodyId, ConstraintId) {
    let (load, rod) = (world.add(disc([0.0, -10.0], 0.3, 5.0)), Distance::at([0.0, 0.0], [0.0, -10.0]));
    let cord = world.join(if is_rope { rod.rope(10.0) } else { rod }, None, load);
    world.run(30);
    (load, cord)
}

fn set_length(world: &mut World, cord: ConstraintId, length: Real) {
    let edit = |cord: &mut Distance| (cord.length, cord.limits) = (Some(length), cord.limits.map(|_| [0.0, length]));
    world.constraint_mut(cord).unwrap().edit(edit).unwrap();
}

#[test]
fn a_load_that_is_hauled_up_flies_on_when_it_is_let_go() {
    for (make, is_rope) in [auto, direct, soft, spook].into_iter().flat_map(|make| [(make, true), (make, false)]) {
        for speed in [0.5, 4.0] {
            let mut world = make();
            let (load, cord) = hang(&mut world, is_rope);
            for step in 1..=60 {
                set_length(&mut world, cord, 10.0 - speed * step as Real / 60.0);
                world.step();
            }
            assert_near("the speed", world.get(load).velocity().y, speed, 0.02 * speed);
            let start = world.get(load).position().y;
            assert_near("the height", start, speed - 10.0, 0.03 * speed);
            world.remove_constraint(cord);
            let rise = speed * speed / (2.0 * GRAVITY);
            assert_near("the rise", world.worst(60, |world| world.get(load).position().y) - start, rise, 0.01 * speed);
        }
    }
}

#[test]
fn edits_once_a_frame_haul_steadily_through_all_its_steps() {
    for make in [auto, direct] {
        let mut world = make();
        world.set_dt(1.0 / 240.0).unwrap();
        let (load, cord) = hang(&mut world, true);
        for frame in 1..=60 {
            set_length(&mut world, cord, 10.0 - 2.0 * frame as Real / 60.0);
            let error = world.worst(4, |world| (world.get(load).velocity().y - 2.0).abs());
            assert!(frame < 10 || error < 0.05, "the speed is {error} m/s off in frame {frame}");
        }
    }
}

#[test]
fn one_edit_moves_the_load_without_throwing_it() {
    for (make, is_rope) in [auto, direct].into_iter().flat_map(|make| [(make, true), (make, false)]) {
        let mut world = make();
        let (load, cord) = hang(&mut world, is_rope);
        set_length(&mut world, cord, 9.0);
        assert_below("the speed", world.worst(60, top_speed), 0.2);
        assert_near("the height", world.get(load).position().y, -9.0, 0.002);
    }
}
