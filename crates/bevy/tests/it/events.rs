use crate::support::*;

#[derive(Resource)]
struct Heard<E> {
    messages: Vec<E>,
    triggers: Vec<E>,
}

fn listen<E: Message + Event + Copy>(app: &mut App) {
    app.insert_resource(Heard::<E> { messages: Vec::new(), triggers: Vec::new() });
    app.add_observer(|event: On<E>, mut heard: ResMut<Heard<E>>| heard.triggers.push(*event.event()));
    app.add_systems(Update, |mut all: MessageReader<E>, mut heard: ResMut<Heard<E>>| heard.messages.extend(all.read()));
}

fn heard<E: Message>(app: &App) -> &Heard<E> {
    app.world().resource()
}

#[test]
fn a_landing_begins_a_contact_with_an_impact_and_despawning_ends_it() {
    let mut app = app();
    listen::<ContactBegan>(&mut app);
    listen::<ContactEnded>(&mut app);
    listen::<Impact>(&mut app);
    let ground = app.spawn(floor());
    let body = app.spawn((RigidBody { mass: Some(2.0), ..RigidBody::DYNAMIC }, at(3.0, 2.5)));
    let foot = app.spawn((Collider::circle(0.5), ChildOf(body)));
    app.play(128);
    let began = heard::<ContactBegan>(&app);
    assert_eq!((began.messages.len(), began.triggers.len()), (1, 3));
    for (entity, own, other) in [(ground, ground, foot), (foot, foot, ground), (body, foot, ground)] {
        assert!(
            began.triggers.iter().any(|it| (it.entity, it.own.collider, it.other.collider) == (entity, own, other))
        );
    }
    let impact = *heard::<Impact>(&app).triggers.iter().find(|own| own.entity == body).unwrap();
    let speed = (2.0 * GRAVITY * 2.0).sqrt();
    assert_near(impact.approach_speed, speed, 0.2);
    assert_near(impact.impulse, 2.0 * speed, 0.6);
    assert_at(impact.normal, [0.0, -1.0], 1e-5);
    assert_at(impact.point, [3.0, 0.0], 0.01);
    assert_eq!((heard::<Impact>(&app).messages.len(), heard::<ContactEnded>(&app).messages.len()), (1, 0));

    app.on(body).despawn();
    app.play(3);
    let [ended] = heard::<ContactEnded>(&app).messages[..] else { panic!("one contact ends") };
    assert_eq!([ended.own, ended.other], [began_of(&app).own, began_of(&app).other]);
}

fn began_of(app: &App) -> ContactBegan {
    heard::<ContactBegan>(app).messages[0]
}

#[test]
fn a_sensor_sees_a_bullet_come_and_go_however_many_steps_a_frame_has() {
    let mut app = space();
    app.set_frame(STEP * 5);
    listen::<SensorEntered>(&mut app);
    listen::<SensorExited>(&mut app);
    let gate = app.spawn(Collider::new(Shape::rectangle(0.1, 9.0).sensor(true)));
    let bullet = app.spawn((ball(-5.0, 0.0), Velocity::linear(200.0, 0.0)));
    app.play(3);
    let entered: Vec<_> =
        heard::<SensorEntered>(&app).messages.iter().map(|own| (own.sensor.body, own.visitor.body)).collect();
    assert_eq!(entered, [(gate, bullet)]);
    assert_eq!(heard::<SensorExited>(&app).triggers.iter().map(|own| own.entity).collect::<Vec<_>>(), [gate, bullet]);
}

#[test]
fn a_joint_breaks_once_past_its_limit_and_stays_broken() {
    let mut app = app();
    listen::<JointBroken>(&mut app);
    let load = app.spawn((RigidBody { mass: Some(10.0), ..RigidBody::DYNAMIC }, Collider::circle(0.5)));
    let rope = app.spawn(Joint { break_force: 110.0, ..Joint::to_world(load, Distance::at([0.0, 1.0], [0.0; 2])) });
    app.play(9);
    assert!(heard::<JointBroken>(&app).messages.is_empty());
    app.edit::<Joint>(rope).break_force = 90.0;
    app.play(3);
    app.spawn(ball(9.0, 0.0));
    app.play(3);
    let [broken] = heard::<JointBroken>(&app).messages[..] else { panic!("one joint breaks") };
    assert_eq!((broken.joint, broken.a, broken.b), (rope, None, load));
    assert_at(broken.force, [0.0, 10.0 * GRAVITY], 1.0);
    assert_eq!(heard::<JointBroken>(&app).triggers.len(), 2);
    assert!(!app.on(rope).contains::<Joint>() && app.physics().constraints().next().is_none());
}
