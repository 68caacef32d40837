//! A scene's shapes as Box2D's.

use boxdd_sys::ffi;
use jostle2d_peers::Result;
use jostle2d_peers::scene::{Form, Shape, Vector};

use crate::{rotation, vector};

/// Adds a shape to a body, without updating the body's mass.
///
/// # Safety
///
/// `body` must be live.
pub(crate) unsafe fn attach(body: ffi::b2BodyId, shape: &Shape) -> Result<()> {
    let definition = &definition(shape);
    let turn = rotation(shape.angle);
    let [offset_x, offset_y] = shape.position;
    let place = |[x, y]: Vector| vector([offset_x + turn.c * x - turn.s * y, offset_y + turn.s * x + turn.c * y]);
    let center = vector(shape.position);

    // SAFETY: the caller vouches for the body. Every pointer is to a value that outlives its call, and the count
    // passed with the hull's points is their length.
    unsafe {
        match &shape.form {
            &Form::Circle { radius } => {
                accepted(ffi::b2CreateCircleShape(body, definition, &ffi::b2Circle { center, radius }))
            }
            &Form::Box { width, height } => {
                let polygon = ffi::b2MakeOffsetBox(width / 2.0, height / 2.0, center, turn);
                accepted(ffi::b2CreatePolygonShape(body, definition, &polygon))
            }
            &Form::Capsule { length, radius } => {
                let [center1, center2] = [-length, length].map(|x| place([x / 2.0, 0.0]));
                accepted(ffi::b2CreateCapsuleShape(body, definition, &ffi::b2Capsule { center1, center2, radius }))
            }
            Form::Convex { vertices } => {
                let points: Vec<_> = vertices.iter().copied().map(place).collect();
                let hull = ffi::b2ComputeHull(points.as_ptr(), points.len() as i32);
                if hull.count == 0 {
                    return Err("Box2D finds no area in a convex shape".into());
                }
                accepted(ffi::b2CreatePolygonShape(body, definition, &ffi::b2MakePolygon(&hull, 0.0)))
            }
            Form::Chain { vertices, .. } => {
                // A segment blocks on its right, so the inside of a bowl runs clockwise. Each also names the vertex
                // before it and the one after.
                let path: Vec<_> = vertices.iter().rev().cycle().take(vertices.len() + 3).copied().map(place).collect();
                path.windows(4).try_for_each(|run| {
                    let segment = ffi::b2Segment { point1: run[1], point2: run[2] };
                    let link = ffi::b2ChainSegment { ghost1: run[0], segment, ghost2: run[3], chainId: -1 };
                    accepted(ffi::b2CreateChainSegmentShape(body, definition, &link))
                })
            }
        }
    }
}

fn definition(shape: &Shape) -> ffi::b2ShapeDef {
    // SAFETY: the function has no requirements.
    let mut definition = unsafe { ffi::b2DefaultShapeDef() };
    definition.density = shape.density;
    definition.material.friction = shape.friction;
    definition.material.restitution = shape.restitution;
    definition.filter.categoryBits = shape.group.into();
    definition.filter.maskBits = shape.mask.into();
    definition.updateBodyMass = false;
    definition
}

/// Box2D refuses a shape by returning the null id.
fn accepted(id: ffi::b2ShapeId) -> Result<()> {
    if id.index1 == 0 { Err("a shape is too small for Box2D".into()) } else { Ok(()) }
}
