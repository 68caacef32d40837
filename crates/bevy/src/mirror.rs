//! What the plugin keeps on an entity, to show its body and to tell its own writes from the game's.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
use bevy_transform::components::Transform;
use jostle2d::constraints::Similarity;
use jostle2d::{BodyId, BodyRef, Pose};

use crate::Velocity;
use crate::frames::{half_turn, to_local};

/// An entity's `Transform` as the plugin last left it or saw it, once its [`Course`] has [caught up](Course::catch_up). Whatever
/// differs is an edit.
#[derive(Component, Debug, Default)]
#[require(Course, Follows)]
pub(crate) struct Mirror {
    pub(crate) transform: Transform,
    /// Once the entity has been seen: whether it was spawned with its physics, and so goes if that is rolled back.
    pub(crate) is_disposable: Option<bool>,
}

/// The body that an entity's `Transform` and `Velocity` follow. It is apart from the rest, since it is all that a step reads of
/// an entity that has not moved.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Follows {
    pub(crate) body: Option<BodyId>,
    /// The last [step](crate::show::Shown::step) in which it moved.
    pub(crate) moved: Option<Tick>,
}

/// That body's last step.
#[derive(Component, Debug, Default)]
pub(crate) struct Course {
    /// That of the entity's parent, if it has one. The pose and the shift are in it.
    frame: Option<Box<Similarity>>,
    /// Where it ended, with the cosine and the sine of half the angle.
    position: [f32; 2],
    rotation: [f32; 2],
    shift: [f32; 2],
    turn: f32,
    /// The [`Velocity`] as the plugin last left it or saw it.
    pub(crate) velocity: Velocity,
    /// The moment that was last shown, if the [`Mirror`] has not been told.
    lag: Option<f32>,
}

impl Course {
    pub(crate) fn set_frame(&mut self, frame: Similarity) {
        self.frame = (frame != Similarity::IDENTITY).then(|| Box::new(frame));
    }

    #[inline(always)]
    pub(crate) fn follow(&mut self, body: BodyRef<'_>) {
        let (mut end, (mut shift, turn)) = (body.pose(), body.travel());
        if let Some(frame) = &self.frame {
            let start = to_local(frame, Pose { position: end.position - shift, ..end });
            end = to_local(frame, end);
            shift = end.position - start.position;
        }
        (self.position, self.rotation) = (end.position.into(), half_turn(end.rotation).into());
        (self.shift, self.turn) = (shift.into(), turn);
    }

    /// A body that was only turned is still drawn on its way.
    pub(crate) fn follow_edit(&mut self, body: BodyRef<'_>) {
        let (position, shift) = (self.position, self.shift);
        self.follow(body);
        if self.position == position {
            self.shift = shift;
        }
    }

    /// Puts a transform where the body was, this share of the step before its end.
    #[inline(always)]
    pub(crate) fn place(&self, lag: f32, transform: &mut Transform) {
        let (mut position, mut rotation) = (Vec2::from(self.position), Vec2::from(self.rotation));
        if lag != 0.0 {
            // The tangent of a quarter of the angle gives the cosine and the sine of half of it. Its series is good to two
            // thousandths for a turn of two radians.
            let quarter = -0.25 * lag * self.turn;
            let tangent = quarter * (1.0 + quarter * quarter * (1.0 / 3.0 + 2.0 / 15.0 * quarter * quarter));
            let back = Vec2::new(1.0 - tangent * tangent, 2.0 * tangent) * (1.0 + tangent * tangent).recip();
            (position, rotation) = (position - Vec2::from(self.shift) * lag, back.rotate(rotation));
        }
        (transform.translation.x, transform.translation.y) = position.into();
        transform.rotation = Quat::from_xyzw(0.0, 0.0, rotation.y, rotation.x);
    }

    /// For a transform that the game has not written since the plugin did.
    #[inline(always)]
    pub(crate) fn show(&mut self, lag: f32, transform: &mut Transform) {
        self.place(lag, transform);
        self.lag = Some(lag);
    }

    /// It must come before the course changes, if the game may have written the transform.
    pub(crate) fn catch_up(&mut self, mirror: &mut Mirror) {
        if let Some(lag) = self.lag.take() {
            self.place(lag, &mut mirror.transform);
        }
    }

    /// Which of the linear and the angular velocity differ.
    #[inline]
    pub(crate) fn velocity_edits(&self, own: &Velocity) -> [bool; 2] {
        let bits = |linear: Vec2| linear.to_array().map(f32::to_bits);
        [bits(own.linear) != bits(self.velocity.linear), own.angular.to_bits() != self.velocity.angular.to_bits()]
    }
}

impl Mirror {
    /// Which of x, y and the rotation differ. Bits are compared, so that what is not a number can be overwritten.
    pub(crate) fn edits(&self, own: &Transform) -> [bool; 3] {
        let (shown, bits) = (&self.transform, |rotation: Quat| rotation.to_array().map(f32::to_bits));
        let [x, y] = [0, 1].map(|axis| own.translation[axis].to_bits() != shown.translation[axis].to_bits());
        [x, y, bits(own.rotation) != bits(shown.rotation)]
    }

    pub(crate) fn is_edited(&self, own: &Transform) -> bool {
        self.edits(own) != [false; 3] || own.scale != self.transform.scale
    }

    /// As [`Course::show`], but leaves alone what the game has written, until the next sync has taken it.
    pub(crate) fn show_around_edits(&mut self, course: &Course, lag: f32, transform: &mut Transform) {
        let ([x, y, turn], shown) = (self.edits(transform), &mut self.transform);
        let mut new = Transform::IDENTITY;
        course.place(lag, &mut new);
        for (axis, _) in [(0, x), (1, y)].into_iter().filter(|(_, is_edited)| !is_edited) {
            (transform.translation[axis], shown.translation[axis]) = (new.translation[axis], new.translation[axis]);
        }
        if !turn {
            (transform.rotation, shown.rotation) = (new.rotation, new.rotation);
        }
    }
}
