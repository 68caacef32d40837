use bevy_app::FixedMain;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::entity_disabling::Disabled;
use jostle2d_bevy::Respawned;

use crate::support::*;

#[derive(Component, Clone, Copy)]
struct Player(usize);

#[derive(Component)]
struct Decoration;

/// Each player's buttons.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
struct Inputs([u8; 2]);

fn obey(
    inputs: Res<Inputs>,
    mut players: Query<(&Player, &Transform, &mut Orders)>,
    mut mill: Single<&mut Joint, With<Decoration>>,
    mut commands: Commands,
) {
    // In the order of the archetypes, which differs between the peers.
    for (player, place, mut orders) in &mut players {
        let buttons = inputs.0[player.0];
        orders.walk(f32::from(buttons % 3) * 3.0 - 3.0);
        if buttons & 4 != 0 {
            orders.jump(5.0);
        }
        if buttons & 24 == 24 {
            let (from, aim) = (place.translation, Velocity::linear(-place.translation.x, 3.0));
            commands.spawn((RigidBody::DYNAMIC, at(from.x, from.y + 1.5), aim, children![Collider::circle(0.2)]));
        }
    }
    let motor = &mut mill.get_mut::<Revolute>().unwrap().motor.as_mut().unwrap();
    motor.speed = 0.9 * motor.speed + f32::from(inputs.0[0] % 2) - f32::from(inputs.0[1] % 2);
}

/// A hard knock destroys a crate or a ball, and a soft one shrinks it.
fn knock(
    event: On<Impact>,
    mut loose: Query<&mut Transform, (With<RigidBody>, Without<Joint>)>,
    mut commands: Commands,
) {
    match loose.get_mut(event.entity) {
        Ok(_) if event.approach_speed > 6.0 => commands.entity(event.entity).try_despawn(),
        Ok(mut own) => own.scale *= 0.98,
        Err(_) => {}
    }
}

/// The second peer has other entity ids, other archetypes and another order of spawning, and draws between its steps.
fn peer(is_second: bool) -> App {
    let mut app = app_with(PhysicsPlugin::default());
    app.set_frame(std::time::Duration::ZERO);
    app.init_resource::<Inputs>().add_systems(FixedUpdate, obey).add_observer(knock);
    let mut order: Vec<_> = (0..34).collect();
    if is_second {
        fastrand::Rng::with_seed(1).shuffle(&mut order);
        app.add_systems(Update, |mut spatial: SpatialQuery| _ = spatial.search().nearest(Vec2::ZERO, 9.0));
    }
    let level = app.spawn(at(0.0, 0.5));
    for index in order {
        let litter = app.spawn(());
        let own = match index {
            0 | 1 => app.spawn((Player(index), Character::capsule(0.6, 1.8), at(index as f32 * 12.0 - 6.0, 0.9))),
            2 => app.spawn(floor()),
            3 => app.spawn((RigidBody::DYNAMIC, Collider::rectangle(3.0, 0.2), at(0.0, 5.0), Decoration)),
            _ => {
                let place = at((index % 6) as f32 * 0.7 - 2.0, (index / 6) as f32 * 0.6);
                app.spawn((RigidBody::DYNAMIC, Collider::rectangle(0.5, 0.5), place, ChildOf(level)))
            }
        };
        if index == 3 {
            app.on(own).insert(Joint::to_world(own, Revolute::at([0.0, 5.0]).motor(Motor::speed(1.0, 99.0))));
        } else if is_second && index % 2 == 0 {
            app.on(own).insert(Decoration);
            app.on(litter).despawn();
        }
    }
    app.update();
    app
}

fn tick(app: &mut App, inputs: Inputs) -> u64 {
    app.insert_resource(inputs).world_mut().run_schedule(FixedMain);
    app.physics().state_hash()
}

