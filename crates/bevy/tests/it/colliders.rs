use std::f32::consts::{FRAC_PI_2, PI};

use crate::support::*;

#[track_caller]
fn assert_bounds(app: &App, collider: Entity, min: [f32; 2], max: [f32; 2]) {
    let shape = app.physics().shape(app.physics().shape_of(collider).unwrap()).unwrap();
    assert_at(shape.aabb().min, min, 1e-3);
    assert_at(shape.aabb().max, max, 1e-3);
}

#[test]
fn children_are_placed_turned_and_scaled_through_every_level() {
    let mut app = space();
    let body = app.spawn((RigidBody::DYNAMIC, at(10.0, 0.0).with_scale(Vec3::new(2.0, 3.0, 1.0))));
    let arm = app.spawn((at(1.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)), ChildOf(body)));
    let hand = app.spawn((Collider::rectangle(2.0, 1.0), at(1.0, 0.0), ChildOf(arm)));
    app.update();
    assert_bounds(&app, hand, [11.0, 0.0], [13.0, 6.0]);
    assert_near(app.body(body).mass(), 12.0, 1e-4);
    assert_at(app.place(body), [10.0, 0.0], 1e-5);

    app.edit::<Transform>(arm).rotation = Quat::IDENTITY;
    app.update();
    assert_bounds(&app, hand, [12.0, -1.5], [16.0, 1.5]);
    app.edit::<Transform>(body).scale = Vec3::new(-1.0, 1.0, 1.0);
    app.update();
    assert_bounds(&app, hand, [7.0, -0.5], [9.0, 0.5]);
    assert_near(app.body(body).mass(), 2.0, 1e-4);
}

#[test]
fn a_stretched_circle_is_an_ellipse_and_one_that_is_not_stays_round() {
    let mut app = space();
    let ball = app.spawn(ball(0.0, 0.0));
    for stretch in [1.0, 1.0001, 0.1, 10.0] {
        app.edit::<Transform>(ball).scale = Vec3::new(4.0 * stretch, 4.0, 1.0);
        app.update();
        assert_near(app.body(ball).mass() / (4.0 * PI * stretch), 1.0, if stretch == 1.0 { 1e-6 } else { 0.002 });
    }
}

#[test]
fn a_collider_with_no_body_is_static_until_it_gets_one() {
    let mut app = app();
    let holder = app.spawn(at(0.0, 5.0).with_scale(Vec3::new(4.0, 1.0, 1.0)));
    let slab = app.spawn((Collider::rectangle(1.0, 1.0), ChildOf(holder)));
    app.play(9);
    assert_bounds(&app, slab, [-2.0, 4.5], [2.0, 5.5]);
    app.edit::<Transform>(slab).translation.x = 1.0;
    app.update();
    assert_bounds(&app, slab, [2.0, 4.5], [6.0, 5.5]);
    app.on(holder).insert(RigidBody::DYNAMIC);
    app.play(64);
    assert_near(app.place(holder).y, 5.0 - 0.5 * GRAVITY, 0.03);
    assert_eq!((app.physics().body_count(), app.physics().body_of(slab)), (1, None));
    app.on(holder).remove::<RigidBody>();
    app.play(9);
    assert_eq!(app.body(slab).body_type(), BodyType::Static);
}

#[test]
fn a_collider_goes_to_its_new_parent_and_takes_its_mass_along() {
    let mut app = space();
    let [first, second] =
        [0.0, 9.0].map(|x| app.spawn((RigidBody::DYNAMIC, Collider::rectangle(1.0, 1.0), at(x, 0.0))));
    let cargo = app.spawn((Collider::rectangle(2.0, 1.0), at(0.0, 1.0), ChildOf(first)));
    let masses = |app: &mut App| {
        app.update();
        [first, second].map(|body| app.body(body).mass())
    };
    assert_eq!(masses(&mut app), [3.0, 1.0]);
    app.on(cargo).insert(ChildOf(second));
    assert_eq!(masses(&mut app), [1.0, 3.0]);
    app.on(cargo).remove::<Collider>();
    assert_eq!(masses(&mut app), [1.0, 1.0]);
}

#[test]
fn an_edit_keeps_the_shape_and_its_contacts() {
    let mut app = app();
    app.spawn(Collider::new(Shape::plane().friction(1.0)));
    let sled = Collider::new(Shape::rectangle(2.0, 0.2).friction(0.0));
    let sled = app.spawn((RigidBody::DYNAMIC, sled, at(0.0, 0.1), Velocity::linear(5.0, 0.0)));
    app.play(9);
    let id = app.physics().shape_of(sled);
    app.add_observer(|_: On<ContactEnded>| panic!("the contact should go on"));
    app.edit::<Collider>(sled).edit(|shape| shape.friction(0.04).density(9.0));
    app.play(64);
    assert_near(app.get::<Velocity>(sled).linear.x, 5.0 - 0.2 * GRAVITY, 0.02);
    assert_near(app.body(sled).mass(), 3.6, 1e-5);
    assert_eq!(app.physics().shape_of(sled), id);
}
