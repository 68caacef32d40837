//! Massless cables, which wrap round corners and wheels.
//!
//! ```text
//!      A ●──────────╮ ╭──────╮          A cable runs straight between the rims of its *nodes*: its two anchors, and the
//!          static ◯ │ │ ◯    │          corners and wheels that it wraps. It slides over static and kinematic ones.
//!                   ╰◯╯      ● B        Each dynamic one ends a *span*, which is one joint for the solver.
//!                 dynamic
//! ```
//!
//! That a cable grips what is dynamic, so that every joint has two bodies, is from Müller, Chentanez, Jeschke and
//! Macklin, "Cable joints" (2018).

mod path;
mod spans;
mod wrapping;

use std::any::Any;
use std::sync::Arc;

use jostle2d_base::{
    BodyId, ConstraintId, Result, finite, finite_vector, is_finite, non_negative, persist, require, setters,
};
use jostle2d_constraints::{Constraint, Ends, Motor, Transform};
use jostle2d_dynamics::{Equation, Measure};
use jostle2d_math::{Real, Vector, max, min};
use smallvec::SmallVec;

use self::path::Path;
pub(crate) use self::path::outline;
pub(crate) use self::spans::Span;
use self::spans::Stretch;
use crate::graph::Graph;

/// Of waypoints, and of wraps. Each costs a query in every step.
const MOST_NODES: usize = 1024;

/// A winch whose force is within this share of its greatest has stalled.
const STALLED: Real = 0.01;

/// A rope with no mass, which only pulls. It wraps round the corners and wheels in its way, and unwraps again.
///
/// It slides over what is static or kinematic. It grips what is dynamic as a belt does, so a sheave needs a hinge.
///
/// ```text
/// "winch"    path ≤ length, as that shrinks      with at most the winch's force
/// "length"   path ≤ length
/// ```
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let bucket = world.add_body(Body::dynamic().mass(1.0).position([0.5, 0.0]).shape(Shape::circle(0.2)))?;
/// world.add_body(Body::fixed().position([0.0, 3.0]).shape(Shape::circle(0.5)))?;
/// // From a winch on the ground, over the wheel, and down to the bucket.
/// let hoist = Cable::at([-0.5, 0.0], [0.5, 0.0]).via([[0.0, 4.0]]).winch(Motor::speed(-1.0, 50.0));
/// world.add_constraint(hoist.to_world(bucket))?;
/// # for _ in 0..120 { world.step(); }
/// assert!((world.body(bucket).unwrap().position().y - 2.0).abs() < 0.02);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cable {
    /// How much cable there is. `None` takes the length of its path. A winch changes it.
    pub length: Option<Real>,
    /// What reels it in at A, with a negative speed, or pays it out. Its target is a length. It never lets a load run
    /// back: one that is too heavy for it hangs still.
    pub winch: Option<Motor>,
    /// It wraps round shapes that are in one of these groups, other than sensors, one-way shapes, and the dynamic bodies
    /// at its ends. With 0 it stays straight.
    pub mask: u32,
    anchors: [Vector; 2],
    are_in_world: bool,
    /// In the world, until the cable has been pulled taut.
    waypoints: Vec<Vector>,
    #[cfg_attr(feature = "serde", serde(skip))]
    wraps: SmallVec<[Wrap; 4]>,
    /// By how much the winch changes the length in this step. That includes it already.
    #[cfg_attr(feature = "serde", serde(skip))]
    reeled: Real,
    /// Its own joint, unless it has spans.
    #[cfg_attr(feature = "serde", serde(skip))]
    own: Option<Stretch>,
    #[cfg_attr(feature = "serde", serde(skip))]
    spans: SmallVec<[ConstraintId; 4]>,
}

persist!(Cable { length, winch, mask, anchors, are_in_world, waypoints, wraps, reeled, own, spans });

/// A corner or a wheel that a cable lies on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Wrap {
    body: BodyId,
    /// In the body's frame.
    center: Vector,
    radius: Real,
    /// It lies to the left of the way from A to B.
    is_left: bool,
    /// How far the cable turns round it, in radians. That may be many turns.
    angle: Real,
}

persist!(Wrap { body, center, radius, is_left, angle });

