//! Links: how they are described and stored.

use jostle2d_base::{LinkId, PointId, Result, non_negative, persist, positive, setters};
use jostle2d_math::{Real, Vector};

/// What holds two points at a distance. Linked points do not collide with each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Link {
    /// At rest. With `None`, the default, it is the points' distance when the link is added.
    pub length: Option<Real>,
    /// Hooke's constant: force over stretch. `None` is rigid.
    pub stiffness: Option<Real>,
    /// Of a spring: force over the speed of stretching.
    pub damping: Real,
    /// The link tears once it is longer than at rest by this share. A rigid one stretches only when it is forced to.
    pub tear_strain: Option<Real>,
    /// The link tears once it pulls with more than this force.
    pub tear_force: Option<Real>,
    /// Whether it meets what its points meet, as thick as the thinner of them. By default it does, if both do.
    pub collides: bool,
}

persist!(Link { length, stiffness, damping, tear_strain, tear_force, ..collides });

impl Default for Link {
    fn default() -> Self {
        Self { length: None, stiffness: None, damping: 0.0, tear_strain: None, tear_force: None, collides: true }
    }
}

impl Link {
    /// A rod, which neither stretches nor shortens.
    pub fn rigid() -> Self {
        Self::default()
    }

    /// A spring: force = −`stiffness` · stretch − `damping` · the speed of stretching.
    pub fn spring(stiffness: Real, damping: Real) -> Self {
        Self { stiffness: Some(stiffness), damping, ..Self::default() }
    }

    setters! {
        /// This link, with a length at rest.
        fn length(length: Real) => length = Some(length);
        /// This link, tearing above a [strain](field@Self::tear_strain).
        fn tear_strain(strain: Real) => tear_strain = Some(strain);
        /// This link, tearing above a force.
        fn tear_force(force: Real) => tear_force = Some(force);
        /// This link, [colliding](field@Self::collides) or not.
        fn collides(collides: bool) => collides = collides;
    }

    pub(crate) fn check(&self) -> Result<()> {
        non_negative("length", self.length.unwrap_or_default())?;
        non_negative("stiffness", self.stiffness.unwrap_or_default())?;
        non_negative("damping", self.damping)?;
        positive("tear strain", self.tear_strain.unwrap_or(1.0))?;
        positive("tear force", self.tear_force.unwrap_or(1.0)).map(drop)
    }
}

/// A link that tore, and has been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tear {
    /// The id that the link had.
    pub link: LinkId,
    /// The points that it joined.
    pub points: [PointId; 2],
    /// Midway between them.
    pub position: Vector,
}

persist!(Tear { link, points, position });

/// In its numbers, infinity stands for rigid and for never.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkRecord {
    pub(crate) ends: [u32; 2],
    /// The next link of each end.
    pub(crate) next: [u32; 2],
    /// From the first end to the second, when the link was made. Strands follow straight lines of these.
    pub(crate) direction: Vector,
    pub(crate) length: Real,
    pub(crate) stiffness: Real,
    pub(crate) damping: Real,
    pub(crate) tear_strain: Real,
    pub(crate) tear_force: Real,
    /// As of the last time that the strands were taken apart.
    pub(crate) tension: Real,
    pub(crate) collides: bool,
}

persist!(LinkRecord { ends, next, direction, length, stiffness, damping, tear_strain, tear_force, tension, collides });

impl LinkRecord {
    /// Which of the ends this point is.
    pub(crate) fn side_of(&self, point: u32) -> usize {
        usize::from(self.ends[1] == point)
    }

    pub(crate) fn with(self, link: Link) -> Self {
        let [stiffness, tear_strain, tear_force] =
            [link.stiffness, link.tear_strain, link.tear_force].map(|number| number.unwrap_or(Real::INFINITY));
        let (length, damping) = (link.length.unwrap_or(self.length), link.damping);
        Self { length, stiffness, damping, tear_strain, tear_force, collides: link.collides, ..self }
    }

    pub(crate) fn describe(&self) -> Link {
        let [stiffness, tear_strain, tear_force] =
            [self.stiffness, self.tear_strain, self.tear_force].map(|number| number.is_finite().then_some(number));
        let Self { length, damping, collides, .. } = *self;
        Link { length: Some(length), stiffness, damping, tear_strain, tear_force, collides }
    }
}
