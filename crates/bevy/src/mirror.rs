//! Shows bodies in their `Transform` and `Velocity`, and tells the plugin's own writes from the game's.

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use jostle2d::constraints::Similarity;
use jostle2d::{BodyId, BodyRef, Pose};

use crate::frames::{quat_of, to_local};
use crate::threads::pool;
use crate::{PhysicsWorld, Velocity};

/// Bodies to a task: some tens of microseconds of work.
const BATCH: usize = 1024;

/// An entity's `Transform` and `Velocity` as the plugin last left them. Whatever differs is an edit.
#[derive(Component, Debug)]
pub(crate) struct Mirror {
    /// The body that they follow.
    pub(crate) body: Option<BodyId>,
    /// That of its parent.
    pub(crate) frame: Similarity,
    pub(crate) transform: Transform,
    pub(crate) velocity: Velocity,
    /// Once the entity has been seen: whether it was spawned with its physics, and so goes if that is rolled back.
    pub(crate) is_disposable: Option<bool>,
}

impl Default for Mirror {
    fn default() -> Self {
        let (transform, velocity) = Default::default();
        Self { body: None, frame: Similarity::IDENTITY, transform, velocity, is_disposable: None }
    }
}

/// Which of x, y and the rotation differ. Bits are compared, so that what is not a number can be overwritten.
pub(crate) fn edits(own: &Transform, shown: &Transform) -> [bool; 3] {
    let bits = |rotation: Quat| rotation.to_array().map(f32::to_bits);
    let [x, y] = [0, 1].map(|axis| own.translation[axis].to_bits() != shown.translation[axis].to_bits());
    [x, y, bits(own.rotation) != bits(shown.rotation)]
}

impl Mirror {
    /// Leaves alone what the game has written, until the next sync has taken it.
    pub(crate) fn show(&mut self, pose: Pose, mut transform: Mut<'_, Transform>) {
        let (pose, mut new) = (to_local(&self.frame, pose), *transform);
        let (is_edited, shown) = (edits(&new, &self.transform), &mut self.transform);
        for axis in (0..2).filter(|&axis| !is_edited[axis]) {
            (new.translation[axis], shown.translation[axis]) = (pose.position[axis], pose.position[axis]);
        }
        if !is_edited[2] {
            [new.rotation, shown.rotation] = [quat_of(pose.rotation); 2];
        }
        if edits(&new, &transform).contains(&true) {
            *transform = new;
        }
    }

    /// Which of the linear and the angular velocity differ.
    pub(crate) fn velocity_edits(&self, own: &Velocity) -> [bool; 2] {
        let bits = |linear: Vec2| linear.to_array().map(f32::to_bits);
        [bits(own.linear) != bits(self.velocity.linear), own.angular.to_bits() != self.velocity.angular.to_bits()]
    }

    pub(crate) fn show_velocity(&mut self, body: BodyRef<'_>, mut velocity: Mut<'_, Velocity>) {
        if self.velocity_edits(&velocity) == [false; 2] {
            self.velocity = Velocity { linear: body.velocity().into(), angular: body.angular_velocity() };
            velocity.set_if_neq(self.velocity);
        }
    }
}

/// The entities whose bodies moved in the last step.
#[derive(Resource, Debug, Default)]
pub(crate) struct Moved {
    entities: EntityIndexSet,
    /// Their transforms show a moment within that step.
    pub(crate) are_interpolated: bool,
}

impl Moved {
    pub(crate) fn list(&mut self, physics: &PhysicsWorld) {
        let entities = || physics.moved_bodies().filter_map(|body| Entity::try_from_bits(body.user_data()));
        if !entities().eq(self.entities.iter().copied()) {
            self.entities.clear();
            self.entities.extend(entities());
        }
        self.are_interpolated = false;
    }

    fn each(
        &self,
        physics: &PhysicsWorld,
        shown: &mut Shown<'_, '_>,
        show: impl Fn(BodyRef<'_>, &mut Mirror, Mut<'_, Transform>, Option<Mut<'_, Velocity>>) + Send + Sync,
    ) {
        pool();
        let batches = bevy_ecs::batching::BatchingStrategy::new().min_batch_size(BATCH);
        let all = shown.par_iter_many_unique_mut(&self.entities).batching_strategy(batches);
        all.for_each(|item| {
            let Ok((mut mirror, transform, velocity)) = item else { return };
            if let Some(body) = mirror.body.and_then(|id| physics.body(id)) {
                show(body, mirror.bypass_change_detection(), transform, velocity);
            }
        });
    }
}

type Shown<'w, 's> = Query<'w, 's, (&'static mut Mirror, &'static mut Transform, Option<&'static mut Velocity>)>;

pub(crate) fn show_step(physics: Res<PhysicsWorld>, mut moved: ResMut<Moved>, mut shown: Shown<'_, '_>) {
    moved.list(&physics);
    moved.each(&physics, &mut shown, |body, mirror, transform, velocity| {
        mirror.show(body.pose(), transform);
        velocity.into_iter().for_each(|velocity| mirror.show_velocity(body, velocity));
    });
}

pub(crate) fn interpolate(
    physics: Res<PhysicsWorld>,
    time: Res<Time<Fixed>>,
    mut moved: ResMut<Moved>,
    mut shown: Shown<'_, '_>,
) {
    let alpha = time.overstep_fraction();
    moved.each(&physics, &mut shown, |body, mirror, transform, _| mirror.show(body.pose_at(alpha), transform));
    moved.are_interpolated = true;
}

/// What a game does in the fixed schedule must not depend on the frame rate.
pub(crate) fn end_interpolation(physics: Res<PhysicsWorld>, mut moved: ResMut<Moved>, mut shown: Shown<'_, '_>) {
    if std::mem::take(&mut moved.are_interpolated) {
        moved.each(&physics, &mut shown, |body, mirror, transform, _| mirror.show(body.pose(), transform));
    }
}
