//! Turns the overlaps of pieces into those of shapes, and into events.

use jostle2d_collision::internal::Sensed;

use crate::{Event, World};

impl World {
    pub(crate) fn sense(&mut self) {
        let Self { space, shapes, bodies, .. } = self;
        let motion = |body: u32| (bodies.motions[body as usize].shift, bodies.motions[body as usize].turn);
        space.sense(&|shape, point| shapes[shape].has_cell_at(point), motion);
        self.report_sensed();
    }

    pub(crate) fn report_sensed(&mut self) {
        let mut all = std::mem::take(self.space.sensed_mut());
        // Begins go first, so that a shape that passes from one piece to the next never seems to leave.
        for has_begun in [true, false] {
            all.iter().filter(|sensed| sensed.has_begun == has_begun).for_each(|&sensed| self.count_overlap(sensed));
        }
        all.clear();
        *self.space.sensed_mut() = all;
    }

    fn count_overlap(&mut self, Sensed { shapes: [a, b], is_sensor, has_begun }: Sensed) {
        let shapes = if is_sensor { [a, b] } else { [a.min(b), a.max(b)] };
        let before = self.contacts.overlaps.get(shapes).unwrap_or(0);
        let after = if has_begun { before + 1 } else { before - 1 };
        let _ = if after > 0 {
            self.contacts.overlaps.insert(shapes, after)
        } else {
            self.contacts.overlaps.remove(shapes)
        };
        if let Some(event) =
            Event::of_overlap(is_sensor, has_begun, self.events.kinds).filter(|_| before.min(after) == 0)
        {
            self.events.list.push(event(self.contact_event(shapes)));
        }
    }
}
