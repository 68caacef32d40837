use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::RunSystemOnce;

use crate::support::*;

#[test]
fn a_ball_falls_and_lands_at_any_scale_and_step_rate() {
    for (meter, hertz) in [(0.1, 240), (1.0, 30), (50.0, 64), (1000.0, 120)] {
        let mut app = app_with(PhysicsPlugin::pixels_per_meter(meter).without_interpolation());
        let step = Duration::from_secs(1) / hertz;
        app.insert_resource(Time::<Fixed>::from_duration(step)).set_frame(step);
        app.spawn(floor());
        let ball =
            app.spawn((RigidBody::DYNAMIC, Collider::circle(0.5 * meter), Transform::from_xyz(0.0, 9.0 * meter, 7.0)));
        app.play(hertz as usize);
        assert_near(app.place(ball).y / meter, 9.0 - 0.5 * GRAVITY, 0.05);
        assert_near(app.get::<Velocity>(ball).linear.y / meter, -GRAVITY, 0.001);
        app.play(hertz as usize);
        assert_near(app.place(ball).y / meter, 0.5, 0.01);
        assert_eq!(app.get::<GlobalTransform>(ball).translation().z, 7.0);
    }
}

#[test]
fn a_transform_is_smooth_in_frames_and_exact_in_steps() {
    let mut app = app_with(PhysicsPlugin::default());
    app.set_frame(STEP / 5);
    let puck = app.spawn((RigidBody::KINEMATIC, Velocity { linear: Vec2::X * 64.0, angular: 64.0 }));
    app.add_systems(FixedUpdate, move |all: Query<&Transform>, mut steps: Local<f32>| {
        assert_near(all.get(puck).unwrap().translation.x, *steps, 1e-5);
        *steps += 1.0;
    });
    app.play(5);
    for frame in 0..50 {
        let own = app.get::<Transform>(puck);
        assert_near(own.translation.x, 0.2 * frame as f32, 1e-4);
        assert!(own.rotation.angle_between(Quat::from_rotation_z(0.2 * frame as f32)) < 2e-3);
        app.update();
    }
    assert_eq!(app.physics().steps(), 11);
}

#[test]
fn writing_a_transform_teleports_only_what_was_written() {
    let mut app = app_with(PhysicsPlugin::default());
    app.set_frame(STEP / 2);
    let ship = app.spawn((RigidBody::KINEMATIC, Velocity::linear(64.0, 0.0)));
    for frame in 0..21 {
        // Aiming in each frame must not hold it back, though its position is interpolated.
        app.edit::<Transform>(ship).rotation = Quat::from_rotation_z(0.5 * frame as f32);
        app.update();
    }
    assert_near(app.body(ship).position().x, 10.0, 1e-5);
    assert_near(app.body(ship).angle(), 10.0, 1e-4);
    app.edit::<Transform>(ship).translation.y = 50.0;
    app.update();
    // It is not drawn on its way there.
    assert_at(app.place(ship), [10.0, 50.0], 1e-5);
    assert_at(app.body(ship).position(), [11.0, 50.0], 1e-5);
}

#[test]
fn changes_to_a_body_reach_the_world() {
    let mut app = app();
    let ball = app.spawn((RigidBody::STATIC, Collider::circle(0.5)));
    app.play(2);
    *app.edit(ball) = RigidBody { mass: Some(2.0), gravity_scale: 0.0, ..RigidBody::DYNAMIC };
    app.edit::<Velocity>(ball).linear.x = 3.0;
    app.play(64);
    assert_at(app.place(ball), [3.0, 0.0], 1e-4);
    app.on(ball).insert(Forces { force: Vec2::Y * 128.0, impulse: Vec2::X * -6.0, ..Forces::default() });
    app.play(3);
    assert_at(app.get::<Velocity>(ball).linear, [0.0, 1.0], 1e-5);
    app.edit::<RigidBody>(ball).linear_damping = 1.0;
    app.play(64);
    assert_near(app.get::<Velocity>(ball).linear.y, (-1.0f32).exp(), 0.005);
    app.on(ball).insert((RigidBody::STATIC, floor()));
    app.update();
    assert_eq!(*app.get::<Velocity>(ball), Velocity::default());
    assert_eq!(app.body(ball).shapes().next().unwrap().geometry(), &Geometry::plane());
}

