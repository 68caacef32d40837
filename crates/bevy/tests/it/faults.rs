use std::sync::{Mutex, Once};

use bevy_app::FixedMain;

use crate::support::*;

static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl log::Log for Recorder {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() == log::Level::Error
    }

    fn log(&self, record: &log::Record<'_>) {
        LINES.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// All tests share the log, so each gives its entities names of their own.
fn errors_about(name: &str) -> Vec<String> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| log::set_logger(&Recorder).map(|()| log::set_max_level(log::LevelFilter::Error)).unwrap());
    LINES.lock().unwrap().iter().filter(|line| line.contains(&format!("({name})"))).cloned().collect()
}

#[test]
fn a_bad_component_is_logged_once_with_its_entity_and_the_world_goes_on() {
    const NAN: f32 = f32::NAN;
    let cases: [(&str, &str, fn(&mut EntityWorldMut<'_>)); 14] = [
        ("Collider", "radius", |own| _ = own.insert(Collider::circle(-1.0))),
        ("Collider", "friction", |own| _ = own.insert(Collider::new(Shape::circle(1.0).friction(NAN)))),
        ("Collider", "scale", |own| _ = own.insert(at(0.0, 0.0).with_scale(Vec3::ZERO))),
        ("RigidBody", "mass", |own| _ = own.insert(RigidBody { mass: Some(-1.0), ..RigidBody::KINEMATIC })),
        ("RigidBody", "damping", |own| _ = own.insert(RigidBody { linear_damping: NAN, ..RigidBody::DYNAMIC })),
        ("Transform", "position", |own| _ = own.insert(at(NAN, 0.0))),
        ("Transform", "angle", |own| _ = own.insert(Transform::from_rotation(Quat::from_array([0.0; 4])))),
        ("Velocity", "velocity", |own| _ = own.insert(Velocity::linear(f32::INFINITY, 0.0))),
        ("Forces", "torque", |own| _ = own.insert(Forces { torque: NAN, ..Forces::default() })),
        ("Joint", "with a body", |own| _ = own.insert(Joint::to_world(Entity::PLACEHOLDER, Lock::new()))),
        ("Joint", "break force", |own| {
            _ = own.insert(Joint { break_force: NAN, ..Joint::to_world(own.id(), Lock::new()) })
        }),
        ("Field", "density", |own| _ = own.insert(Field::water(1.0, 1.0, -1.0))),
        ("body", "Character", |own| _ = own.insert(Character::capsule(1.0, 2.0))),
        ("Character", "height", |own| _ = own.remove::<RigidBody>().insert(Character::capsule(2.0, 1.0))),
    ];
    for (index, (component, cause, spoil)) in cases.into_iter().enumerate() {
        for is_new in [true, false] {
            let (name, mut app) = (format!("case {index} {is_new}"), App::new());
            assert!(errors_about(&name).is_empty());
            app.add_plugins(PhysicsPlugin::default());
            let step = |app: &mut App| app.world_mut().run_schedule(FixedMain);
            let good = app.spawn(ball(9.0, 0.0));
            let bad = app.spawn((RigidBody::KINEMATIC, Collider::circle(0.5), Name::new(name.clone())));
            if !is_new {
                step(&mut app);
            }
            spoil(&mut app.on(bad));
            (usize::from(!is_new)..64).for_each(|_| step(&mut app));
            let errors = errors_about(&name);
            let is_apt = |line: &String| [component, cause, &bad.to_string()].iter().all(|part| line.contains(part));
            assert!(errors.len() == 1 && is_apt(&errors[0]), "{name}: {errors:?}");
            assert_near(app.place(good).y, -0.5 * GRAVITY, 0.03);
        }
    }
}

#[test]
fn a_body_keeps_its_last_good_shape_and_one_with_no_mass_waits_for_it() {
    assert!(errors_about("late").is_empty());
    let mut app = app();
    app.spawn(floor());
    let body = app.spawn((RigidBody::DYNAMIC, at(0.0, 2.0), Velocity::linear(0.0, 3.0), Name::new("late")));
    app.play(9);
    assert_eq!((app.place(body).y, errors_about("late").len()), (2.0, 1));
    let shape = app.spawn((Collider::circle(0.5), ChildOf(body)));
    app.update();
    assert_near(app.get::<Velocity>(body).linear.y, 3.0 - GRAVITY / 64.0, 1e-4);
    *app.edit(shape) = Collider::circle(f32::NAN);
    app.play(128);
    assert_near(app.place(body).y, 0.5, 0.01);
    *app.edit(shape) = Collider::circle(0.2);
    app.play(64);
    assert_near(app.place(body).y, 0.2, 0.01);
}

#[test]
fn a_body_within_a_body_is_refused_and_a_joint_that_loses_a_body_is_not() {
    assert!(errors_about("inner").is_empty());
    let mut app = app();
    let outer = app.spawn(ball(0.0, 0.0));
    app.spawn((ball(2.0, 0.0), ChildOf(outer), Name::new("inner")));
    app.spawn((Joint::to_world(outer, Lock::new()), Name::new("widow")));
    app.play(3);
    app.on(outer).despawn();
    app.spawn(ball(0.0, 0.0));
    app.play(3);
    assert!(errors_about("inner")[0].contains("use a `Joint`") && errors_about("widow").is_empty());
}
