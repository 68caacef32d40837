//! Draws constraints, by their equations so that a user's own show too, and contacts.

use jostle2d_base::Key;
use jostle2d_dynamics::{Goal, Measure};
use jostle2d_math::{Aabb, Pose, Real, Vector, perp};

use super::{DrawStyle, DrawSubject, Pen};
use crate::{BodyRef, World};

/// In metres: the length of a contact's normal, the width of a spring, and the radius of a pulley's wheel.
const MARK: Real = 0.2;

/// The corners of a spring's zigzag.
const COILS: usize = 12;

impl World {
    pub(super) fn draw_constraints(&self, pen: &mut Pen<'_>) {
        let mark = MARK * self.settings.units_per_meter;
        for constraint in self.constraints() {
            let joint = &self.constraints.joints[constraint.id().slot() as usize];
            let bodies = joint.bodies().map(|body| BodyRef::new(self, body));
            if !bodies.iter().all(|body| body.is_enabled()) {
                continue;
            }
            let style = DrawStyle { constraint: Some(constraint.id()), ..DrawSubject::Constraint.into() };
            if let Some(path) = constraint.cable_path(pen.alpha) {
                pen.renderer.outline(&path, false, style);
                continue;
            }
            let frames = bodies.map(|body| body.pose_at(pen.alpha) * Pose::new(body.local_center_of_mass(), 0.0));
            for equation in joint.equations().iter().filter(|equation| equation.enabled) {
                let Some(anchors) = equation.measure.anchors() else { continue };
                let ends @ [a, b] = [0, 1].map(|side| frames[side].to_world(anchors[side]));
                match (equation.measure, equation.goal) {
                    (Measure::Pulley { ground, .. }, _) => {
                        pen.renderer.outline(&[a, ground[0], ground[1], b], false, style);
                        ground.into_iter().for_each(|wheel| pen.renderer.circle(wheel, mark, style));
                    }
                    (_, Goal::Spring(_)) => coil(pen, ends, mark, style),
                    (Measure::Points { .. }, _) => {
                        let arms = (0..2).filter(|&side| is_out_of_reach(bodies[side], anchors[side]));
                        arms.for_each(|side| pen.line(frames[side].position, ends[side], style));
                        pen.line(a, b, DrawStyle { strain: u8::MAX, ..style });
                    }
                    _ => pen.line(a, b, style),
                }
                ends.into_iter().for_each(|end| pen.point(end, style));
            }
        }
    }

    pub(super) fn draw_contacts(&self, pen: &mut Pen<'_>) {
        let (style, graze) = (DrawStyle::from(DrawSubject::Contact), self.space.tolerances().graze);
        for patch in self.contacts.all.live().iter().map(|slot| self.patch_of(slot, false)) {
            for point in patch.points().iter().filter(|point| point.gap <= graze).map(|point| point.position) {
                pen.point(point, style);
                pen.line(point, point + patch.normal() * (MARK * self.settings.units_per_meter), style);
            }
        }
    }
}

/// Whether a moving body hangs from a hinge that lies well outside it, as a pendulum does.
fn is_out_of_reach(body: BodyRef<'_>, anchor: Vector) -> bool {
    // No point of a rod or a disc is further out than √3 radii of gyration.
    body.inertia() > 0.0 && anchor.norm_squared() > 9.0 * body.inertia() / body.mass()
}

fn coil(pen: &mut Pen<'_>, [a, b]: [Vector; 2], width: Real, style: DrawStyle) {
    let Some(along) = (b - a).try_normalize(0.0).filter(|_| pen.view.overlaps(&Aabb::new(a, b).padded(width))) else {
        return;
    };
    let corners: [Vector; COILS + 2] = std::array::from_fn(|corner| {
        let side = if corner % (COILS + 1) == 0 { 0.0 } else { corner as Real % 2.0 - 0.5 };
        a.lerp(&b, corner as Real / (COILS + 1) as Real) + perp(along) * (side * width)
    });
    pen.renderer.outline(&corners, false, style);
}
