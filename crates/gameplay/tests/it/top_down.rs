//! Vehicles, ground friction, the mouse, and a character that is seen from above.

use jostle2d_gameplay::assemblies::Ragdoll;
use jostle2d_gameplay::{Character, DragTool, GroundFriction, Vehicle};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, Connect, Shape, World};

use crate::support::{GRAVITY, Stage, assert_near, run, stages, world};

fn weightless_stages() -> [Stage; 2] {
    stages().map(|mut stage| {
        stage.world.set_gravity([0.0; 2]).unwrap();
        stage
    })
}

#[test]
fn a_puck_slides_straight_for_its_stopping_distance_and_sleeps() {
    for mut stage in weightless_stages() {
        let puck = Body::dynamic().velocity(stage.at(3.0, 4.0)).angular_velocity(9.0).shape(stage.rectangle(1.0, 0.5));
        let puck = stage.add(puck);
        stage.world.add_constraint(GroundFriction::new(2.5 * stage.scale).to_world(puck)).unwrap();
        stage.world.body_mut(puck).unwrap().set_mass(7.0).unwrap();
        run(&mut stage.world, 180, &mut ());
        assert!((stage.place(puck) - Vector::new(3.0, 4.0)).norm() < 0.02, "{}", stage.place(puck));
        assert!(stage.body(puck).is_asleep());
        run(&mut stage.world, 60, &mut |world: &mut World| {
            world.body_mut(puck).unwrap().apply_force([17.0 * stage.scale, 0.0]).unwrap()
        });
        assert_near(stage.place(puck).x, 3.0, 0.02);
    }
}

fn vehicle(stage: &mut Stage, speed: Real) -> Vehicle {
    let chassis =
        stage.add(Body::dynamic().mass(1000.0).velocity([0.0, speed * stage.scale]).shape(stage.rectangle(2.0, 4.0)));
    Vehicle::new(&mut stage.world, chassis, [0.0, 1.0]).unwrap()
}

#[test]
fn a_vehicle_speeds_up_brakes_to_a_stop_and_reverses() {
    for mut stage in weightless_stages() {
        let (car, scale) = (vehicle(&mut stage, 0.0), stage.scale);
        let world = &mut stage.world;
        car.set_engine_force(world, 4000.0 * scale).and(car.set_top_speed(world, 10.0 * scale)).unwrap();
        run(world, 120, &mut ());
        assert_near(car.speed(world).unwrap() / scale, 8.0, 0.01);
        run(world, 120, &mut ());
        assert_near(car.speed(world).unwrap() / scale, 10.0, 0.01);

        let start = world.body(car.chassis()).unwrap().position();
        let mut brake = |world: &mut World| {
            car.set_engine_force(world, 0.0).and(car.set_brake_force(world, 5000.0 * scale)).unwrap()
        };
        run(world, 180, &mut brake);
        assert_near((world.body(car.chassis()).unwrap().position() - start).y / scale, 10.0, 0.05);
        assert!(world.body(car.chassis()).unwrap().is_asleep());

        car.set_engine_force(world, -2000.0 * scale)
            .and(car.set_brake_force(world, 0.0))
            .and(car.set_top_speed(world, None))
            .unwrap();
        run(world, 60, &mut ());
        assert_near(car.speed(world).unwrap() / scale, -2.0, 0.01);
    }
}

#[test]
fn a_vehicle_turns_on_the_circle_of_its_steering_and_skids_past_its_grip() {
    for mut stage in weightless_stages() {
        let car = vehicle(&mut stage, 6.0);
        car.set_steering(&mut stage.world, 0.3).unwrap();
        run(&mut stage.world, 60, &mut ());
        let speed = car.speed(&stage.world).unwrap();
        run(&mut stage.world, 600, &mut ());
        // The wheelbase is 2.8 m.
        let radius = car.speed(&stage.world).unwrap() / stage.body(car.chassis()).angular_velocity() / stage.scale;
        assert_near(radius, 2.8 / Real::tan(0.3), 0.1);
        assert_near(car.speed(&stage.world).unwrap() / speed, 1.0, 0.03);
    }
    for mut stage in weightless_stages() {
        let car = vehicle(&mut stage, 0.0);
        stage.set_velocity(car.chassis(), [10.0, 0.0]);
        run(&mut stage.world, 120, &mut ());
        assert_near(stage.place(car.chassis()).x, 100.0 / (2.0 * GRAVITY), 0.05);
    }
}