#[test]
fn two_apps_that_mispredict_and_rewind_end_on_the_hash_of_one_that_never_does() {
    const TICKS: usize = 150;
    let mut random = fastrand::Rng::with_seed(7);
    let truth: Vec<_> = (0..TICKS).map(|_| Inputs([random.u8(..32), random.u8(..32)])).collect();
    let mut oracle = peer(false);
    let hashes: Vec<_> = truth.iter().map(|&inputs| tick(&mut oracle, inputs)).collect();

    for (side, delay) in [(0, 3), (1, 7)] {
        let (mut app, mut wrong) = (peer(side == 1), 0);
        let mut confirmed = app.physics().clone();
        for heard in 0..TICKS {
            // One by a call, and the other by putting the clone in the resource's place.
            match side {
                0 => confirmed.restore(app.world_mut()),
                _ => *app.world_mut().resource_mut() = confirmed.clone(),
            }
            assert_eq!(tick(&mut app, truth[heard]), hashes[heard], "peer {side}, tick {heard}");
            confirmed.clone_from(app.physics());
            for ahead in (heard + 1..TICKS).take(delay) {
                let mut guess = truth[heard];
                guess.0[side] = truth[ahead].0[side];
                wrong += usize::from(tick(&mut app, guess) != hashes[ahead]);
            }
            app.update();
        }
        assert!(wrong > TICKS, "only {wrong} guesses were wrong");
        let bodies = |app: &mut App| app.world_mut().query::<&RigidBody>().iter(app.world()).count();
        assert_eq!((app.physics().state_hash(), bodies(&mut app)), (hashes[TICKS - 1], bodies(&mut oracle)));
    }
}

#[test]
fn a_rollback_puts_back_components_parents_and_entities() {
    #[derive(Resource, Default)]
    struct Successors(EntityHashMap<Entity>);

    let mut app = app();
    app.init_resource::<Successors>().add_observer(|event: On<Respawned>, mut all: ResMut<Successors>| {
        all.0.insert(event.former, event.entity);
    });
    let (kept, sprite) = (app.spawn((ball(0.0, 0.0), Velocity::linear(1.0, 0.0))), app.spawn(at(9.0, 9.0)));
    let lost =
        app.spawn((RigidBody::DYNAMIC, at(5.0, 0.0), children![(at(1.0, 0.0), children![Collider::circle(1.0)])]));
    let joint = app.spawn(Joint::between(kept, lost, Distance::local([0.0; 2], [0.0; 2])));
    app.play(9);
    let (saved, place, velocity) = (app.physics().clone(), app.place(kept), *app.get::<Velocity>(kept));
    app.play(9);
    let future = app.physics().state_hash();

    for _ in 0..2 {
        let late = app.spawn(ball(0.0, 9.0));
        app.on(sprite).insert(Collider::circle(1.0));
        app.on(kept).insert((RigidBody::STATIC, Collider::circle(3.0), Disabled)).remove::<Velocity>();
        app.on(joint).remove::<Joint>();
        if let Ok(own) = app.world_mut().get_entity_mut(lost) {
            own.despawn();
        }
        app.play(2);
        saved.restore(app.world_mut());
        let successors = &app.world().resource::<Successors>().0;
        assert_eq!((successors.len(), app.get::<Joint>(joint).b), (3, successors[&lost]));
        assert!(app.world().get_entity(late).is_err() && !app.on(sprite).contains::<Collider>());
        assert_eq!((app.place(kept), *app.get(kept), *app.get(kept)), (place, velocity, RigidBody::DYNAMIC));
        app.play(9);
        assert_eq!(app.physics().state_hash(), future);
    }
}

#[test]
fn a_library_that_respawns_entities_itself_maps_them() {
    let mut app = app();
    let old = app.spawn(ball(0.0, 0.0));
    app.play(9);
    let mut saved = app.physics().clone();
    app.play(9);
    let future = (app.physics().state_hash(), app.place(old));
    app.on(old).despawn();
    app.update();
    let new = app.spawn(Decoration);
    saved.map_entities(&mut EntityHashMap::from_iter([(old, new)]));
    app.insert_resource(saved).play(9);
    assert_eq!((app.physics().state_hash(), app.place(new)), future);
    assert_eq!(app.physics().search().nearest(Vec2::ZERO, 9.0).unwrap().unwrap().body, new);
}
