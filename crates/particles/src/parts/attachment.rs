use jostle2d_base::{BodyId, PointId, persist};
use jostle2d_math::Vector;

/// A point that is fixed to a body. Each pulls the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attachment {
    /// The point.
    pub point: PointId,
    /// The body.
    pub body: BodyId,
    /// Where the point belongs, in the body's frame.
    pub local_anchor: Vector,
}

persist!(Attachment { point, body, local_anchor });