#[test]
fn the_mouse_carries_a_body_but_not_through_a_wall() {
    for mut stage in stages() {
        let floor = stage.floor();
        stage.block([5.0, 0.0], [5.05, 50.0]);
        let load = stage.block_of(Body::dynamic(), [-0.5, 0.0], [0.5, 1.0], |shape| shape);
        let (mut mouse, [miss, edge, up, beyond]) =
            (DragTool::new(), [[2.0, -0.1], [0.0, 1.03], [2.0, 4.0], [40.0, 4.0]].map(|[x, y]| stage.at(x, y)));
        assert_eq!(mouse.grab(&mut stage.world, miss), Ok(None), "{floor:?} is not dynamic");
        assert_eq!(mouse.grab(&mut stage.world, edge), Ok(Some(load)));
        mouse.move_to(&mut stage.world, up).unwrap();
        run(&mut stage.world, 120, &mut ());
        assert!((stage.meters(stage.body(load).to_world(stage.at(0.0, 0.53))) - Vector::new(2.0, 4.0)).norm() < 0.1);
        mouse.move_to(&mut stage.world, beyond).unwrap();
        run(&mut stage.world, 120, &mut ());
        assert!(stage.place(load).x < 4.52);
        stage.world.remove_body(load);
        assert_eq!((mouse.move_to(&mut stage.world, up), mouse.held(&stage.world)), (Ok(()), None));
    }
}

#[test]
fn the_mouse_pulls_with_its_cap_and_lifts_a_ragdoll_by_the_hand() {
    let mut space = world([0.0; 2]);
    let ball = space.add_body(Body::dynamic().mass(2.0).shape(Shape::circle(1.0))).unwrap();
    let mut mouse = DragTool::new().max_force(6.0);
    mouse.grab(&mut space, [0.0; 2]).and(mouse.move_to(&mut space, [100.0, 0.0])).unwrap();
    run(&mut space, 60, &mut ());
    mouse.release(&mut space);
    run(&mut space, 60, &mut ());
    assert_near(space.body(ball).unwrap().velocity().x, 3.0, 0.01);

    let mut room = world([0.0, -GRAVITY]);
    let doll = Ragdoll::new([0.0; 2], 1.8).add_to(&mut room).unwrap();
    let (mut mouse, hand) = (DragTool::new(), room.body(doll.bodies()[4]).unwrap().position());
    mouse.grab(&mut room, hand).and(mouse.move_to(&mut room, [0.0, 5.0])).unwrap();
    run(&mut room, 300, &mut ());
    assert_near(room.body(doll.bodies()[4]).unwrap().position().y, 5.0, 0.4);
}

#[test]
fn a_character_seen_from_above_slides_along_walls_into_a_corner_and_pushes() {
    for mut stage in weightless_stages() {
        stage.fixed(stage.tiles([-1.0, -2.0], [20, 20], 0.5, |column, row| row == 0 || column == 19));
        let load = stage.block_of(Body::dynamic(), [7.0, 1.0], [8.4, 2.0], |shape| shape);
        stage.world.add_constraint(GroundFriction::new(5.0 * stage.scale).to_world(load)).unwrap();
        let mut hero = Character::capsule(stage.scale, stage.scale).add_to(&mut stage.world).unwrap();
        for (velocity, steps, place) in
            [([2.0, -3.0], 60, [2.0, -1.0]), ([4.0, -3.0], 120, [8.0, -1.0]), ([0.0, 2.0], 120, [8.0, 3.0])]
        {
            for _ in 0..steps {
                hero.set_velocity(stage.at(velocity[0], velocity[1])).unwrap();
                stage.world.step_with(&mut hero);
            }
            assert!((stage.place(hero.body()) - Vector::from(place)).norm() < 0.08, "{}", stage.place(hero.body()));
        }
        assert_near(stage.place(load).y, 4.0, 0.1);
    }
}

#[test]
fn a_vehicle_that_skids_sideways_slows_by_its_grip() {
    for mut stage in weightless_stages() {
        let (car, scale) = (vehicle(&mut stage, 0.0), stage.scale);
        car.set_grip(&mut stage.world, 1500.0 * scale, 1500.0 * scale).unwrap();
        stage.set_velocity(car.chassis(), [10.0, 0.0]);
        run(&mut stage.world, 60, &mut ());
        assert_near(stage.body(car.chassis()).velocity().x / scale, 7.0, 0.01);
    }
}
