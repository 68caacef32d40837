use bevy::prelude::*;
use jostle2d_bevy::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, game)).run();
}

fn game(app: &mut App) {
    app.add_plugins((PhysicsPlugin::pixels_per_meter(50.0), PhysicsGizmosPlugin));
    app.add_systems(Startup, build_level).add_systems(FixedUpdate, steer);
}

fn build_level(mut commands: Commands) {
    let at = |x, y| Transform::from_xyz(x, y, 0.0);
    commands.spawn(Camera2d);
    commands.spawn((Collider::rectangle(1200.0, 20.0), at(0.0, -210.0)));
    commands.spawn((Character::capsule(30.0, 90.0), at(-300.0, -155.0)));
    for level in 0..4 {
        let place = at(0.0, -180.0 + 40.0 * level as f32);
        commands.spawn((RigidBody::DYNAMIC, Collider::rectangle(40.0, 40.0), place));
    }
    let coin = Collider::new(Shape::circle(15.0).sensor(true));
    commands.spawn((coin, at(300.0, -50.0))).observe(collect);
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut hero: Single<&mut Orders>) {
    let held = |key| f32::from(keys.pressed(key));
    hero.walk(200.0 * (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft)));
    if keys.pressed(KeyCode::Space) {
        hero.jump(300.0);
    }
}

fn collect(touch: On<SensorEntered>, heroes: Query<&Character>, mut commands: Commands) {
    if heroes.contains(touch.visitor.body) {
        commands.entity(touch.entity).despawn();
    }
}
