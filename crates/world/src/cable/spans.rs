//! The joints that the solver gets for a cable.
//!
//! Each span may take up an equal share of the cable's slack in a step. No lengths are kept for spans: where they
//! begin and end is fixed on the bodies for one step, so a wheel that turns feeds one span from the next.

use std::sync::Arc;

use jostle2d_base::{ConstraintId, Key, persist};
use jostle2d_constraints::{Constraint, Ends};
use jostle2d_dynamics::{Equation, Goal, Law, Measure, Row, Softness};
use jostle2d_math::{Real, Vector, max, min};
use smallvec::SmallVec;

use super::path::{Node, Path};
use super::{Cable, store};
use crate::body::GROUND;
use crate::constraint::{ConstraintRecord, Constraints, Options};
use crate::graph::Graph;

/// The part of a cable between two bodies, for one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stretch {
    /// The parts of it that those bodies can lengthen.
    pub(super) measure: Measure,
    /// How much of the cable's length is not theirs to use, at the end of the step.
    pub(super) taken: Real,
    /// Its share of the cable's slack, as the step begins.
    pub(super) slack: Real,
    /// The cable's own most force, which its winch and its ratchet share.
    pub(super) cap: Real,
    /// How fast kinematic nodes give them more, and how fast the winch does.
    pub(super) speeds: [Real; 2],
    pub(super) dt: Real,
}

persist!(Stretch { measure, taken, slack, cap, speeds, dt });

impl Default for Stretch {
    fn default() -> Self {
        Self {
            measure: Measure::Raw(Row::default()),
            taken: 0.0,
            slack: 0.0,
            cap: Real::INFINITY,
            speeds: [0.0; 2],
            dt: 0.0,
        }
    }
}

impl Stretch {
    pub(super) fn equations(&self, length: Real, max_force: Real) -> [Equation; 2] {
        let [drift, reeling] = self.speeds;
        let limit = |name, reeling_now: Real| {
            let upper = length - self.taken + (reeling_now - reeling) * self.dt;
            let mut equation = Equation::new(name, self.measure, Goal::Range(Real::NEG_INFINITY, upper));
            (equation.goal_speed[1], equation.goal_lag[1]) = (drift + reeling_now, (drift + reeling_now) * self.dt);
            equation
        };
        // While the winch reels in, the cable's own limit stays where it was, as a ratchet does.
        let winch = limit("winch", reeling).max_force(max_force).enabled(reeling < 0.0);
        let spare = if reeling < 0.0 && self.cap.is_finite() { max(self.cap - max_force, 0.0) } else { Real::INFINITY };
        [winch, limit("length", reeling - min(reeling, 0.0)).max_force(spare)]
    }
}

/// A stretch of a cable that has several. It is a constraint that the user never sees.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Span {
    cable: ConstraintId,
    stretch: Stretch,
    length: Real,
    max_force: Real,
}

persist!(Span { cable, stretch, length, max_force });

impl Constraint for Span {
    const NAME: &'static str = "span of a cable";

    fn equations(&self, _: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        self.stretch.equations(self.length, self.max_force)
    }
}

impl Constraints {
    /// The slots of a cable's spans, from A to B.
    pub(crate) fn spans_of(&self, slot: u32) -> SmallVec<[u32; 4]> {
        let (mut spans, id) = (SmallVec::new(), self.records.id(slot));
        for span in self.records[slot].get::<Cable>().into_iter().flat_map(|cable| &cable.spans) {
            // The list may have come from a file.
            let is_own = |&span: &u32| {
                self.records[span].get::<Span>().is_some_and(|span| span.cable == id) && !spans.contains(&span)
            };
            spans.extend(self.records.find(*span).filter(is_own));
        }
        spans
    }

    /// The joint that pulls on a constraint's body B: its own, or the last span of a cable.
    #[inline]
    pub(crate) fn bearer(&self, slot: u32) -> u32 {
        if self.cables.contains(slot) { self.spans_of(slot).last().copied().unwrap_or(slot) } else { slot }
    }

    pub(crate) fn span_count(&self) -> usize {
        self.cables.iter().map(|slot| self.spans_of(slot).len()).sum()
    }
}

