//! Where two pieces touch, or how far apart they are.

use jostle2d_math::{Pose, Real, Vector, length, min};

use crate::parry::{Vec2, from_parry};

/// One or two points of one piece, the incident one, against a face or a corner of the other, the reference.
///
/// All is given on the cores and in the pieces' own frames. So the gaps can be found again exactly after the pieces
/// have slid or rolled: gap = normal · (point − anchor) − radii.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold {
    /// The second piece is the reference.
    pub flipped: bool,
    /// The anchor is a corner, so the normal keeps pointing from it at the one point.
    pub radial: bool,
    /// How many points there are.
    pub count: u8,
    /// Out of the reference, in its frame.
    pub normal: Vector,
    /// On the reference's core, in its frame.
    pub anchor: Vector,
    /// On the incident core, in its frame, in the order of the normal turned counter-clockwise. One alone is repeated.
    pub points: [Vector; 2],
    /// At each point: negative where the pieces overlap.
    pub gaps: [Real; 2],
    /// Of the reference, and of the incident piece.
    pub radii: [Real; 2],
}

/// What [`collide`](crate::internal::collide) finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proximity {
    /// No contact. The pieces are at least this far apart.
    Apart(Real, Parting),
    /// The pieces are within the margin.
    Near(Manifold),
}

/// The axis along which two pieces are apart, if one is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parting {
    /// Out of the reference, in its frame. Zero if there is none.
    normal: Vec2,
    /// The second piece is the reference.
    flipped: bool,
}

impl Parting {
    /// From the first piece toward the second, in the first one's frame, in which `view` places the second's.
    #[inline]
    pub fn normal(self, view: &Pose) -> Option<Vector> {
        let normal = from_parry(self.normal);
        (self.normal != Vec2::ZERO).then(|| if self.flipped { view.rotation * -normal } else { normal })
    }
}

/// The lengths that [`collide`](crate::internal::collide) goes by.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    /// Pieces farther apart than this have no contact.
    pub contact: Real,
    /// A second point with a wider gap than this is left out.
    pub second_point: Real,
    /// Sharp corners that overlap by less than this slip past each other.
    pub graze: Real,
}

impl Proximity {
    /// Apart by this much, along no known axis.
    #[inline]
    pub fn apart(gap: Real) -> Self {
        Self::Apart(gap, Parting::default())
    }

    #[inline]
    pub(crate) fn apart_along(normal: Vec2, gap: Real) -> Self {
        Self::Apart(gap, Parting { normal, flipped: false })
    }

    #[inline]
    pub(crate) fn flipped(mut self) -> Self {
        let (Self::Near(Manifold { flipped, .. }) | Self::Apart(_, Parting { flipped, .. })) = &mut self;
        *flipped = !*flipped;
        self
    }
}

impl Manifold {
    #[inline]
    pub(crate) fn single(anchor: Vec2, normal: Vec2, point: Vec2, gap: Real, radii: [Real; 2]) -> Self {
        let (normal, anchor, points) = (from_parry(normal), from_parry(anchor), [from_parry(point); 2]);
        Self { flipped: false, radial: false, count: 1, normal, anchor, points, gaps: [gap; 2], radii }
    }

    /// Both points, the nearer one, or no contact, as the margins have it.
    #[inline]
    pub(crate) fn of_two(
        (anchor, normal): (Vec2, Vec2),
        points: [Vec2; 2],
        gaps: [Real; 2],
        radii: [Real; 2],
        margins: &Margins,
    ) -> Proximity {
        let nearer = usize::from(gaps[1] < gaps[0]);
        if gaps[nearer] > margins.contact {
            return Proximity::apart(gaps[nearer]);
        }
        let single = Self::single(anchor, normal, points[nearer], gaps[nearer], radii);
        let both = Self { count: 2, points: [from_parry(points[0]), from_parry(points[1])], gaps, ..single };
        Proximity::Near(if gaps[1 - nearer] > margins.second_point { single } else { both })
    }

    /// The least gap.
    #[inline]
    pub fn gap(&self) -> Real {
        min(self.gaps[0], self.gaps[1])
    }

    /// Finds the gaps, and a radial normal, again for the incident frame at `pose` in the reference frame.
    #[inline]
    pub fn measure(&mut self, pose: &Pose) {
        let offsets = self.points.map(|point| pose.to_world(point) - self.anchor);
        if self.radial && length(offsets[0]) > 0.0 {
            self.normal = offsets[0] / length(offsets[0]);
        }
        self.gaps = offsets.map(|offset| self.normal.dot(&offset) - self.radii[0] - self.radii[1]);
    }
}
