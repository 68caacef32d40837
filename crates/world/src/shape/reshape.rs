//! Changes to the outlines of shapes that keep their contacts, and so report no ends and beginnings.

use jostle2d_base::{Error, Result, finite_vector, require};
use jostle2d_geometry::internal::pieces;
use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Pose, Real, Vector};

use super::ShapeRecord;
use crate::World;
use crate::body::{Stated, weigh};

/// A sine or cosine below this is the rounding of a multiple of a right angle.
const SQUARE: Real = 1e-6;

impl World {
    /// Gives some of a body's shapes, by slot, these records.
    pub(super) fn reshape(&mut self, body: u32, changed: Vec<(u32, ShapeRecord)>) -> Result<()> {
        self.reshape_as(body, changed, self.bodies.records[body].stated)
    }

    fn reshape_as(&mut self, body: u32, changed: Vec<(u32, ShapeRecord)>, stated: Stated) -> Result<()> {
        let after = self.bodies.records[body].shapes.iter().map(|&slot| {
            changed.iter().find(|(other, _)| *other == slot).map_or(&self.shapes[slot], |(_, shape)| shape)
        });
        let mass = weigh(self.bodies.states[body as usize].body_type, after, stated)?;
        self.bodies.records[body].stated = stated;
        self.unsettle(body);
        let mut recut = Vec::new();
        for (slot, shape) in changed {
            if !pairs_off(&shape.geometry, &self.shapes[slot].geometry) {
                self.remove_pieces(slot);
                recut.push(slot);
            }
            self.shapes[slot] = shape;
        }
        self.set_mass_properties(body, mass);
        self.recenter_pieces(body);
        recut.into_iter().for_each(|slot| self.add_pieces(slot));
        self.wake_overlapped(body);
        Ok(())
    }

    pub(crate) fn scale_body(&mut self, body: u32, factors: Vector) -> Result<()> {
        checked_scale(factors)?;
        let slots = &self.bodies.records[body].shapes;
        let scaled = |(index, &slot): (usize, &u32)| {
            let shape = scaled_with_body(&self.shapes[slot], factors);
            Ok((slot, shape.map_err(|error| error.in_shape(index, slots.len()))?))
        };
        let changed = slots.iter().enumerate().map(scaled).collect::<Result<_>>()?;
        let mut stated = self.bodies.records[body].stated;
        stated.center = stated.center.map(|center| center.component_mul(&factors));
        stated.inertia = stated.inertia.map(|inertia| inertia * 0.5 * factors.norm_squared());
        stated.check().and_then(|()| self.reshape_as(body, changed, stated))
    }
}

pub(super) fn checked_scale(factors: Vector) -> Result<Vector> {
    require(finite_vector("scale", factors)?.iter().all(|&factor| factor != 0.0), "scale", "must not be zero")?;
    Ok(factors)
}

/// The shape after its body's frame has been stretched.
pub(super) fn scaled_with_body(shape: &ShapeRecord, factors: Vector) -> Result<ShapeRecord> {
    let rotation = shape.offset.rotation;
    let (own_factors, rotation) = if factors.x == factors.y || rotation.sin().abs() < SQUARE {
        (factors, rotation)
    } else if factors.x == -factors.y {
        (factors, rotation.inverse())
    } else if rotation.cos().abs() < SQUARE {
        (factors.yx(), rotation)
    } else {
        return Err(Error::invalid("scale", "must be the same along x and y for a body with a slanted shape"));
    };
    let offset = Pose { position: shape.offset.position.component_mul(&factors), rotation }.checked()?;
    Ok(ShapeRecord {
        geometry: shape.geometry.scaled(own_factors)?,
        offset,
        blocked_side: mirrored(shape.blocked_side, own_factors),
        ..shape.clone()
    })
}

/// The side that a one-way shape blocks from, after the shape has been stretched.
pub(super) fn mirrored(side: Vector, factors: Vector) -> Vector {
    side.component_mul(&factors.map(Real::signum))
}

/// A heightfield with its heights from the `first` on replaced.
pub(super) fn with_heights(field: &Geometry, first: usize, replacements: &[Real]) -> Result<Geometry> {
    let Form::Heightfield { heights, element_width, .. } = field.form() else {
        return Err(Error::invalid("a shape that is given heights", "must be a heightfield"));
    };
    let kept_after = first.checked_add(replacements.len()).and_then(|end| heights.get(end..));
    let kept_after = kept_after.ok_or(Error::invalid("heights", "must not reach past the end of the heightfield"))?;
    Geometry::heightfield(heights[..first].iter().chain(replacements).chain(kept_after).copied(), *element_width)
}

/// Whether each piece of one can take the place of one of the other. Even scaling may round a sliver or a short link away.
fn pairs_off(a: &Geometry, b: &Geometry) -> bool {
    let is_same_kind = std::mem::discriminant(a.form()) == std::mem::discriminant(b.form());
    (is_same_kind || !(a.is_terrain() || b.is_terrain())) && piece_count(a) == piece_count(b)
}

fn piece_count(geometry: &Geometry) -> usize {
    let mut count = 0;
    pieces(geometry, Pose::IDENTITY, |_| count += 1);
    count
}