/// Gives a cable its own joint or its spans, for the path that it has now.
pub(super) fn renew(graph: &mut Graph<'_>, slot: u32, cable: &mut Cable, path: &Path) {
    let (dt, last, length) = (graph.settings.dt, path.nodes.len() - 1, cable.length.unwrap_or_default());
    let grips = |&index: &usize| {
        let state = &graph.bodies.states[path.nodes[index].body as usize];
        index == 0 || index == last || state.inverse_mass.max() + state.inverse_inertia > 0.0
    };
    let grips: SmallVec<[usize; 8]> = (0..=last).filter(grips).collect();
    let mut stretches: SmallVec<[_; 4]> =
        grips.windows(2).filter_map(|ends| stretch(graph, path, [ends[0], ends[1]])).collect();
    let slack = (length - cable.reeled - path.length()) / stretches.len() as Real;
    for (index, (_, used, stretch)) in stretches.iter_mut().enumerate() {
        (stretch.slack, stretch.cap) = (slack, graph.constraints.records[slot].options.max_force);
        stretch.speeds[1] = if index == 0 { cable.reeled / dt } else { 0.0 };
        stretch.taken = length - (*used + slack + (stretch.speeds[0] + stretch.speeds[1]) * dt);
    }
    let touch = graph.space.tolerances().touch;
    let is_whole = grips.len() == 2;
    let before = std::mem::replace(&mut cable.own, stretches.first().filter(|_| is_whole).map(|first| first.2));
    // A sleeping cable that has grown taut or slack has been edited, or what it lay on has.
    let has_changed = |before: Option<Stretch>| {
        before.is_none_or(|before| min(before.slack, slack) < touch && (before.slack - slack).abs() > touch)
    };
    let mut is_stirred = stretches.iter().any(|(.., stretch)| slack < touch && stretch.speeds[0] != 0.0);
    is_stirred |= cable.own.is_some() && has_changed(before) && !graph.constraints.active_list.is_active(slot);

    let wanted = if is_whole { &[][..] } else { &stretches[..] };
    let (old, id) = (graph.constraints.spans_of(slot), graph.constraints.records.id(slot));
    let options = span_options(graph.constraints.records[slot].options, wanted.len() as Real);
    let max_force = cable.winch.map_or(0.0, |winch| winch.max_force);
    cable.spans.clear();
    for (index, &(bodies, _, stretch)) in wanted.iter().enumerate() {
        let span = Span { cable: id, stretch, length, max_force };
        let tweaks = graph.constraints.records[slot].tweaks.clone();
        match old.get(index).filter(|&&kept| graph.constraints.joints[kept as usize].bodies() == bodies) {
            Some(&kept) => {
                let record = &mut graph.constraints.records[kept];
                let before = record.get::<Span>().map(|before| before.stretch);
                is_stirred |= has_changed(before) && !graph.constraints.active_list.is_active(kept);
                (record.options, record.tweaks) = (options, tweaks);
                store(graph, kept, span);
                cable.spans.push(graph.constraints.records.id(kept));
            }
            None => {
                let record = ConstraintRecord { constraint: Arc::new(span), options, tweaks, zero_angle: 0.0 };
                cable.spans.extend(graph.add_constraint(record, bodies).ok());
            }
        }
    }
    for gone in old.into_iter().filter(|&span| !cable.spans.iter().any(|kept| kept.slot() == span)) {
        graph.drop_constraint(gone);
    }
    if is_stirred && graph.clock.steps > 0 || cable.reeled != 0.0 {
        path.nodes.iter().for_each(|node| graph.wake_if_dynamic(node.body));
    }
}

/// The bodies of the stretch between two nodes, its present measure, and the stretch. Two corners of one body have none.
fn stretch(graph: &Graph<'_>, path: &Path, [from, to]: [usize; 2]) -> Option<([u32; 2], Real, Stretch)> {
    let (first, last, dt) = (path.segment(from), path.segment(to - 1), graph.settings.dt);
    let bodies = [path.nodes[from].body, path.nodes[to].body];
    let ends = graph.bodies.ends(bodies, dt);
    let anchor = |node: &Node, rim: Vector| {
        node.local + graph.bodies.states[node.body as usize].rotation().inverse() * (rim - node.center)
    };
    let anchors = [anchor(&path.nodes[from], first.start), anchor(&path.nodes[to], last.end())];
    let velocity = |index: usize| {
        let state = &graph.bodies.states[path.nodes[index].body as usize];
        state.velocity_at((path.base + path.nodes[index].center) - state.center)
    };
    let lengthening =
        |index: usize| velocity(index).dot(&(path.segment(index - 1).direction - path.segment(index).direction));
    let speeds = [0.0 - (from + 1..to).map(lengthening).sum::<Real>(), 0.0];
    let measure = match to - from {
        1 if bodies[0] == bodies[1] => return None,
        1 => Measure::Distance { anchors },
        _ => Measure::Pulley {
            anchors,
            ground: [first.end(), last.start].map(|rim| (path.base + rim).rounded()),
            ratio: 1.0,
        },
    };
    let used = ends.value(measure);
    // An anchor on a rim follows the span's swing exactly, and a row the wheel's spin. The one that errs less is taken.
    let spins = |wheel: usize, start: usize| {
        let (segment, spin) =
            (path.segment(start), graph.bodies.states[path.nodes[wheel].body as usize].angular_velocity);
        let swing = segment.direction.perp(&(velocity(start + 1) - velocity(start)));
        let roll = spin * segment.length - swing;
        path.nodes[wheel].radius * roll * roll > segment.length * swing * swing
    };
    let stretch = |measure| Stretch { measure, speeds, dt, ..Stretch::default() };
    if bodies[0] != bodies[1] && !spins(from, from) && !spins(to, to - 1) {
        return Some((bodies, used, stretch(measure)));
    }
    let row = ends.centered(measure).rows(ends.a.body, ends.b.body).next()?;
    if bodies[0] != bodies[1] {
        return Some((bodies, used, stretch(Measure::Raw(Row::new(row.linear, row.angular, used)))));
    }
    // Out from a body and back to it. A joint needs two, so the one gets both halves of the row.
    let row = Row::new([Vector::zeros(), row.linear[0] + row.linear[1]], [0.0, row.angular[0] + row.angular[1]], used);
    Some(([GROUND, bodies[1]], used, stretch(Measure::Raw(row))))
}

/// Spans in a row give as much as their cable, and it is the cable that breaks.
fn span_options(of_cable: Options, count: Real) -> Options {
    let softness = match of_cable.softness.law() {
        (Law::Physical, [stiffness, damping]) => Softness::new(stiffness * count, damping * count),
        (Law::Relaxation, [stiffness, relaxation]) => Softness::from_relaxation(stiffness * count, relaxation),
        _ => of_cable.softness,
    };
    // No force exceeds this, but the solver learns that the force matters.
    let break_force = if of_cable.is_breakable() { Real::MAX } else { Real::INFINITY };
    Options { softness, break_force, max_force: of_cable.max_force, ..Options::new(true) }
}
