//! Contacts that give way past an impulse, and those that report their force.
//!
//! A blow is cut short by the [impacts](crate::step), at the moment that it reaches the limit. A load that the solver
//! bears is looked at after the step.

use jostle2d_base::{BitSet, Error, FlatMap, Result, ShapeId, copied, finite_vector, non_negative, persist, require};
use jostle2d_math::{Real, Vector, min};

use crate::graph::Graph;
use crate::{ContactForce, Event, EventKinds, Impact, ShapeRef, World};

/// Of a shape, or of two that meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Limits {
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub(crate) break_impulse: Real,
    #[cfg_attr(feature = "serde", serde(with = "jostle2d_base::unbounded::cap"))]
    pub(crate) force_threshold: Real,
}

persist!(Limits { break_impulse, force_threshold });

impl Limits {
    pub(crate) const NONE: Self = Self { break_impulse: Real::INFINITY, force_threshold: Real::INFINITY };

    pub(crate) fn check(self) -> Result<()> {
        require(self.break_impulse >= 0.0, "break impulse", "must not be negative")?;
        require(self.force_threshold >= 0.0, "force threshold", "must not be negative")
    }
}

#[derive(Debug, Default)]
pub(crate) struct Breakage {
    /// The shapes that have a limit.
    pub(crate) watched: BitSet,
    /// The shapes whose contact has given way, until they part. The first of each two is on a dynamic body, and is
    /// hooked for that time, so that its pairs can be vetoed.
    pub(crate) broken: FlatMap<[ShapeId; 2], ()>,
    /// Those first shapes whose hooking is out of date.
    changed: Vec<ShapeId>,
    /// Pairs of shapes, each with one of its contacts.
    loaded: Vec<([u32; 2], u32)>,
}

copied!(Breakage { watched, broken, ..changed, loaded });

impl Breakage {
    pub(crate) fn watch(&mut self, shape: u32, limits: Limits) {
        self.watched.set(shape, limits != Limits::NONE);
    }

    #[inline]
    pub(crate) fn is_broken(&self, [a, b]: [ShapeId; 2]) -> bool {
        self.broken.get([a, b]).or_else(|| self.broken.get([b, a])).is_some()
    }

    pub(crate) fn is_breaking_through(&self, shape: ShapeId) -> bool {
        self.broken.keys_from([shape, ShapeId::from_bits(0)]).next().is_some_and(|[first, _]| first == shape)
    }
}

impl Graph<'_> {
    /// Those of a contact's two shapes together.
    pub(crate) fn limits_of(&self, contact: u32) -> Limits {
        self.limits_between(self.contacts.details[contact as usize].shapes)
    }

    fn limits_between(&self, shapes: [u32; 2]) -> Limits {
        if !shapes.iter().any(|&shape| self.breakage.watched.contains(shape)) {
            return Limits::NONE;
        }
        let [a, b] = shapes.map(|shape| self.shapes[shape].limits);
        Limits {
            break_impulse: min(a.break_impulse, b.break_impulse),
            force_threshold: min(a.force_threshold, b.force_threshold),
        }
    }

    /// Reports a step's impulse between two shapes if it is past their threshold, and says whether it has broken through.
    fn bear(&mut self, shapes: [u32; 2], [point, normal]: [Vector; 2], approach_speed: Real, impulse: Real) -> bool {
        let (limits, force) = (self.limits_between(shapes), impulse / self.settings.dt);
        if force > limits.force_threshold && self.events.kinds.contains(EventKinds::BREAKS) {
            let contact = self.reporter().contact_event(shapes);
            self.events.list.push(Event::ContactForce(ContactForce { contact, point, normal, force }));
        }
        let breaks =
            impulse > limits.break_impulse && !self.breakage.is_broken(shapes.map(|shape| self.shapes.id(shape)));
        if breaks {
            self.break_contact(shapes, [point, normal], approach_speed, limits.break_impulse);
        }
        breaks
    }

    /// Has two shapes pass through each other from now on. The normal leads out of the first.
    pub(crate) fn break_contact(
        &mut self,
        shapes: [u32; 2],
        [point, normal]: [Vector; 2],
        approach_speed: Real,
        impulse: Real,
    ) {
        let [a, b] = shapes.map(|shape| self.shapes.id(shape));
        let key = if self.bodies.states[self.shapes[shapes[0]].body as usize].is_dynamic() { [a, b] } else { [b, a] };
        self.breakage.broken.insert(key, ());
        self.breakage.changed.push(key[0]);
        if self.events.kinds.contains(EventKinds::BREAKS) {
            let contact = self.reporter().contact_event(shapes);
            self.events.list.push(Event::ContactBroken(Impact { contact, point, normal, approach_speed, impulse }));
        }
    }
}

