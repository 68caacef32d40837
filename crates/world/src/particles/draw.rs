use jostle2d_math::Aabb;

use crate::draw::Pen;
use crate::{DrawStyle, DrawSubject, World};

impl World {
    pub(crate) fn draw_particles(&self, pen: &mut Pen<'_>) {
        for (_, system) in self.particles.live() {
            let place = |point| system.position_at(point, self.alpha()).unwrap_or_default();
            let style = |awake| DrawStyle::from(if system.is_asleep() { DrawSubject::Asleep } else { awake });
            system.links().for_each(|(_, [a, b], _)| pen.line(place(a), place(b), style(DrawSubject::Link)));
            for (id, point) in system.points() {
                let (center, style) =
                    (place(id), if point.pinned { DrawSubject::Static.into() } else { style(DrawSubject::Particle) });
                if point.radius == 0.0 {
                    pen.point(center, style);
                } else if pen.view.overlaps(&Aabb::new(center, center).padded(point.radius)) {
                    pen.renderer.circle(center, point.radius, style);
                }
            }
        }
    }
}
