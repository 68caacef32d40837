//! Emitters and drains, which act at the end of a step.

use jostle2d_math::{Aabb, Real, Vector, length, max, min, perp};

use crate::parts::{Emitter, Fluid, Point, Spout};
use crate::solver::Conditions;
use crate::system::Particles;

/// Steps of a new point's way toward a shape. Each goes as far as is surely free.
const TRACING_STEPS: usize = 8;

/// The mean compression round an emitter at which its flow begins to fall, and at which it stops, in a fluid that can get no
/// stiffer. A softer one may be pressed further. Only a vessel that is closed and full gets there.
const STALLING: [Real; 2] = [0.03, 0.06];

/// In spacings: how far round its slot an emitter feels that.
const FELT: Real = 4.0;

impl Particles {
    /// `found` is spare memory.
    pub(crate) fn emit(&mut self, conditions: &Conditions<'_>, softness: Real, found: &mut Vec<(u32, Aabb)>) {
        let Some(fluid) = self.settings.fluid else { return };
        for slot in 0..self.flow.spouts.slots().len() as u32 {
            let Spout { emitter, progress } = self.flow.spouts[slot];
            let speed = min(length(emitter.velocity), conditions.max_speed);
            if !self.flow.spouts.is_live(slot) || speed == 0.0 {
                continue;
            }
            self.presence.wake();
            let along = emitter.velocity / length(emitter.velocity);
            let count = max((emitter.width / fluid.spacing()).round(), 1.0);
            // The rows are so far apart that the flow is exact, whatever the width.
            let pitch = count * fluid.spacing() * fluid.spacing() / emitter.width;
            let openness = self.openness(&emitter, &fluid, softness);
            let rows = min(progress + openness * speed * conditions.dt / pitch, Fluid::MOST_POINTS as Real);
            self.flow.spouts[slot].progress = rows.fract();
            let room = (Fluid::MOST_POINTS - self.point_count()) / count as usize;
            for index in 0..(rows as usize).min(room) * count as usize {
                let (row, column) = ((index / count as usize) as Real, (index % count as usize) as Real);
                let start = emitter.position + perp(along) * (emitter.width * ((column + 0.5) / count - 0.5));
                let way = self.free_way(start, along, (rows.fract() + row) * pitch, conditions, found);
                // Only a place that is out of range is refused.
                self.add_point(Point::at(start + along * way).velocity(along * speed)).ok();
            }
        }
    }

    fn openness(&self, emitter: &Emitter, fluid: &Fluid, softness: Real) -> Real {
        let reach = 0.5 * emitter.width + FELT * fluid.spacing();
        let near = self.points.slots().iter().zip(&self.flow.strains).filter(|(point, _)| {
            point.mass > 0.0 && (point.position.rounded() - emitter.position).norm_squared() < reach * reach
        });
        let (sum, count) = near.fold((0.0, 1.0), |(sum, count), (_, own)| (sum + own.compression(), count + 1.0));
        ((STALLING[1] - sum / (count * softness)) / (STALLING[1] - STALLING[0])).clamp(0.0, 1.0)
    }

    /// As much of a way as a new point can go without meeting a shape that it did not start in.
    fn free_way(
        &self,
        start: Vector,
        along: Vector,
        mut way: Real,
        conditions: &Conditions<'_>,
        found: &mut Vec<(u32, Aabb)>,
    ) -> Real {
        let Some(surroundings) = conditions.surroundings else { return way };
        found.clear();
        surroundings.pieces_in(self.settings.filter, &Aabb::new(start, start + along * way), usize::MAX, found);
        let whole = way;
        for &(key, _) in &*found {
            let (piece, body) = surroundings.piece(key);
            let (pose, mut gone) = (surroundings.body(body).pose(), 0.0);
            for _ in 0..TRACING_STEPS {
                let (gap, normal) = piece.clearance(pose.to_local(start + along * gone));
                let closing = -(pose.rotation * normal).dot(&along);
                if gap >= closing * (whole - gone) || gap < 0.0 {
                    gone = whole;
                    break;
                }
                gone += 0.5 * gap / closing;
            }
            way = min(way, gone);
        }
        way
    }

    pub(crate) fn drain(&mut self) {
        for drain in 0..self.flow.drains.slots().len() as u32 {
            let area = self.flow.drains[drain];
            if !self.flow.drains.is_live(drain) {
                continue;
            }
            for slot in 0..self.points.slots().len() as u32 {
                let (end, shift) = (self.points[slot].position.rounded(), self.points[slot].shift);
                // The box round the point's way overlaps, and the drain is not wholly to one side of that.
                let is_across =
                    || perp(shift).dot(&(area.center() - end)).abs() <= 0.5 * perp(shift).abs().dot(&area.size());
                if area.overlaps(&Aabb::new(end, end - shift)) && self.points.is_live(slot) && is_across() {
                    self.remove_point(self.points.id(slot));
                }
            }
        }
    }
}
