use std::time::Duration;

pub(crate) use bevy_app::prelude::*;
pub(crate) use bevy_ecs::prelude::*;
pub(crate) use bevy_math::{Quat, Vec2, Vec3};
pub(crate) use bevy_time::{Fixed, Time};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub(crate) use bevy_transform::prelude::*;
pub(crate) use jostle2d_bevy::prelude::*;

pub(crate) const GRAVITY: f32 = 9.82;

/// At Bevy's default of 64 Hz.
pub(crate) const STEP: Duration = Duration::from_micros(15625);

/// Each `update` from now on is one step. With no interpolation, a `Transform` is where its body is.
pub(crate) fn app() -> App {
    app_with(PhysicsPlugin::default().without_interpolation())
}

pub(crate) fn space() -> App {
    app_with(PhysicsPlugin::new(jostle2d::world().gravity([0.0; 2])).without_interpolation())
}

pub(crate) fn app_with(plugin: PhysicsPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, TransformPlugin, plugin)).set_frame(STEP);
    app.update();
    app
}

pub(crate) fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub(crate) fn floor() -> Collider {
    Collider::new(Shape::plane())
}

pub(crate) fn ball(x: f32, y: f32) -> impl Bundle {
    (RigidBody::DYNAMIC, Collider::circle(0.5), at(x, y))
}

pub(crate) trait Shorthands {
    fn set_frame(&mut self, frame: Duration);
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn play(&mut self, frames: usize);
    fn get<C: Component>(&self, entity: Entity) -> &C;
    fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C>;
    fn on(&mut self, entity: Entity) -> EntityWorldMut<'_>;
    fn place(&self, entity: Entity) -> Vec2;
    fn physics(&self) -> &PhysicsWorld;
    fn body(&self, entity: Entity) -> jostle2d::BodyRef<'_>;
}

impl Shorthands for App {
    fn set_frame(&mut self, frame: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn play(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.update());
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    fn on(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    fn place(&self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).translation.truncate()
    }

    fn physics(&self) -> &PhysicsWorld {
        self.world().resource()
    }

    fn body(&self, entity: Entity) -> jostle2d::BodyRef<'_> {
        self.physics().body(self.physics().body_of(entity).unwrap()).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}

#[track_caller]
pub(crate) fn assert_at(found: impl Into<Vec2>, expected: [f32; 2], tolerance: f32) {
    let found = found.into();
    assert!(found.distance(expected.into()) <= tolerance, "found {found}, expected {expected:?} ± {tolerance}");
}
