use crate::support::*;

fn door(app: &mut App) -> Entity {
    app.spawn((RigidBody::DYNAMIC, Collider::rectangle(2.0, 0.1), at(1.0, 0.0)))
}

#[test]
fn an_edit_keeps_the_anchors_and_the_zero_of_a_hinge() {
    let mut app = space();
    let door = door(&mut app);
    let hinge = Revolute::at([0.0, 0.0]).limits(-1.0, 2.0).motor(Motor::speed(1.0, 5.0));
    let hinge = app.spawn(Joint::to_world(door, hinge));
    app.play(64);
    // It lags by inertia · speed² / (2 · torque) from getting up to speed.
    assert_near(app.body(door).angle(), 1.0 - (0.2 * 4.0 / 3.0) / 10.0, 0.01);
    app.edit::<Joint>(hinge).get_mut::<Revolute>().unwrap().motor = Some(Motor::speed(-2.0, 5.0));
    app.play(128);
    assert_at(app.place(door), [1.0f32.cos(), -1.0f32.sin()], 0.01);
}

#[test]
fn a_winch_goes_on_from_where_it_has_got_to() {
    let mut app = app();
    let load = app.spawn(ball(0.0, -9.0));
    let mut cable = Cable::at([0.0, 0.0], [0.0, -9.0]);
    cable.winch = Some(Motor::speed(-1.0, 500.0));
    let cable = app.spawn(Joint::to_world(load, cable));
    app.play(128);
    app.edit::<Joint>(cable).get_mut::<Cable>().unwrap().winch = None;
    app.play(64);
    assert_near(app.place(load).y, -7.0, 0.05);
}

#[test]
fn a_joint_waits_for_its_bodies_and_may_be_replaced_or_removed() {
    let mut app = app();
    let (hook, load) = (app.spawn(at(0.0, 0.0)), app.spawn(at(0.0, -2.0)));
    let joint = app.spawn(Joint::between(hook, load, Distance::local([0.0; 2], [0.0; 2])));
    app.play(2);
    app.on(hook).insert(RigidBody::STATIC);
    app.on(load).insert((RigidBody::DYNAMIC, Collider::circle(0.5)));
    app.play(64);
    assert_near(app.place(load).y, -2.0, 0.005);
    app.on(joint).insert(Joint::between(hook, load, Lock::new()));
    app.play(9);
    assert_eq!(app.physics().constraints().map(|own| own.kind()).collect::<Vec<_>>(), ["lock"]);
    app.on(joint).remove::<Joint>();
    app.play(64);
    assert_near(app.place(load).y, -2.0 - 0.5 * GRAVITY, 0.03);
}
