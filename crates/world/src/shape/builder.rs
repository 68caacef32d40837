use std::sync::Arc;

use jostle2d_base::{NONE, Result, finite, finite_vector, non_negative, require, setters};
use jostle2d_collision::Filter;
use jostle2d_collision::internal::Traits;
use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Pose, Real, Rotation, Vector};

use super::ShapeRecord;
use super::reshape::{checked_scale, scaled_with_body};
use crate::breakage::Limits;
use crate::material_table::Material;

/// Wood on wood, roughly, and p2's default.
const FRICTION: Real = 0.3;

/// The others follow from a shape, and are not given.
const USER_TRAITS: Traits = Traits::SENSING.union(Traits::DROPS).union(Traits::HOOKED).union(Traits::SEES_SENSORS);

/// The description of a shape. Whatever is wrong with it is reported by the call that adds it to the world.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// let belt = Shape::rectangle(10.0, 0.5).friction(0.9).surface_velocity(2.0);
/// let trigger = Shape::circle(1.0).position([5.0, 1.0]).sensor(true);
/// world.add_body(Body::fixed().shape(belt).shape(trigger))?;
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shape {
    #[cfg_attr(feature = "serde", serde(with = "sound"))]
    geometry: Result<Geometry>,
    offset: Pose,
    density: Real,
    /// Its name has no number until a world gives it one.
    surface: Material,
    pub(super) material: Option<Arc<str>>,
    filter: Filter,
    traits: Traits,
    one_way: Option<Vector>,
    pub(super) limits: Limits,
    user_data: u64,
}

impl Shape {
    /// A shape of any geometry.
    pub fn new(geometry: Geometry) -> Self {
        Self::of(Ok(geometry))
    }

    fn of(geometry: Result<Geometry>) -> Self {
        let (offset, filter) = (Pose::IDENTITY, Filter::default());
        Self {
            geometry,
            offset,
            density: 1.0,
            surface: Material { friction: FRICTION, ..Material::default() },
            material: None,
            traits: Traits::empty(),
            one_way: None,
            limits: Limits::NONE,
            filter,
            user_data: 0,
        }
    }

    /// See [`Geometry::circle`].
    pub fn circle(radius: Real) -> Self {
        Self::of(Geometry::circle(radius))
    }

    /// A box; see [`Geometry::rectangle`].
    #[doc(alias = "box")]
    pub fn rectangle(width: Real, height: Real) -> Self {
        Self::of(Geometry::rectangle(width, height))
    }

    /// See [`Geometry::capsule`].
    pub fn capsule(length: Real, radius: Real) -> Self {
        Self::of(Geometry::capsule(length, radius))
    }

    /// See [`Geometry::convex`].
    pub fn convex<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Self {
        Self::of(Geometry::convex(vertices))
    }

    /// See [`Geometry::convex_hull`].
    pub fn convex_hull<V: Into<Vector>>(points: impl IntoIterator<Item = V>) -> Self {
        Self::of(Geometry::convex_hull(points))
    }

