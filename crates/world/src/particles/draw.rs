use jostle2d_geometry::{Form, Geometry};
use jostle2d_math::{Aabb, Vector, length};

use crate::draw::Pen;
use crate::{DrawStyle, DrawSubject, World};

impl World {
    pub(crate) fn draw_fluids(&self, pen: &mut Pen<'_>) {
        for (id, system) in self.particle_systems() {
            let is_seen = |outline: &Vec<Vector>| {
                outline
                    .iter()
                    .fold(Aabb::EMPTY, |all, &corner| all.union(&Aabb::new(corner, corner)))
                    .overlaps(&pen.view)
            };
            let outlines: Vec<_> = system.surface(pen.alpha).into_iter().filter(is_seen).collect();
            if !outlines.is_empty() {
                pen.renderer.region(&outlines, DrawStyle { system: Some(id), ..DrawSubject::Fluid.into() });
            }
        }
    }

    pub(crate) fn draw_particles(&self, pen: &mut Pen<'_>) {
        let alpha = pen.alpha;
        for (id, system) in self.particle_systems() {
            let place = |point| system.position_at(point, alpha).unwrap_or_default();
            let style = |subject: DrawSubject| DrawStyle { system: Some(id), ..subject.into() };
            let unless_asleep = |awake| style(if system.is_asleep() { DrawSubject::Asleep } else { awake });
            for (_, ring, _) in system.areas() {
                let (rim, style): (Vec<Vector>, _) =
                    (ring.iter().copied().map(place).collect(), style(DrawSubject::Area));
                // A skin that has been pulled through itself has no inside, and is left unfilled.
                match Geometry::polygon(rim.iter().copied(), &[]).as_ref().map(Geometry::form) {
                    Ok(Form::Polygon(polygon)) => {
                        polygon.parts().iter().for_each(|part| pen.renderer.fill(part, style))
                    }
                    Ok(_) => pen.renderer.fill(&rim, style),
                    Err(_) => {}
                }
                pen.renderer.outline(&rim, true, style);
            }
            for (_, ends, link) in system.links() {
                let [a, b] = ends.map(place);
                let strain = link.length.filter(|&rest| rest > 0.0).map_or(0.0, |rest| length(b - a) / rest - 1.0);
                pen.line(a, b, DrawStyle { strain: (100.0 * strain) as u8, ..unless_asleep(DrawSubject::Link) });
            }
            for (id, point) in system.points().take_while(|_| system.settings().fluid.is_none()) {
                let own = if point.pinned { style(DrawSubject::Static) } else { unless_asleep(DrawSubject::Particle) };
                let (center, style) = (place(id), DrawStyle { point: Some(id), ..own });
                if point.radius == 0.0 {
                    pen.point(center, style);
                } else if pen.view.overlaps(&Aabb::new(center, center).padded(point.radius)) {
                    pen.renderer.circle(center, point.radius, style);
                }
            }
        }
    }
}
