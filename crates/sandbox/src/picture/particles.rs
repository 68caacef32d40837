//! Draws grains, ropes, cloth and soft bodies.

use std::collections::HashSet;

use jostle2d::particles::PointId;
use jostle2d::{Aabb, Form, Geometry, Particles, Real, Vector};

use super::Overlays;
use crate::script::Sight;
use crate::{Canvas, Color};

/// A link that is stretched by this share of its length is drawn fully red.
const ALARMING_STRAIN: Real = 0.5;

pub(super) fn draw(sight: Sight<'_>, overlays: Overlays, canvas: &mut dyn Canvas) {
    for (index, (_, system)) in sight.world.particle_systems().enumerate() {
        let color = match overlays.sleep && system.is_asleep() {
            true => Color::GROUND.mix(Color::STEEL, 0.4),
            false => Color::of_tint(system.settings().user_data).unwrap_or(Color::nth(2 + 3 * index)),
        };
        let mut in_skins = HashSet::new();
        for (_, ring, _) in system.areas() {
            draw_skin(system, ring, sight.alpha, color, canvas);
            in_skins.extend(ring.iter().copied());
        }
        for (_, ends, link) in system.links().filter(|(_, ends, _)| !ends.iter().all(|end| in_skins.contains(end))) {
            let [Some(a), Some(b)] = ends.map(|end| system.position_at(end, sight.alpha)) else { continue };
            let strain = link.length.filter(|&length| length > 0.0).map_or(0.0, |length| (b - a).norm() / length - 1.0);
            canvas.line(a, b, 1.5, color.mix(Color::RED, (strain / ALARMING_STRAIN).clamp(0.0, 1.0)));
        }
        let (view, is_loose) = (canvas.view(), system.link_count() == 0);
        for (id, point) in system.points().filter(|(id, _)| !in_skins.contains(id)) {
            let Some(at) = system.position_at(id, sight.alpha) else { continue };
            if !view.overlaps(&Aabb::new(at, at).padded(point.radius)) {
                continue;
            }
            if point.pinned {
                canvas.disc(at, point.radius.max(3.0 * canvas.pixel()), Color::CHALK, Color::CHALK);
            } else if is_loose || point.radius > 2.0 * canvas.pixel() {
                // A speckle makes the flow of a heap visible.
                let shade = color.mix(Color::BACKGROUND, 0.06 * (id.to_bits() % 5) as Real);
                canvas.disc(at, point.radius.max(1.5 * canvas.pixel()), shade, shade);
            }
        }
    }
}

fn draw_skin(system: &Particles, ring: &[PointId], alpha: Real, color: Color, canvas: &mut dyn Canvas) {
    let outline: Vec<Vector> = ring.iter().filter_map(|&point| system.position_at(point, alpha)).collect();
    // A skin that has been pulled through itself has no inside, and is left unfilled.
    match Geometry::polygon(outline.iter().copied(), &[]).as_ref().map(Geometry::form) {
        Ok(Form::Polygon(polygon)) => polygon.parts().iter().for_each(|part| canvas.fill(part, color.rim())),
        Ok(_) => canvas.fill(&outline, color.rim()),
        Err(_) => {}
    }
    let radius = ring.first().and_then(|&point| system.point(point)).map_or(0.0, |point| point.radius);
    canvas.stroke(&outline, true, (2.0 * radius / canvas.pixel()).max(1.5), color);
}
