//! Moving many things at once: a body with all that hangs from it, or the whole world.

use jostle2d_base::{BitSet, Key, Result, finite_vector};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Position, Real, Rotation, Vector};

use crate::body::GROUND;
use crate::{BodyMut, BodyRef, World};

impl World {
    /// Makes a point the origin, to keep the player where single precision is fine. Everything moves by its negative:
    /// bodies, anchors on the world, particles and controllers. Nothing wakes, and no contact ends.
    ///
    /// A constraint of your own kind follows by its [`transform`](jostle2d_constraints::Constraint::transform).
    ///
    /// # Errors
    ///
    /// If the point is not finite, or something would end up out of range.
    pub fn shift_origin(&mut self, new_origin: impl Into<Vector>) -> Result<()> {
        let change = Similarity { offset: -finite_vector("origin", new_origin)?, ..Similarity::IDENTITY };
        let moved = |body: u32| change.position(self.bodies.states[body as usize].center);
        self.bodies.slots().try_for_each(|body| finite_vector("position", moved(body).rounded()).map(drop))?;
        let records = self.transformed_constraints(self.constraints.records.live(), change)?;
        self.controllers = self.controllers.transformed(&change, |_| true)?;

        self.each_body(|world, body| {
            let state = &mut world.bodies.states[body as usize];
            state.center = change.position(state.center);
            world.place_in_space(body);
            world.bodies.settled.insert(body);
        });
        self.bodies.courses.retain(|_, course| {
            course.origin = change.position(course.origin);
            true
        });
        for (slot, record) in records {
            self.constraints.records[slot] = record;
            self.graph().renew_joint(slot);
        }
        self.particles.shift(&change);
        Ok(())
    }

    pub(crate) fn teleport_joined(&mut self, first: u32, origin: Position, angle: f64) -> Result<()> {
        let (mut members, mut seen) = (vec![first], BitSet::from_iter([first, GROUND]));
        let mut next = 0;
        while let Some(&body) = members.get(next) {
            let jointed =
                self.bodies.joints[body].iter().flat_map(|&slot| self.constraints.joints[slot as usize].bodies());
            let linked = jointed.chain(self.particles.fellows_of(self.bodies.records.id(body)));
            members
                .extend(linked.filter(|&other| self.bodies.states[other as usize].is_dynamic() && seen.insert(other)));
            next += 1;
        }
        let (from, turn) = (BodyRef::new(self, first).origin(), angle - self.bodies.states[first as usize].angle());
        let rotation = Rotation::from_f64(turn);
        let place = |position: Position| origin + rotation * (position - from);
        let origins: Vec<Position> = members.iter().map(|&body| place(BodyRef::new(self, body).origin())).collect();
        origins.iter().try_for_each(|origin| finite_vector("position", origin.rounded()).map(drop))?;
        let change = Similarity { pivot: from.rounded(), angle: turn as Real, offset: origin - from, factor: 1.0 };
        let is_inner = |&slot: &u32| {
            self.constraints.joints[slot as usize].bodies().iter().all(|&end| end != GROUND && seen.contains(end))
        };
        let records = self.transformed_constraints(self.constraints.records.live().filter(is_inner), change)?;
        self.controllers =
            self.controllers.transformed(&change, |body| body.is_some_and(|body| seen.contains(body.slot())))?;

        records.into_iter().for_each(|(slot, record)| self.constraints.records[slot] = record);
        for (&body, origin) in members.iter().zip(origins) {
            let angle = self.bodies.states[body as usize].angle() + turn;
            BodyMut::new(self, body).place(origin, angle);
            BodyMut::new(self, body).edit_velocities(|both| both.0 = rotation * both.0);
        }
        members.iter().for_each(|&body| self.graph().restart_joints(body));
        self.particles.carry_hanging(&seen, &place, rotation);
        Ok(())
    }
}