    /// See [`Geometry::rounded_convex`].
    pub fn rounded_convex<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>, corner_radius: Real) -> Self {
        Self::of(Geometry::rounded_convex(vertices, corner_radius))
    }

    /// See [`Geometry::regular_polygon`].
    pub fn regular_polygon(sides: usize, radius: Real) -> Self {
        Self::of(Geometry::regular_polygon(sides, radius))
    }

    /// See [`Geometry::rounded_rectangle`].
    pub fn rounded_rectangle(width: Real, height: Real, corner_radius: Real) -> Self {
        Self::of(Geometry::rounded_rectangle(width, height, corner_radius))
    }

    /// See [`Geometry::trapezoid`].
    pub fn trapezoid(bottom_width: Real, top_width: Real, height: Real) -> Self {
        Self::of(Geometry::trapezoid(bottom_width, top_width, height))
    }

    /// See [`Geometry::polygon`].
    #[doc(alias = "concave")]
    pub fn polygon<V: Into<Vector> + Clone>(vertices: impl IntoIterator<Item = V>, holes: &[Vec<V>]) -> Self {
        Self::of(Geometry::polygon(vertices, holes))
    }

    /// The one polygon that SVG path data fills. For data that fills several, see [`Geometry::from_svg_path`].
    #[cfg(feature = "svg")]
    pub fn svg_path(data: &str, tolerance: Real) -> Self {
        Self::svg_path_with_rule(data, tolerance, jostle2d_geometry::FillRule::NonZero)
    }

    /// [`Shape::svg_path`], for a path with a `fill-rule`.
    #[cfg(feature = "svg")]
    pub fn svg_path_with_rule(data: &str, tolerance: Real, fill_rule: jostle2d_geometry::FillRule) -> Self {
        let several = jostle2d_base::Error::invalid("SVG path data", "must fill just one polygon to make one shape");
        Self::of(Geometry::from_svg_path_with_rule(data, tolerance, fill_rule).and_then(|all| match &all[..] {
            [only] => Ok(only.clone()),
            _ => Err(several),
        }))
    }

    /// See [`Geometry::particle`].
    pub fn particle() -> Self {
        Self::new(Geometry::particle())
    }

    /// See [`Geometry::line`].
    pub fn line(length: Real) -> Self {
        Self::of(Geometry::line(length))
    }

    /// See [`Geometry::plane`]. With y pointing down, turn it by π.
    pub fn plane() -> Self {
        Self::new(Geometry::plane())
    }

    /// A tile map; see [`Geometry::grid`].
    pub fn grid(columns: u32, rows: u32, cell_size: impl Into<Vector>, is_solid: impl FnMut(u32, u32) -> bool) -> Self {
        Self::of(Geometry::grid(columns, rows, cell_size, is_solid))
    }

    /// See [`Geometry::chain`].
    pub fn chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Self {
        Self::of(Geometry::chain(vertices))
    }

    /// See [`Geometry::closed_chain`].
    pub fn closed_chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Self {
        Self::of(Geometry::closed_chain(vertices))
    }

    /// See [`Geometry::one_sided_chain`].
    pub fn one_sided_chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Self {
        Self::of(Geometry::one_sided_chain(vertices))
    }

    /// See [`Geometry::closed_one_sided_chain`].
    pub fn closed_one_sided_chain<V: Into<Vector>>(vertices: impl IntoIterator<Item = V>) -> Self {
        Self::of(Geometry::closed_one_sided_chain(vertices))
    }

    /// See [`Geometry::heightfield`].
    pub fn heightfield(heights: impl IntoIterator<Item = Real>, element_width: Real) -> Self {
        Self::of(Geometry::heightfield(heights, element_width))
    }

    setters! {
        /// Another outline, for a [copy](crate::ShapeRef::to_shape).
        fn geometry(geometry: Geometry) => geometry = Ok(geometry);
        /// Where the shape's origin is in its body's frame.
        fn position(position: impl Into<Vector>) => offset.position = position.into();
        /// How the shape is turned in its body's frame, in radians.
        fn angle(angle: Real) => offset.rotation = Rotation::new(angle);
        /// Mass for each unit of area. The default is 1.
        fn density(density: Real) => density = density;
        /// Coulomb's coefficient. Two shapes use the square root of the product of theirs. The default is 0.3.
        fn friction(friction: Real) => surface.friction = friction;
        /// The coefficient while the surfaces are at rest on each other. It counts where it is above
        /// [`friction`](Shape::friction), and is mixed in the same way.
        fn static_friction(static_friction: Real) => surface.static_friction = static_friction;
        /// Rolling is resisted by a torque of up to this, times the normal force, times the larger radius of the two
        /// shapes. So a ball stays put on a slope of this gradient. Two shapes use the larger of theirs. The default is
        /// 0.
        fn rolling_resistance(rolling_resistance: Real) => surface.rolling_resistance = rolling_resistance;
        /// The share of the speed of an impact that comes back. Two shapes use the larger of theirs. The default is 0.
        fn restitution(restitution: Real) => surface.restitution = restitution;
        /// A name for [`World::set_contact_material`](crate::World::set_contact_material).
        fn material(name: &str) => material = Some(name.into());
        /// What the shape collides with. By default that is everything.
        fn filter(filter: Filter) => filter = filter;
        /// Makes a conveyor: the surface runs clockwise round the shape at this speed, so it carries what lies on its
        /// +y side toward +x. Those of two shapes add up. It acts through friction.
        fn surface_velocity(surface_velocity: Real) => surface.surface_velocity = surface_velocity;
        /// Makes the shape block only what arrives from this side, a direction in its own frame: `[0.0, 1.0]` for a
        /// ledge with y up. Faces that lean up to 60° from it count.
        fn one_way(side: impl Into<Vector>) => one_way = Some(side.into());
        /// The most impulse that a contact with the shape takes in a step. What strikes harder loses just that much, and
        /// goes on through it, with an [`Event::ContactBroken`](crate::Event::ContactBroken). Two shapes use the lesser
        /// of theirs. By default there is no limit.
        fn break_impulse(break_impulse: Real) => limits.break_impulse = break_impulse;
        /// Makes an [`Event::ContactForce`](crate::Event::ContactForce) in each step in which another shape presses on
        /// this one with more. Two shapes use the lesser of theirs. By default there is none.
        fn force_threshold(force_threshold: Real) => limits.force_threshold = force_threshold;
        /// A number of your own, which events carry.
        fn user_data(user_data: u64) => user_data = user_data;
    }

    /// Whether the shape only reports what overlaps it, and pushes nothing. It sees the shapes of all other bodies,
    /// static and sleeping ones too, but other sensors only [if asked](Shape::sees_sensors). It has mass like any shape.
    pub fn sensor(self, is_sensor: bool) -> Self {
        self.with(Traits::SENSOR, is_sensor)
    }

    /// Whether a sensor sees other sensors too, as a hitbox sees a hurtbox. They do not see it unless they are asked to.
    pub fn sees_sensors(self, sees_sensors: bool) -> Self {
        self.with(Traits::SEES_SENSORS, sees_sensors)
    }

    /// Whether the shape pushes. One that does not still reports the begin and end of each contact that it would have.
    pub fn responds(self, responds: bool) -> Self {
        self.with(Traits::PHANTOM, !responds)
    }

    /// Whether one-way shapes let this one through. Once it has begun to drop through one, it drops all the way.
    pub fn drops_through(self, drops_through: bool) -> Self {
        self.with(Traits::DROPS, drops_through)
    }

    /// Whether the shape's pairs and contacts are shown to [`Hooks::allow_pair`](crate::Hooks::allow_pair) and
    /// [`Hooks::edit_contact`](crate::Hooks::edit_contact).
    pub fn hooked(self, is_hooked: bool) -> Self {
        self.with(Traits::HOOKED, is_hooked)
    }

    /// Its geometry.
    ///
    /// # Errors
    ///
    /// If the constructor was given a bad value.
    pub fn outline(&self) -> Result<&Geometry> {
        self.geometry.as_ref().map_err(Clone::clone)
    }

    /// The shape after the frame that it is in has been stretched, as by [`BodyMut::scale`](crate::BodyMut::scale), and then put
    /// at a pose in the body.
    ///
    /// # Errors
    ///
    /// If a value of the shape is out of range, or it cannot be scaled so.
    pub fn placed(&self, factors: impl Into<Vector>, pose: Pose) -> Result<Self> {
        let (factors, mut record) = (checked_scale(factors.into())?, self.to_record()?);
        if factors != Vector::repeat(1.0) {
            record = scaled_with_body(&record, factors)?;
        }
        record.offset = (pose * record.offset).checked()?;
        Ok(Self::from_record(&record, self.material.as_deref()))
    }

    fn with(mut self, traits: Traits, is_on: bool) -> Self {
        self.traits.set(traits, is_on);
        self
    }

    pub(crate) fn from_record(record: &ShapeRecord, material: Option<&str>) -> Self {
        let ShapeRecord { offset, density, filter, user_data, traits, limits, .. } = *record;
        let (surface, one_way) = (Material { name: 0, ..record.material }, record.one_way());
        let (geometry, material) = (Ok(record.geometry.clone()), material.map(Arc::from));
        Self { geometry, offset, density, surface, material, filter, traits, one_way, limits, user_data }
    }

    /// The shape that is seen in a mirror along its body's y axis.
    pub(crate) fn mirrored(self) -> Result<Self> {
        let flipped = |vector: Vector| Vector::new(-vector.x, vector.y);
        let (geometry, rotation) = (self.geometry.clone()?, self.offset.rotation.inverse());
        // These two start at their origin and run toward +x, so their far end becomes the origin.
        let (geometry, width) = match geometry.form() {
            Form::Grid(grid) => {
                let is_solid = |column: u32, row: u32| grid.is_solid(grid.columns() - 1 - column, row);
                (
                    Geometry::grid(grid.columns(), grid.rows(), grid.cell_size(), is_solid)?,
                    grid.columns() as Real * grid.cell_size().x,
                )
            }
            &Form::Heightfield { ref heights, element_width, .. } => (
                Geometry::heightfield(heights.iter().rev().copied(), element_width)?,
                (heights.len() - 1) as Real * element_width,
            ),
            _ => (geometry.scaled([-1.0, 1.0])?, 0.0),
        };
        let offset = Pose { position: flipped(self.offset.position) - rotation * Vector::new(width, 0.0), rotation };
        let surface = Material { surface_velocity: 0.0 - self.surface.surface_velocity, ..self.surface };
        Ok(Self { geometry: Ok(geometry), offset, surface, one_way: self.one_way.map(flipped), ..self })
    }

    /// The shape as the world stores it, but for its body and the name of its material.
    pub(crate) fn to_record(&self) -> Result<ShapeRecord> {
        non_negative("friction", self.surface.friction)?;
        non_negative("restitution", self.surface.restitution)?;
        non_negative("static friction", self.surface.static_friction)?;
        non_negative("rolling resistance", self.surface.rolling_resistance)?;
        finite("surface velocity", self.surface.surface_velocity)?;
        self.limits.check().and(require(
            USER_TRAITS.contains(self.traits),
            "a shape",
            "must have only traits that can be set",
        ))?;
        Ok(ShapeRecord {
            limits: self.limits,
            body: NONE,
            material: self.surface,
            geometry: self.geometry.clone()?,
            offset: self.offset.checked()?,
            density: non_negative("density", self.density)?,
            filter: self.filter,
            user_data: self.user_data,
            has_many_pieces: false,
            traits: self.traits,
            blocked_side: self.one_way.map(checked_side).transpose()?.unwrap_or_default(),
        })
    }
}

pub(super) fn checked_side(side: Vector) -> Result<Vector> {
    let side = finite_vector("the side of a one-way shape", side)?.cast::<f64>();
    require(side.norm() > 0.0, "the side of a one-way shape", "must not be zero").map(|()| side.normalize().cast())
}

/// A shape whose geometry is at fault cannot be written.
#[cfg(feature = "serde")]
mod sound {
    use jostle2d_geometry::Geometry;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

    pub(super) fn serialize<S: Serializer>(
        geometry: &jostle2d_base::Result<Geometry>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        geometry.as_ref().map_err(ser::Error::custom)?.serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<jostle2d_base::Result<Geometry>, D::Error> {
        Geometry::deserialize(deserializer).map(Ok)
    }
}