impl Cable {
    /// A cable from a point of A to a point of B, both given in the world.
    pub fn at(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>) -> Self {
        Self { are_in_world: true, ..Self::local(anchor_a, anchor_b) }
    }

    /// A cable from a point of A to a point of B, each given in its body's frame.
    pub fn local(anchor_a: impl Into<Vector>, anchor_b: impl Into<Vector>) -> Self {
        Self {
            length: None,
            winch: None,
            mask: u32::MAX,
            anchors: [anchor_a.into(), anchor_b.into()],
            are_in_world: false,
            waypoints: Vec::new(),
            wraps: SmallVec::new(),
            reeled: 0.0,
            own: None,
            spans: SmallVec::new(),
        }
    }

    setters! {
        /// This cable with another length than that of its path.
        fn length(length: Real) => length = Some(length);
        /// This cable with a [winch](field@Cable::winch).
        fn winch(winch: Motor) => winch = Some(winch);
        /// This cable with another [mask](field@Cable::mask) than all groups.
        fn mask(mask: u32) => mask = mask;
    }

    /// This cable laid loosely through these points of the world, and then pulled taut round whatever is in the way.
    /// To run it over a wheel, give a point beyond the wheel, or its centre.
    #[must_use]
    pub fn via<V: Into<Vector>>(self, waypoints: impl IntoIterator<Item = V>) -> Self {
        Self { waypoints: waypoints.into_iter().map(Into::into).collect(), wraps: SmallVec::new(), ..self }
    }

    /// The anchors on A and on B, each in its body's frame once the cable has been added.
    pub fn local_anchors(&self) -> [Vector; 2] {
        self.anchors
    }

    /// How fast the winch would change the length, if nothing held it back.
    fn reeling(&self, dt: Real, shortest: Real) -> Real {
        let (Some(winch), Some(length)) = (self.winch, self.length) else { return 0.0 };
        let speed =
            winch.target.map_or(winch.speed, |target| ((target - length) / dt).clamp(-winch.speed, winch.speed));
        max(speed, min((shortest - length) / dt, 0.0))
    }
}

impl Constraint for Cable {
    const NAME: &'static str = "cable";
    const COLLIDE_CONNECTED: bool = true;

    fn attach(&mut self, ends: &Ends<'_>) -> Result<()> {
        if std::mem::take(&mut self.are_in_world) {
            self.anchors = [ends.a.to_local(self.anchors[0].into()), ends.b.to_local(self.anchors[1].into())];
        }
        finite_vector("anchor", self.anchors[0]).and(finite_vector("anchor", self.anchors[1]))?;
        self.waypoints.iter().try_for_each(|&point| finite_vector("waypoint", point).map(drop))?;
        require(
            self.waypoints.len().max(self.wraps.len()) <= MOST_NODES,
            "a cable",
            "must have at most 1,024 waypoints",
        )?;
        require(is_finite(&self.wraps) && self.reeled.is_finite(), "a cable's wraps", "must be finite")?;
        if let Some(Motor { speed, max_force, target, .. }) = self.winch {
            finite("speed", speed).and(non_negative("target", target.unwrap_or(0.0)))?;
            require(speed >= 0.0 || target.is_none(), "max speed", "must not be negative")?;
            require(max_force >= 0.0, "max force", "must not be negative")?;
        }
        non_negative("length", self.length.unwrap_or(0.0)).map(drop)
    }

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let idle = Stretch { measure: Measure::Distance { anchors: self.anchors }, ..Stretch::default() };
        // An edit of the length or of the winch shows here at once, which wakes the bodies.
        let max_force = self.winch.map_or(0.0, |winch| winch.max_force);
        let mut equations = self.own.unwrap_or(idle).equations(self.length.unwrap_or_default(), max_force);
        equations.iter_mut().for_each(|equation| equation.enabled &= self.own.is_some());
        equations
    }

    fn transform(&mut self, change: &Transform) {
        self.anchors = change.anchors(self.anchors);
        self.waypoints.iter_mut().for_each(|point| *point = change.similarity.point(*point));
        for wrap in &mut self.wraps {
            (wrap.center, wrap.radius) = (wrap.center * change.similarity.factor, change.length(wrap.radius));
        }
        let targets = self.winch.iter_mut().flat_map(|winch| &mut winch.target);
        targets.chain(&mut self.length).for_each(|length| *length = change.length(*length));
    }

    fn mirror(&mut self) -> Result<()> {
        self.anchors.iter_mut().chain(&mut self.waypoints).for_each(|point| point.x = -point.x);
        Ok(())
    }
}