#[test]
fn despawning_cleans_up_though_no_step_comes_for_many_frames() {
    let mut app = app();
    let ball = app.spawn((ball(0.0, 0.0), children![Collider::circle(1.0), Field::wind(Vec2::X)]));
    let joint = app.spawn(Joint::to_world(ball, Revolute::at([0.0, 1.0])));
    let count = |app: &App| {
        let world = app.physics();
        [world.body_count(), world.stats().shapes, world.constraints().count(), world.controllers().count()]
    };
    app.update();
    assert_eq!(count(&app), [1, 2, 1, 1]);
    app.set_frame(Duration::ZERO);
    app.on(ball).despawn();
    app.play(5);
    assert_eq!(count(&app), [0; 4]);
    app.on(joint).despawn();
    app.update();
    assert_eq!((app.physics().body_of(ball), app.physics().constraint_of(joint)), (None, None));
}

#[test]
fn a_disabled_entity_stands_aside_and_comes_back() {
    let mut app = space();
    let ball = app.spawn((ball(0.0, 0.0), Velocity::linear(64.0, 0.0)));
    app.update();
    app.on(ball).insert(Disabled);
    app.play(5);
    assert!(app.physics().search().nearest(Vec2::ZERO, 99.0).unwrap().is_none());
    app.on(ball).remove::<Disabled>();
    app.update();
    assert_at(app.place(ball), [2.0, 0.0], 1e-5);
}

#[test]
fn a_body_under_a_parent_moves_in_the_world_and_is_carried_by_it() {
    let mut app = space();
    let level = app.spawn(at(10.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0)));
    let ball = app.spawn((ball(1.0, 0.0), Velocity::linear(0.0, 4.0), ChildOf(level)));
    app.play(64);
    assert_at(app.body(ball).position(), [10.0, 6.0], 1e-4);
    assert_at(app.get::<GlobalTransform>(ball).translation().truncate(), [10.0, 6.0], 1e-4);
    assert_near(app.body(ball).mass(), PI, 1e-4);
    app.edit::<Velocity>(ball).linear = Vec2::ZERO;
    app.edit::<Transform>(level).translation.x = 20.0;
    app.update();
    assert_at(app.body(ball).position(), [20.0, 6.0], 1e-4);
    app.on(ball).remove::<ChildOf>();
    app.update();
    assert_at(app.body(ball).position(), [3.0, 0.0], 1e-4);
    assert_near(app.body(ball).mass(), 0.25 * PI, 1e-4);
}

#[test]
fn what_sleeps_is_not_written_to() {
    #[derive(Resource, Default)]
    struct Written(usize);

    let mut app = app_with(PhysicsPlugin::default());
    app.spawn(floor());
    (0..3000).for_each(|index| _ = app.spawn(ball(2.0 * index as f32, 0.5)));
    app.spawn(ball(-9.0, 999.0));
    let count = |changed: Query<(), Or<(Changed<Transform>, Changed<Velocity>)>>, mut written: ResMut<Written>| {
        written.0 = changed.count();
    };
    app.init_resource::<Written>().add_systems(Last, count).play(50);
    assert_eq!(app.world().resource::<Written>().0, 1);
    assert_eq!(app.physics().executor().threads(), bevy_tasks::ComputeTaskPool::get().thread_num());
}

#[test]
fn the_sets_run_in_order_in_a_schedule_of_ones_own() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Tick;

    let mut app = app_with(PhysicsPlugin::default().in_schedule(Tick));
    let puck = app.spawn(RigidBody::KINEMATIC);
    let push = |mut own: Single<&mut Velocity>| own.linear.x = 64.0;
    let between = move |physics: Res<PhysicsWorld>, own: Single<&Transform>| {
        let body = physics.body(physics.body_of(puck).unwrap()).unwrap();
        assert_near(body.position().x - own.translation.x, 1.0, 1e-5);
    };
    app.add_systems(Tick, push.after(PhysicsSystems::Prepare).before(PhysicsSystems::Sync));
    app.add_systems(Tick, between.after(PhysicsSystems::Step).before(PhysicsSystems::Writeback));
    app.play(3);
    (0..2).for_each(|_| app.world_mut().run_schedule(Tick));
    assert_at(app.place(puck), [2.0, 0.0], 1e-5);
}

#[test]
fn the_engine_can_be_reached_for_the_rest() {
    let mut app = space();
    let ball = app.spawn(ball(0.0, 0.0));
    app.play(64);
    let shove = move |mut physics: ResMut<PhysicsWorld>| -> Result {
        let id = physics.body_of(ball).unwrap();
        physics.body_mut(id)?.set_position([0.0, 7.0])?;
        Ok(physics.body_mut(id)?.apply_impulse([0.25 * PI * 64.0, 0.0])?)
    };
    app.world_mut().run_system_once::<_, Result, _>(shove).unwrap().unwrap();
    app.update();
    assert_at(app.place(ball), [1.0, 7.0], 1e-4);
}

