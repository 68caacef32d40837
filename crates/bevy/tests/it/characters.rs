use crate::support::*;

#[test]
fn a_character_walks_climbs_a_step_jumps_and_meets_a_wall_at_any_scale() {
    for meter in [1.0, 50.0] {
        let mut app = app_with(PhysicsPlugin::pixels_per_meter(meter).without_interpolation());
        let ground = app.spawn(floor());
        let step = app.spawn((Collider::rectangle(6.0 * meter, 0.6 * meter), at(5.0 * meter, 0.0)));
        let wall = app.spawn((Collider::rectangle(2.0 * meter, 20.0 * meter), at(7.0 * meter, 0.0)));
        let hero = app.spawn((Character::capsule(0.6 * meter, 1.8 * meter), at(0.0, 0.9 * meter)));
        app.edit::<Orders>(hero).walk(4.0 * meter);
        app.play(16);
        assert_at(app.place(hero) / meter, [1.0, 0.9], 0.01);
        assert_eq!(app.get::<CharacterState>(hero).ground.unwrap().owner.collider, ground);
        app.play(128);
        assert_at(app.place(hero) / meter, [5.7, 1.2], 0.01);
        let state = app.get::<CharacterState>(hero);
        assert_eq!([state.ground, state.wall].map(|own| own.unwrap().owner.body), [step, wall]);
        app.edit::<Orders>(hero).jump(0.5 * GRAVITY * meter);
        app.play(32);
        assert_near(app.place(hero).y / meter, 1.2 + GRAVITY / 8.0, 0.01);
        assert!(!app.get::<CharacterState>(hero).is_grounded());
    }
}

#[test]
fn a_character_is_teleported_flipped_resized_and_retuned_in_its_stride() {
    let mut app = app();
    app.spawn(floor());
    let hero = app.spawn((Character::rectangle(0.6, 1.8), at(0.0, 0.9)));
    app.edit::<Orders>(hero).walk(2.0);
    app.play(9);
    let id = app.physics().body_of(hero);
    *app.edit(hero) = at(50.0, 0.9).with_scale(Vec3::new(-1.0, 1.0, 1.0));
    app.play(64);
    assert_at(app.place(hero), [52.0, 0.9], 0.01);
    app.edit::<Transform>(hero).scale *= 2.0;
    app.play(64);
    assert_at(app.place(hero), [54.0, 1.8], 0.01);
    app.spawn((Collider::rectangle(9.0, 3.0), at(60.0, 0.0)));
    app.play(64);
    assert_at(app.place(hero), [54.9, 1.8], 0.02);
    app.edit::<Character>(hero).edit(|it| it.step_height(0.8));
    app.play(64);
    assert_near(app.place(hero).y, 3.3, 0.02);
    app.edit::<Orders>(hero).crouch(2.0);
    app.play(2);
    app.edit::<Character>(hero).edit(|it| it.max_slope(1.0));
    app.update();
    assert_near(app.place(hero).y, 2.5, 0.02);
    assert!(app.get::<CharacterState>(hero).is_crouching);
    assert_eq!(app.physics().body_of(hero), id);
}

#[test]
fn a_character_rides_a_platform_and_carries_a_sensor() {
    let mut app = app();
    app.spawn((RigidBody::KINEMATIC, Collider::rectangle(4.0, 1.0), at(0.0, -0.5), Velocity::linear(2.0, 0.0)));
    let hero = app.spawn((Character::capsule(0.6, 1.8), at(0.0, 0.9)));
    let aura = app.spawn((Collider::new(Shape::circle(0.5).sensor(true)), at(1.0, 0.0), ChildOf(hero)));
    let coin = app.spawn((Collider::new(Shape::circle(0.1).responds(false)), at(3.2, 0.9)));
    app.on(aura)
        .observe(|event: On<SensorEntered>, mut commands: Commands| commands.entity(event.visitor.body).despawn());
    app.play(64);
    assert_at(app.place(hero), [2.0, 0.9], 0.05);
    assert!(app.world().get_entity(coin).is_err());
}