/// Pulls a new cable taut. The spans that it names are those of the one that it is a copy of.
pub(crate) fn lay(graph: &mut Graph<'_>, slot: u32) {
    revise(graph, slot, |graph, cable, path| {
        (cable.spans, cable.reeled) = (SmallVec::new(), 0.0);
        path.tighten(graph, cable);
        spans::renew(graph, slot, cable, path);
    });
}

/// Before a step: takes up what edits have done to each cable and to what it wraps, runs its winch, and renews its joints.
pub(crate) fn renew(graph: &mut Graph<'_>) {
    each_cable(graph, |graph, slot| {
        revise(graph, slot, |graph, cable, path| {
            path.tighten(graph, cable);
            reel(graph, slot, cable, path.length());
            spans::renew(graph, slot, cable, path);
        });
    });
}

/// After the bodies have moved: each cable wraps what it has run into, and leaves what it has lifted off.
pub(crate) fn wrap(graph: &mut Graph<'_>) {
    if graph.bodies.awake.count() > 0 {
        each_cable(graph, |graph, slot| revise(graph, slot, |graph, cable, path| path.follow_step(graph, cable)));
    }
}

fn each_cable(graph: &mut Graph<'_>, visit: impl Fn(&mut Graph<'_>, u32)) {
    if graph.constraints.cables.count() > 0 {
        graph.with_list(|graph, slots| {
            graph.constraints.cables.list_into(slots);
            slots.iter().for_each(|&slot| visit(graph, slot));
        });
    }
}

/// Makes a change on a copy of a cable and its path, and keeps it. A cable that rests is not written to.
fn revise(graph: &mut Graph<'_>, slot: u32, change: impl FnOnce(&mut Graph<'_>, &mut Cable, &mut Path)) {
    let Some(mut cable) = graph.constraints.records[slot].get::<Cable>().cloned() else { return };
    let mut path = Path::of(graph.bodies, graph.constraints.joints[slot as usize].bodies(), &cable, 1.0);
    change(graph, &mut cable, &mut path);
    cable.wraps = path.wraps(graph.bodies);
    store(graph, slot, cable);
}

/// Puts a constraint in place of the one of its kind in a slot, if it differs, and renews the joint.
fn store<C: Constraint + PartialEq>(graph: &mut Graph<'_>, slot: u32, mut constraint: C) {
    let ends = graph.bodies.ends(graph.constraints.joints[slot as usize].bodies(), graph.settings.dt);
    if graph.constraints.records[slot].get() != Some(&constraint) && constraint.attach(&ends).is_ok() {
        let shared = &mut graph.constraints.records[slot].constraint;
        match Arc::get_mut(shared).and_then(|own| (own as &mut dyn Any).downcast_mut()) {
            Some(own) => *own = constraint,
            None => *shared = Arc::new(constraint),
        }
        graph.renew_joint(slot);
    }
}

fn reel(graph: &Graph<'_>, slot: u32, cable: &mut Cable, path: Real) {
    let (dt, winched) = (graph.settings.dt, graph.constraints.spans_of(slot).first().copied().unwrap_or(slot));
    let pull = -graph.constraints.equation_force(winched, 0, graph.solver, dt).x;
    let cap = graph.constraints.records[slot].options.max_force;
    let is_stalled = cable.winch.is_some_and(|winch| pull >= (1.0 - STALLED) * min(winch.max_force, cap));
    if let Some(length) = cable.length.as_mut().filter(|_| is_stalled && cable.reeled < 0.0) {
        // What the winch has failed to take in is still out.
        *length = max(*length, min(path, *length - cable.reeled));
    }
    cable.reeled = dt * cable.reeling(dt, graph.space.tolerances().contact);
    cable.length = cable.length.map(|length| length + cable.reeled);
}
