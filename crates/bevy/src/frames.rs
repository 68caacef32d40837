//! Transforms, as they are in the plane.
//!
//! Angles go through the engine's own functions, which give the same bits on every platform.

use bevy_math::{Affine2, BVec2, Quat, Vec2, Vec2Swizzles};
use bevy_transform::components::Transform;
use jostle2d::constraints::Similarity;
use jostle2d::math::angle_between;
use jostle2d::{Error, Pose, Rotation, Vector};

/// Two numbers that differ by less than this share of their size are the same but for the rounding in a chain of transforms.
pub(crate) const ROUNDING: f32 = 1e-5;

pub(crate) fn angle_of(direction: Vec2) -> f32 {
    angle_between(Vector::x(), direction.into())
}

/// Where a rotation takes x and y. Unlike Bevy's own functions, this does not panic on one that is not of unit length.
fn axes(rotation: Quat) -> [Vec2; 2] {
    let [x, y, z, w] = rotation.to_array();
    let factor = 2.0 / (x * x + y * y + z * z + w * w);
    [
        Vec2::X + Vec2::new(-y * y - z * z, x * y + w * z) * factor,
        Vec2::Y + Vec2::new(x * y - w * z, -x * x - z * z) * factor,
    ]
}

/// How far it turns the x axis about z.
pub(crate) fn turn_of(rotation: Quat) -> f32 {
    angle_of(axes(rotation)[0])
}

/// The cosine and the sine of half the angle, or both their opposites. The larger of the two has no cancellation.
#[inline]
pub(crate) fn half_turn(rotation: Rotation) -> Vec2 {
    let larger = (0.5 + 0.5 * rotation.cos().abs()).sqrt();
    let halves = Vec2::new(larger, 0.5 * rotation.sin() / larger);
    Vec2::select(BVec2::splat(rotation.cos() >= 0.0), halves, halves.yx())
}

/// As seen along z, so half a turn about y is a mirror.
pub(crate) fn planar(transform: &Transform) -> Affine2 {
    let [x, y] = axes(transform.rotation);
    Affine2::from_cols(x * transform.scale.x, y * transform.scale.y, transform.translation.truncate())
}

pub(crate) fn is_near(a: &Affine2, b: &Affine2) -> bool {
    let is_near = |a: Vec2, b: Vec2| a.distance(b) <= 0.1 * ROUNDING * a.length();
    is_near(a.x_axis, b.x_axis) && is_near(a.y_axis, b.y_axis) && is_near(a.translation, b.translation)
}

/// `subject` is what the error is about.
pub(crate) fn similarity(frame: &Affine2, subject: &'static str) -> jostle2d::Result<Similarity> {
    let factor = frame.x_axis.length();
    if !(frame.is_finite() && factor > 0.0 && frame.x_axis.perp().distance(frame.y_axis) <= ROUNDING * factor) {
        return Err(Error::invalid(subject, "must be finite, and neither mirrored nor scaled unevenly"));
    }
    Ok(Similarity { factor, angle: angle_of(frame.x_axis), offset: frame.translation.into(), ..Similarity::IDENTITY })
}

/// A pose of the world, in a parent's frame.
pub(crate) fn to_local(frame: &Similarity, pose: Pose) -> Pose {
    let local = Pose::new(frame.offset, frame.angle).inverse() * pose;
    Pose { position: local.position / frame.factor, ..local }
}
