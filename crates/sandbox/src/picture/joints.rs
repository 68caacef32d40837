//! Draws constraints by their equations, so that any kind shows.

use jostle2d::dynamics::{Goal, Measure};
use jostle2d::math::perp;
use jostle2d::{Aabb, BodyId, ConstraintRef, Pose, Real, Target, Vector};

use crate::script::Sight;
use crate::{Canvas, Color};

/// In metres: the radius of a pin, and half the width of a spring.
const PIN_RADIUS: Real = 0.055;
const COIL_RADIUS: Real = 0.13;

/// In pixels. Smaller pins would only blur a crowd, and larger ones hide what they join.
const PIN_PIXELS: (Real, Real) = (1.5, 4.5);

/// The corners of a spring's zigzag.
const COIL_CORNERS: usize = 14;

/// The pull of the pointer is drawn even if nothing else is.
pub(super) fn draw(sight: Sight<'_>, draws_all: bool, canvas: &mut dyn Canvas) {
    for joint in sight.world.constraints().filter(|joint| draws_all || joint.get::<Target>().is_some()) {
        draw_joint(sight, joint, canvas);
    }
}

/// The frame that an equation's anchors are in: the body's axes, at its centre of mass.
fn frame(sight: Sight<'_>, body: Option<BodyId>) -> Pose {
    let body = body.and_then(|id| sight.world.body(id));
    body.map_or(Pose::default(), |body| body.pose_at(sight.alpha) * Pose::new(body.local_center_of_mass(), 0.0))
}

fn draw_joint(sight: Sight<'_>, joint: ConstraintRef<'_>, canvas: &mut dyn Canvas) {
    let bodies = [joint.body_a(), Some(joint.body_b())];
    let frames = bodies.map(|body| frame(sight, body));
    let placed = |anchors: [Vector; 2]| [frames[0].to_world(anchors[0]), frames[1].to_world(anchors[1])];
    let meter = sight.world.units_per_meter();
    for equation in joint.equations().filter(|equation| equation.enabled) {
        match (equation.measure, equation.goal) {
            (Measure::Points { anchors }, _) if joint.get::<Target>().is_some() => {
                let [target, held] = placed(anchors);
                canvas.line(target, held, 1.5, Color::CHALK);
                canvas.dot(held, 7.0, Color::CHALK);
            }
            (Measure::Points { anchors }, _) => {
                let ends = placed(anchors);
                for side in (0..2).filter(|&side| is_out_of_reach(sight, bodies[side], anchors[side])) {
                    canvas.line(frames[side].position, ends[side], 1.5, Color::STEEL);
                }
                // Under too great a load the two part, which is worth seeing.
                if (ends[1] - ends[0]).norm() > 2.0 * canvas.pixel() {
                    canvas.line(ends[0], ends[1], 1.5, Color::RED);
                }
                pin(ends[1], meter, canvas);
            }
            (Measure::Distance { anchors }, goal) => {
                let ends @ [a, b] = placed(anchors);
                match goal {
                    Goal::Spring(_) => coil(ends, COIL_RADIUS * meter, canvas),
                    _ => canvas.line(a, b, 1.5, Color::STEEL),
                }
                ends.into_iter().for_each(|end| pin(end, meter, canvas));
            }
            (Measure::Offset { anchors, .. }, _) if equation.name == "line" => {
                let [a, b] = placed(anchors);
                canvas.line(a, b, 1.5, Color::STEEL.faded(0.5));
                pin(b, meter, canvas);
            }
            (Measure::Pulley { anchors, ground, .. }, _) => {
                let [a, b] = placed(anchors);
                canvas.stroke(&[a, ground[0], ground[1], b], false, 1.5, Color::STEEL);
                for wheel in ground {
                    canvas.disc(wheel, 4.0 * PIN_RADIUS * meter, Color::GROUND, Color::STEEL);
                    pin(wheel, meter, canvas);
                }
            }
            _ => {}
        }
    }
}

/// Whether a moving body hangs from a hinge that lies well outside it, as a pendulum does.
fn is_out_of_reach(sight: Sight<'_>, body: Option<BodyId>, anchor: Vector) -> bool {
    let Some(body) = body.and_then(|id| sight.world.body(id)).filter(|body| body.inertia() > 0.0) else { return false };
    // No point of a rod or a disc is further out than √3 radii of gyration.
    anchor.norm_squared() > 9.0 * body.inertia() / body.mass()
}

fn pin(at: Vector, meter: Real, canvas: &mut dyn Canvas) {
    let pixels = PIN_RADIUS * meter / canvas.pixel();
    if pixels >= PIN_PIXELS.0 && canvas.view().overlaps(&Aabb::new(at, at)) {
        canvas.disc(at, pixels.min(PIN_PIXELS.1) * canvas.pixel(), Color::CHALK, Color::BACKGROUND);
    }
}

fn coil([a, b]: [Vector; 2], radius: Real, canvas: &mut dyn Canvas) {
    let Some(along) = (b - a).try_normalize(0.0) else { return };
    let corners: [Vector; COIL_CORNERS] = std::array::from_fn(|corner| {
        let is_end = !(2..COIL_CORNERS - 2).contains(&corner);
        let side = if is_end { 0.0 } else { (corner % 2) as Real * 2.0 - 1.0 };
        a.lerp(&b, corner as Real / (COIL_CORNERS - 1) as Real) + perp(along) * (side * radius)
    });
    canvas.stroke(&corners, false, 1.5, Color::STEEL);
}