#[test]
fn a_field_follows_its_entity() {
    let mut app = app();
    let sea = app.spawn((Field::water(40.0, 10.0, 2.0), at(0.0, -5.0)));
    let raft = app.spawn((RigidBody::DYNAMIC, Collider::rectangle(3.0, 0.5)));
    app.play(64);
    assert_near(app.place(raft).y, 0.0, 0.01);
    app.edit::<Transform>(sea).translation.y = -4.0;
    app.play(640);
    assert_near(app.place(raft).y, 1.0, 0.02);
    app.on(sea).remove::<Field>();
    app.play(64);
    assert_near(app.place(raft).y, 1.0 - 0.5 * GRAVITY, 0.1);
}

#[test]
fn a_large_world_is_shown_and_edited_however_its_tables_are_split() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Hidden;

    for (count, is_split) in [(17_000, false), (9, true)] {
        let mut app = App::new();
        if is_split {
            app.world_mut().register_disabling_component::<Hidden>();
        }
        app.add_plugins((bevy_time::TimePlugin, PhysicsPlugin::default())).set_frame(STEP / 2);
        let puck = |index: usize| (RigidBody::KINEMATIC, at(0.0, index as f32), Velocity::linear(64.0, 0.0));
        let all: Vec<_> = (0..count).map(|index| app.spawn(puck(index))).collect();
        app.play(4);
        app.on(all[0]).remove::<Velocity>();
        app.edit::<Velocity>(all[count - 2]).linear.x = 0.0;
        app.edit::<Transform>(all[count - 1]).translation.x = -9.0;
        app.play(2);
        let places: Vec<_> = all.iter().map(|&own| app.place(own).x).collect();
        assert!(places[..count - 2].iter().all(|&x| x == 1.5));
        assert_eq!(places[count - 2..], [1.0, -8.5]);
    }
}

#[test]
fn a_spinning_hammer_is_drawn_where_the_engine_has_it() {
    let mut app = app_with(PhysicsPlugin::default());
    app.set_frame(STEP / 4);
    let spin = Velocity { linear: Vec2::X, angular: 9.0 };
    let hammer = app.spawn((RigidBody::DYNAMIC, spin, children![(Collider::circle(0.5), at(1.0, 0.0))]));
    for frame in 1..64 {
        app.update();
        let pose = app.body(hammer).pose_at((frame % 4) as f32 / 4.0);
        assert_at(app.place(hammer), pose.position.into(), 0.003);
        assert_at(
            (app.get::<Transform>(hammer).rotation * Vec3::X).truncate(),
            [pose.rotation.cos(), pose.rotation.sin()],
            1e-5,
        );
    }
}

#[test]
fn what_is_carved_or_removed_in_the_engine_stays_so_until_it_is_inserted_anew() {
    let mut app = space();
    let (ground, lost, held) = (
        app.spawn((RigidBody::STATIC, Collider::rectangle(9.0, 9.0))),
        app.spawn(ball(20.0, 0.0)),
        app.spawn(ball(30.0, 0.0)),
    );
    let joint = app.spawn(Joint::to_world(held, Lock::new()));
    app.update();
    let mut physics = app.world_mut().resource_mut::<PhysicsWorld>();
    let ([carved, removed], joint) =
        ([ground, lost].map(|own| physics.body_of(own).unwrap()), physics.constraint_of(joint));
    jostle2d::gameplay::Stencil::new(Geometry::circle(1.0).unwrap(), Pose::IDENTITY)
        .carve(&mut physics, carved)
        .unwrap();
    assert!(physics.remove_body(removed) && physics.remove_constraint(joint.unwrap()));
    let look = |app: &mut App| {
        app.spawn(RigidBody::STATIC);
        app.edit::<Transform>(ground).translation.x += 0.1;
        app.update();
        let search = |mut spatial: SpatialQuery| {
            [0.0, 3.0, 20.0]
                .map(|x| spatial.search().at_point(Vec2::X * x, 0.0).unwrap().first().map(|hit| hit.collider))
        };
        (app.world_mut().run_system_once(search).unwrap(), app.physics().constraints().count())
    };
    assert_eq!(look(&mut app), ([None, Some(ground), None], 0));
    app.on(lost).insert(Collider::circle(0.5));
    assert_eq!(look(&mut app), ([None, Some(ground), Some(lost)], 0));
    app.on(ground).remove::<Collider>();
    assert_eq!(look(&mut app).0[1], None);
}
