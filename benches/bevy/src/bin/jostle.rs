//! The race, on jostle2d.

use std::time::Instant;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use jostle2d_bevy::jostle2d;
use jostle2d_bevy::prelude::*;
use jostle2d_bevy_race::{Engine, Stopwatch, race};

struct Jostle;

#[derive(Resource)]
struct Start(Instant);

impl Engine for Jostle {
    const NAME: &'static str = "jostle2d";

    fn install(app: &mut App) {
        // On the step's own thread, so that waking another is not taken for part of it.
        let start = |mut start: ResMut<Start>, _: NonSendMarker| start.0 = Instant::now();
        let stop = |start: Res<Start>, mut watch: ResMut<Stopwatch>, _: NonSendMarker| watch.0 += start.0.elapsed();
        app.add_plugins(PhysicsPlugin::new(jostle2d::world().allow_sleep(false)))
            .insert_resource(Start(Instant::now()));
        app.add_systems(FixedPostUpdate, start.after(PhysicsSystems::Sync).before(PhysicsSystems::Step));
        app.add_systems(FixedPostUpdate, stop.after(PhysicsSystems::Step).before(PhysicsSystems::Writeback));
    }

    fn wall(entity: &mut EntityWorldMut<'_>, size: Vec2) {
        entity.insert(Collider::new(Shape::rectangle(size.x, size.y).friction(0.5)));
    }

    fn body(entity: &mut EntityWorldMut<'_>, is_round: bool) {
        let shape = if is_round { Shape::circle(0.5) } else { Shape::rectangle(1.0, 1.0) };
        // Avian's default friction.
        entity.insert((RigidBody::DYNAMIC, Collider::new(shape.friction(0.5))));
    }
}

fn main() {
    race::<Jostle>();
}
