//! Works out from a description what its cache would have held, without moving anything.

use jostle2d_base::FlatMap;
use jostle2d_collision::internal::Sensed;

use super::description::Moment;
use crate::hooks::HookedGraph;
use crate::step::{sense, update_contacts};
use crate::{EventKinds, World};

impl World {
    /// The pairs of shapes that have had a begin and no end, and whether the first is a sensor.
    pub(super) fn open_pairs(&self) -> FlatMap<[u32; 2], bool> {
        let touching = self.contacts.touching.iter().map(|slot| self.contacts.shapes_of(slot, &self.shapes).0);
        let mut pairs: Vec<_> = touching.chain(self.space.overlaps().keys_from([0; 2])).collect();
        // In order, each insertion is at the end.
        pairs.sort_unstable();
        let mut open = FlatMap::default();
        for shapes in pairs {
            open.insert(shapes, crate::ShapeRef::new(self, shapes[0]).is_sensor());
        }
        open
    }

    pub(super) fn rebuild(&mut self, Moment { bodies, open, mut events }: Moment) {
        self.space.find_pairs();
        update_contacts(&mut HookedGraph::new(self, &mut ()));
        for slot in self.contacts.active_list.active().to_vec() {
            if self.events.kinds.contains(EventKinds::CONTACTS)
                && open.get(self.contacts.shapes_of(slot, &self.shapes).0).is_some()
            {
                self.contacts.start_touching(slot, &mut self.events.reporter(&self.clock, &self.bodies, &self.shapes));
            }
        }
        sense(&mut self.graph());
        // A pair at the very edge of touching may come out otherwise. Then it begins or ends now.
        let found = self.open_pairs();
        for (these, those, has_begun) in [(&open, &found, false), (&found, &open, true)] {
            for shapes in these.keys_from([0; 2]).filter(|&shapes| those.get(shapes).is_none()) {
                let sensed = Sensed { shapes, is_sensor: these.get(shapes) == Some(true), has_begun };
                events.reporter(&self.clock, &self.bodies, &self.shapes).add_overlap(sensed);
            }
        }

        let awake = bodies.iter().filter(|(_, (is_asleep, ..))| !(*is_asleep && self.settings.allows_sleep));
        let awake: Vec<u32> = awake.map(|&(body, _)| body).collect();
        self.graph().sleep_all_but(&awake);
        for (body, (_, still_time, motion)) in bodies {
            if self.bodies.awake.contains(body) {
                // Capping a speed that was at the cap already may have rounded it.
                let state = &mut self.bodies.states[body as usize];
                (state.velocity, state.angular_velocity) = (motion.velocity, motion.angular_velocity);
                (self.bodies.sleep_states[body as usize].still_time, self.bodies.motions[body as usize]) =
                    (still_time, motion);
                self.graph().resume(body);
            }
        }
        self.events = events;
    }
}