impl World {
    /// Tells the world of the impulse with which one shape presses on another in this step, for things that move by
    /// casts. The normal leads out of the second, as that of a query's hit does. It moves nothing.
    ///
    /// Their [force threshold](crate::Shape::force_threshold) and [break impulse](crate::Shape::break_impulse) apply. If
    /// the contact gives way, this returns the impulse that it has taken.
    ///
    /// # Errors
    ///
    /// If an id is stale, the first shape's body is not dynamic, or a number is negative or not finite.
    pub fn press(
        &mut self,
        shapes: [ShapeId; 2],
        [point, normal]: [Vector; 2],
        approach_speed: Real,
        impulse: Real,
    ) -> Result<Option<Real>> {
        let [a, b] = shapes.map(|shape| self.shapes.find(shape).ok_or(Error::not_found("shape")));
        let (shapes, place) = ([a?, b?], [finite_vector("point", point)?, -finite_vector("normal", normal)?]);
        let is_dynamic = self.bodies.states[self.shapes[shapes[0]].body as usize].is_dynamic();
        require(is_dynamic, "a body that presses", "must be dynamic")?;
        let (speed, impulse) = (non_negative("speed", approach_speed)?, non_negative("impulse", impulse)?);
        let mut graph = self.graph();
        Ok(graph.bear(shapes, place, speed, impulse).then(|| graph.limits_between(shapes).break_impulse))
    }

    /// At the end of a step.
    pub(crate) fn watch_contacts(&mut self) {
        if self.breakage.watched.count() > 0 {
            self.weigh_loads();
        }
        let mut broken = std::mem::take(&mut self.breakage.broken);
        broken.retain(|shapes, ()| {
            let are_near = self.are_near(shapes);
            self.breakage.changed.extend((!are_near).then_some(shapes[0]));
            are_near
        });
        self.breakage.broken = broken;
        while let Some(shape) = self.breakage.changed.pop() {
            self.renew_rules_of(shape);
        }
    }

    fn are_near(&self, [mover, other]: [ShapeId; 2]) -> bool {
        let (query, margin) =
            (self.query().only(|shape: ShapeRef<'_>| shape.id() == other), self.space.tolerances().contact);
        self.shape(mover).is_some_and(|mover| {
            query.overlapping(mover.geometry(), mover.pose(), margin).is_ok_and(|hits| !hits.is_empty())
        })
    }

    fn weigh_loads(&mut self) {
        let (mut loaded, graph) = (std::mem::take(&mut self.breakage.loaded), self.graph());
        let watched = graph.contacts.active.iter().filter(|&slot| graph.limits_of(slot) != Limits::NONE);
        loaded.extend(watched.map(|slot| (graph.contacts.shapes_of(slot, graph.shapes).0, slot)));
        loaded.sort_unstable();
        for contacts in loaded.chunk_by(|a, b| a.0 == b.0) {
            let (shapes, limits) = (contacts[0].0, self.graph().limits_of(contacts[0].1));
            let impulse_of = |slot: u32| self.contacts.impulse(slot, &*self.solver);
            let impulse: Real = contacts.iter().map(|&(_, slot)| impulse_of(slot)).sum();
            if impulse <= min(limits.force_threshold * self.settings.dt, limits.break_impulse) {
                continue;
            }
            let (mut point, mut normal) = (Vector::zeros(), Vector::zeros());
            for &(_, slot) in contacts {
                let patch = self.patch_of(slot, shapes != self.contacts.details[slot as usize].shapes);
                let (share, points) = (impulse_of(slot) / impulse, patch.points());
                point += points.iter().map(|point| point.position).sum::<Vector>() * (share / points.len() as Real);
                normal += patch.normal() * share;
            }
            // A ball that is caught between two walls of one shape is pushed both ways.
            self.graph().bear(shapes, [point, normal.try_normalize(0.0).unwrap_or(Vector::x())], 0.0, impulse);
        }
        loaded.clear();
        self.breakage.loaded = loaded;
    }
}
