//! Draws constraints, by their equations so that a user's own show too, and contacts.

use jostle2d_dynamics::{Goal, Measure};
use jostle2d_math::{Aabb, Real, Vector, perp};

use super::{DrawStyle, DrawSubject, Pen};
use crate::body::GROUND;
use crate::{BodyRef, World};

/// In metres: the length of a contact's normal, and the width of a spring.
const MARK: Real = 0.2;

/// The corners of a spring's zigzag.
const COILS: usize = 12;

impl World {
    pub(super) fn draw_constraints(&self, pen: &mut Pen<'_>) {
        let style = DrawStyle::from(DrawSubject::Constraint);
        for joint in self.constraints.records.live().map(|slot| &self.constraints.joints[slot as usize]) {
            let bodies = joint.bodies().map(|body| BodyRef::new(self, body));
            let in_world = |anchors: [Vector; 2]| {
                [0, 1].map(|side| {
                    bodies[side].interpolated_pose().to_world(bodies[side].local_center_of_mass() + anchors[side])
                })
            };
            if !bodies.iter().all(|body| body.is_enabled()) {
                continue;
            }
            for equation in joint.equations().iter().filter(|equation| equation.enabled) {
                let (Measure::Points { anchors }
                | Measure::Offset { anchors, .. }
                | Measure::Distance { anchors }
                | Measure::Pulley { anchors, .. }) = equation.measure
                else {
                    continue;
                };
                let ends @ [a, b] = in_world(anchors);
                match (equation.measure, equation.goal) {
                    (Measure::Pulley { ground, .. }, _) => {
                        pen.renderer.outline(&[a, ground[0], ground[1], b], false, style)
                    }
                    (_, Goal::Spring(_)) => coil(pen, ends, MARK * self.settings.units_per_meter, style),
                    _ => pen.line(a, b, style),
                }
                ends.into_iter().for_each(|end| pen.point(end, style));
                if matches!(equation.measure, Measure::Points { .. }) {
                    let centers = in_world([Vector::zeros(); 2]);
                    let moves = |&side: &usize| joint.bodies()[side] != GROUND && bodies[side].mass() > 0.0;
                    (0..2).filter(moves).for_each(|side| pen.line(centers[side], ends[side], style));
                }
            }
        }
    }

    pub(super) fn draw_contacts(&self, pen: &mut Pen<'_>) {
        let (style, graze) = (DrawStyle::from(DrawSubject::Contact), self.space.tolerances().graze);
        for patch in self.contacts.active_list.active().iter().map(|&slot| self.patch_of(slot, false)) {
            for point in patch.points().iter().filter(|point| point.gap <= graze).map(|point| point.position) {
                pen.point(point, style);
                pen.line(point, point + patch.normal() * (MARK * self.settings.units_per_meter), style);
            }
        }
    }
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
