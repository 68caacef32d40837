//! The race, on Avian.

use avian2d::prelude::*;
use bevy::prelude::*;
use jostle2d_bevy_race::{Engine, race};

struct Avian;

impl Engine for Avian {
    const NAME: &'static str = "avian2d";

    fn install(app: &mut App) {
        app.add_plugins(PhysicsPlugins::default());
    }

    fn wall(entity: &mut EntityWorldMut<'_>, size: Vec2) {
        entity.insert((RigidBody::Static, Collider::rectangle(size.x, size.y)));
    }

    fn body(entity: &mut EntityWorldMut<'_>, is_round: bool) {
        let collider = if is_round { Collider::circle(0.5) } else { Collider::rectangle(1.0, 1.0) };
        entity.insert((RigidBody::Dynamic, collider, SleepingDisabled, TransformInterpolation));
    }
}

fn main() {
    race::<Avian>();
}
