//! Questions about where things are.

use jostle2d_base::{BodyId, NONE, ShapeId};
use jostle2d_collision::Query;
use jostle2d_collision::internal::{Queried, Space, query};
use jostle2d_geometry::internal::{Manifold, patch};
use jostle2d_geometry::{ContactPatch, Form};
use jostle2d_math::{Real, Vector};

use crate::{ShapeRef, World};

/// A place where a body touches another; see [`BodyRef::contacts`](crate::BodyRef::contacts).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyContact {
    /// The body's own shape.
    pub shape: ShapeId,
    /// The shape that it touches.
    pub other_shape: ShapeId,
    /// That shape's body.
    pub other_body: BodyId,
    /// The points, and the normal. That points out of the other shape: up, for a body on the ground.
    pub patch: ContactPatch,
    /// Along the normal, in N·s, over the last step in which the contact was awake. It is zero for a new one.
    pub impulse: Real,
}

impl World {
    /// Starts on a ray cast, a shape cast or another question about where the shapes are.
    pub fn query(&self) -> Query<'_, Self> {
        query(self)
    }

    pub(crate) fn contacts_of(&self, body: u32) -> Vec<BodyContact> {
        let (mut all, pose) = (Vec::new(), |body: u32| self.bodies.states[body as usize].pose());
        self.space.touches(body, |[other, own], manifold, slot| {
            let (other_shape, other_body) = self.ids([other, self.shapes[other].body]);
            all.push(BodyContact {
                shape: self.shapes.id(own),
                other_shape,
                other_body,
                patch: patch(manifold, &pose(self.shapes[other].body), &pose(body)),
                impulse: if slot == NONE { 0.0 } else { self.contacts.impulse(slot, &*self.solver) },
            });
        });
        all
    }

    /// A contact as its bodies now stand. The normal points out of body A, or out of B if it `is_reversed`.
    pub(crate) fn patch_of(&self, slot: u32, is_reversed: bool) -> ContactPatch {
        let contact = &self.contacts.all[slot];
        let [a, b] = contact.bodies.map(|body| &self.bodies.states[body as usize]);
        let mut manifold = Manifold {
            flipped: false,
            radial: contact.radial,
            count: contact.count,
            normal: contact.normal,
            anchor: contact.anchor,
            points: contact.points,
            gaps: [0.0; 2],
            radii: contact.radii,
        };
        let back = a.rotation().inverse();
        manifold
            .measure(&jostle2d_math::Pose { position: back * (b.center - a.center), rotation: back * b.rotation() });
        let [first, second] = if is_reversed { [b, a] } else { [a, b] };
        patch(&Manifold { flipped: is_reversed, ..manifold }, &first.pose(), &second.pose())
    }
}

#[doc(hidden)]
impl Queried for World {
    type Body = BodyId;
    type Shape<'w> = ShapeRef<'w>;

    fn space(&self) -> &Space {
        &self.space
    }

    #[inline]
    fn ids(&self, [shape, body]: [u32; 2]) -> (ShapeId, BodyId) {
        (self.shapes.id(shape), self.bodies.records.id(body))
    }

    fn view(&self, shape: u32) -> ShapeRef<'_> {
        ShapeRef::new(self, shape)
    }

    fn owner(&self, body: BodyId) -> Option<u32> {
        self.bodies.find(body).ok()
    }

    fn has_cell_at(&self, shape: u32, point: Vector) -> bool {
        self.shapes[shape].has_cell_at(point)
    }
}

impl crate::shape::ShapeRecord {
    /// A body with a grid is not dynamic, so the frame of its pieces is its own.
    pub(crate) fn has_cell_at(&self, point: Vector) -> bool {
        matches!(self.geometry.form(), Form::Grid(_)) && self.geometry.contains(self.offset.to_local(point))
    }
}
