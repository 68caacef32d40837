//! Mass in closed form. parry2d's inertia is approximate for capsules and rounded shapes.

use jostle2d_base::{Result, non_negative, persist, require};
use jostle2d_math::{Pose, Real, Vector};

use crate::{Form, Geometry};

/// How much of something there is, and how it is spread.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MassProperties {
    /// The mass, in kg.
    pub mass: Real,
    /// The centre of mass.
    pub center: Vector,
    /// The moment of inertia about the centre of mass, in kg·m².
    pub inertia: Real,
}

persist!(MassProperties { mass, center, inertia });

impl MassProperties {
    /// The same matter, as seen from outside the frame `pose`.
    #[must_use]
    pub fn placed(self, pose: Pose) -> Self {
        Self { center: pose.to_world(self.center), ..self }
    }

    /// Both together, by the parallel-axis theorem.
    #[must_use]
    pub fn combined(self, other: Self) -> Self {
        if self.mass == 0.0 || other.mass == 0.0 {
            return if other.mass == 0.0 { self } else { other };
        }
        let mass = self.mass + other.mass;
        let (apart, share) = (other.center - self.center, other.mass / mass);
        let inertia = self.inertia + other.inertia + self.mass * share * apart.norm_squared();
        Self { mass, center: self.center + apart * share, inertia }
    }
}

impl Geometry {
    /// The mass at this density, in kg/m². Particles, lines and terrain have none.
    ///
    /// # Errors
    ///
    /// If the density is negative, or the mass would not be finite.
    pub fn mass_properties(&self, density: Real) -> Result<MassProperties> {
        let density = f64::from(non_negative("density", density)?);
        let wide = |size: &Real| f64::from(*size);
        let properties = match self.form() {
            Form::Circle { radius } => {
                let area = std::f64::consts::PI * wide(radius) * wide(radius);
                centered(density * area, wide(radius) * wide(radius) / 2.0)
            }
            Form::Rectangle { width, height } => {
                let (width, height) = (wide(width), wide(height));
                centered(density * width * height, (width * width + height * height) / 12.0)
            }
            Form::Capsule { length, radius } => {
                let ends = [Vector::new(-0.5 * length, 0.0), Vector::new(0.5 * length, 0.0)];
                MassProperties { center: Vector::zeros(), ..rounded_polygon(&ends, wide(radius), density) }
            }
            Form::Convex { vertices, corner_radius } => rounded_polygon(vertices, wide(corner_radius), density),
            Form::Polygon(whole) => polygon(&whole.parts, density),
            Form::Particle
            | Form::Line { .. }
            | Form::Plane
            | Form::Grid(_)
            | Form::Chain { .. }
            | Form::Heightfield { .. } => MassProperties::default(),
        };
        require(properties.mass.is_finite() && properties.inertia.is_finite(), "mass", "must be finite")?;
        Ok(properties)
    }
}

/// A line as a thin rod of 1 kg/m. Everything else gives nothing.
pub fn rod_properties(geometry: &Geometry) -> MassProperties {
    match *geometry.form() {
        Form::Line { length } => centered(f64::from(length), f64::from(length * length) / 12.0),
        _ => MassProperties::default(),
    }
}

fn centered(mass: f64, gyration_squared: f64) -> MassProperties {
    MassProperties { mass: mass as Real, center: Vector::zeros(), inertia: (mass * gyration_squared) as Real }
}

/// Sums ∫1, ∫x and ∫|x|² over the triangles from one point to every edge of every part.
fn polygon(parts: &[Vec<Vector>], density: f64) -> MassProperties {
    let origin = parts[0][0].cast::<f64>();
    let (mut area, mut first, mut second) = (0.0, Vector::zeros().cast::<f64>(), 0.0);
    for (a, b) in parts.iter().flat_map(|part| part.iter().zip(part.iter().cycle().skip(1))) {
        let (a, b) = (a.cast::<f64>() - origin, b.cast::<f64>() - origin);
        let triangle = a.perp(&b) / 2.0;
        area += triangle;
        first += (a + b) * (triangle / 3.0);
        second += triangle * (a.dot(&a) + a.dot(&b) + b.dot(&b)) / 6.0;
    }
    let center = first / area;
    MassProperties { center: (origin + center).cast(), ..centered(density * area, second / area - center.dot(&center)) }
}

/// Sums ∫1, ∫x and ∫|x|² over a fan of triangles, a strip on each edge and a sector at each corner.
fn rounded_polygon(corners: &[Vector], radius: f64, density: f64) -> MassProperties {
    let origin = corners[0].cast::<f64>();
    let corner = |i: usize| corners[i % corners.len()].cast::<f64>() - origin;
    let (mut area, mut first, mut second) = (0.0, corner(0), 0.0);
    for i in 0..corners.len() {
        let (a, b) = (corner(i), corner(i + 1));
        let triangle = a.perp(&b) / 2.0;
        area += triangle;
        first += (a + b) * (triangle / 3.0);
        second += triangle * (a.dot(&a) + a.dot(&b) + b.dot(&b)) / 6.0;

        let length = (b - a).norm();
        let (along, onward) = ((b - a) / length, (corner(i + 2) - b).normalize());
        let mut outward = along.yx();
        outward.y = -outward.y;
        let (strip, middle) = (length * radius, (a + b + outward * radius) / 2.0);
        area += strip;
        first += middle * strip;
        second += strip * (middle.dot(&middle) + (length * length + radius * radius) / 12.0);

        let sector = libm::atan2(along.perp(&onward).abs(), along.dot(&onward)) * radius * radius / 2.0;
        let about_corner = (along - onward) * (radius * radius * radius / 3.0);
        area += sector;
        first += b * sector + about_corner;
        second += sector * (b.dot(&b) + radius * radius / 2.0) + 2.0 * b.dot(&about_corner);
    }
    let center = first / area;
    MassProperties { center: (origin + center).cast(), ..centered(density * area, second / area - center.dot(&center)) }
}
