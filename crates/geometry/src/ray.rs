use jostle2d_base::{Result, finite_vector, require, setters};
use jostle2d_math::{Real, Vector, min};

/// As far as any two accepted positions are apart.
const ENDLESS: Real = 4e18;

/// A straight line from a point, to cast at shapes.
///
/// A ray hits a shape where it crosses the outline from outside. So it passes out of a shape that it starts in, unless
/// it asks for [back faces](Ray::back_faces).
///
/// ```
/// use jostle2d_geometry::{Geometry, Ray};
/// use jostle2d_math::Pose;
///
/// let down = Ray::new([0.0, 5.0], [0.0, -1.0]).max_distance(10.0);
/// let spot = Geometry::circle(1.0)?.cast_ray(Pose::IDENTITY, down)?.unwrap();
/// assert_eq!((spot.distance, spot.normal.y), (4.0, 1.0));
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ray {
    origin: Vector,
    direction: Vector,
    max_distance: Real,
    has_back_faces: bool,
}

impl Ray {
    /// An endless ray. `direction` may have any length but zero.
    pub fn new(origin: impl Into<Vector>, direction: impl Into<Vector>) -> Self {
        Self { origin: origin.into(), direction: direction.into(), max_distance: ENDLESS, has_back_faces: false }
    }

    /// A ray that stops at `end`. One of no length hits nothing.
    pub fn between(origin: impl Into<Vector>, end: impl Into<Vector>) -> Self {
        let origin = origin.into();
        let direction = end.into() - origin;
        Self::new(origin, direction).max_distance(direction.cast::<f64>().norm() as Real)
    }

    setters! {
        /// This ray, stopping after this distance.
        fn max_distance(max_distance: Real) => max_distance = max_distance;
        /// Whether the ray also hits where it leaves a shape, and the backs of one-sided chains and heightfields. The
        /// normal of such a hit still points out of the shape, and so along the ray.
        fn back_faces(has_back_faces: bool) => has_back_faces = has_back_faces;
    }
}

/// A ray that has been checked.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    /// Where it starts.
    pub origin: Vector,
    /// A unit vector.
    pub direction: Vector,
    /// How far it goes. Below zero, it hits nothing.
    pub length: Real,
    /// See [`Ray::back_faces`].
    pub has_back_faces: bool,
}

impl Course {
    /// The ray, or what is wrong with it.
    #[inline]
    pub fn of(ray: Ray) -> Result<Self> {
        let origin = finite_vector("the origin of a ray", ray.origin)?;
        let way = finite_vector("direction", ray.direction)?.cast::<f64>();
        require(ray.max_distance >= 0.0, "max distance", "must not be negative")?;
        let size = (way.x * way.x + way.y * way.y).sqrt();
        require(size > 0.0 || ray.max_distance == 0.0, "direction", "must not be zero")?;
        let (direction, length) =
            if size > 0.0 { ((way / size).cast(), min(ray.max_distance, ENDLESS)) } else { (Vector::x(), -1.0) };
        Ok(Self { origin, direction, length, has_back_faces: ray.has_back_faces })
    }
}
