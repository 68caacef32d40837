//! Continuous collision: when the pieces of a pair meet on their paths through a step, and where they then touch.
//!
//! Before the solver, the narrow phase asks this of the motion that is expected. After it, the caller asks again for the
//! owners whose motion is a [risk](super::leeway).

use jostle2d_base::NONE;
use jostle2d_geometry::internal::{Manifold, Margins, Path, Piece, Proximity, Sweep, collide};
use jostle2d_math::{Real, Vector, max, min, perp};

use super::leeway::DEEPEST;
use super::pairs::Pair;
use super::recycling::Flags;
use super::{Frame, Mobility, Space};
use crate::rules::Traits;

/// As a share of its inner radius: a piece that has crept this deep is crushed at once, before its centre crosses over.
const LAST_DEPTH: Real = 0.9;

/// Enough that a ball in a curved lane does not sink a little more at each link.
const BISECTIONS: usize = 5;

/// As a share of its inner radius: how far a piece goes on between two looks for a contact. So many take it past a corner.
const STRIDE: Real = 0.5;
const MOST_STRIDES: usize = 6;

/// Gives each owner's path, with its start measured from the owner's frame.
type Paths<'a> = &'a dyn Fn(u32) -> Path;

/// Which meeting of a pair is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sought {
    /// The first touch, even one that the step before has overlooked.
    Touch,
    /// The first touch, if the pieces close by more than this in a step, or would overlap by more than their leeway.
    /// Otherwise the crush.
    Blow(Real),
    /// The moment at which one piece is pressed too deep into the other.
    Crush,
    /// The moment at which a centre is about to cross over, of two pieces that move by more than their thickness.
    Breach,
}

/// When the pieces of a pair must be stopped.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// In steps. It is negative if they have met before this one.
    pub time: Real,
    /// They are deep in each other by then.
    pub is_crush: bool,
}

/// A pair on its paths.
pub(super) struct PairSweep<'a> {
    space: &'a Space,
    pair: &'a Pair,
    owners: [u32; 2],
    paths: [Path; 2],
    sweep: Sweep<'a>,
    thickness: Real,
    fineness: Real,
}

impl Space {
    /// The first meeting of a pair, `from` this time to the end of the step.
    pub fn meeting(&self, pair: u32, paths: Paths<'_>, from: Real, sought: Sought) -> Option<Meeting> {
        self.on_paths(pair, paths).meeting(from, sought).map(|(meeting, _)| meeting)
    }

    /// The points at which a pair touches at this time, if they block.
    pub fn contact_at(&self, pair: u32, paths: Paths<'_>, time: Real) -> Option<Manifold> {
        let sweep = self.on_paths(pair, paths);
        sweep.manifold_at(time, sweep.window())
    }

    /// Notes that the caller has made a contact for a pair that had none.
    pub fn set_tag(&mut self, pair: u32, tag: u32) {
        self.retag(pair, self.owners_of(pair), tag);
        self.awake_pairs[self.pairs[pair].awake_index as usize].conclude(true, 0.0);
    }

    /// Whether one of a pair's owners is fixed.
    #[inline]
    pub fn has_fixed_side(&self, pair: u32) -> bool {
        self.pairs[pair].proxies.iter().any(|&proxy| self.bounds[proxy as usize].mobility == Mobility::Fixed)
    }

    /// Paths are measured from the second frame, so that they stay exact far out in the world.
    #[inline]
    fn on_paths(&self, pair: u32, paths: Paths<'_>) -> PairSweep<'_> {
        let owners @ [first, second] = self.owners_of(pair);
        let mut found = [paths(first), paths(second)];
        found[0].start.position += self.frames[first as usize].position - self.frames[second as usize].position;
        PairSweep::new(self, pair, owners, found)
    }
}

impl<'a> PairSweep<'a> {
    #[inline]
    pub(super) fn new(space: &'a Space, pair: u32, owners: [u32; 2], paths: [Path; 2]) -> Self {
        let pair = &space.pairs[pair];
        let pieces @ [a, b] = [&space.proxies[pair.proxies[0]].piece, &space.proxies[pair.proxies[1]].piece];
        let thickness =
            thickness([a.inner_radius(), b.inner_radius()], owners.map(|owner| &space.frames[owner as usize]));
        let fineness = fineness(a, thickness);
        let sweep = Sweep::new(pieces, paths, 0.25 * space.tolerances.touch_of(fineness));
        Self { space, pair, owners, paths, sweep, thickness, fineness }
    }

    pub(super) fn meeting(&self, mut from: Real, sought: Sought) -> Option<(Meeting, Manifold)> {
        let (sweep, tolerance) = (&self.sweep, self.sweep.tolerance());
        let [first, second] = self.owners.map(|owner| &self.space.frames[owner as usize]);
        let earliest = || max(first.earliest_time(&self.paths[0]), second.earliest_time(&self.paths[1]));
        from = if from < 0.0 { max(from, earliest()) } else { from };
        let (leeway, rest) = (min(first.leeway, second.leeway), 1.0 - from);
        let (least_travel, deepest) = match sought {
            Sought::Touch => (0.0, self.deepest()),
            Sought::Blow(rate) => (min(rate * rest, leeway), max(self.deepest(), leeway)),
            Sought::Crush => {
                (if first.is_pressed() || second.is_pressed() { 0.0 } else { 0.5 * self.deepest() }, self.deepest())
            }
            Sought::Breach => (max(self.thickness, leeway), max(DEEPEST * self.thickness, leeway)),
        };
        if sweep.travel(from) <= least_travel {
            return None;
        }
        if let Sought::Touch | Sought::Blow(_) = sought {
            let is_late = sought == Sought::Touch && sweep.gap(from) < -tolerance && sweep.gap(earliest()) > tolerance;
            let (time, manifold) = self.first_touch(if is_late { earliest() } else { from })?;
            if let Some(manifold) = manifold {
                let (rate, least) =
                    (self.closing_rate(&manifold, time), if let Sought::Blow(rate) = sought { rate } else { 0.0 });
                if rate > least || rate * (1.0 - time) > leeway {
                    return Some((Meeting { time, is_crush: false }, manifold));
                }
            }
            from = max(time, from);
            if sweep.travel(from) <= 0.5 * deepest {
                return None;
            }
        }
        // A centre that is inside already is the solver's to push out.
        let gap = Some(sweep.gap(from)).filter(|&gap| gap > -self.thickness || !sweep.has_center_inside(from))?;
        let last = if gap > -self.thickness { -LAST_DEPTH * self.thickness } else { Real::MIN };
        self.first_crush(from, min(-deepest, max(gap - 2.0 * tolerance, last)))
    }

    /// When the gap is first down to `level` with a contact.
    ///
    /// A piece that slides along deep in a wall is as deep in each next link from its very corner on, where it has none.
    fn first_crush(&self, from: Real, level: Real) -> Option<(Meeting, Manifold)> {
        let (mut time, stride) = (from, STRIDE * self.thickness * (1.0 - from) / self.sweep.travel(from));
        for _ in 0..MOST_STRIDES {
            time = self.sweep.until(time, level)?;
            if let Some(manifold) = self.manifold_at(time, Real::MAX) {
                return Some((Meeting { time, is_crush: true }, manifold));
            }
            time = Some(time + stride).filter(|&time| time < 1.0)?;
        }
        None
    }

    /// When the pieces first have a contact, and that contact. Without one, the time from which they are deep in each other.
    ///
    /// A piece may overlap a corner at which the other is joined to its neighbour, and only later come to the face.
    fn first_touch(&self, from: Real) -> Option<(Real, Option<Manifold>)> {
        let contact = |time: Real| (time, self.manifold_at(time, Real::MAX));
        let (mut found, mut level) = (contact(self.sweep.until(from, 0.0)?), 0.0);
        while let (mut early, None) = found {
            level = 4.0 * min(level, self.sweep.gap(early)) - self.window();
            level = if level > -self.deepest() { level } else { break };
            found = contact(self.sweep.until(early, level)?);
            for _ in 0..if found.1.is_some() { BISECTIONS } else { 0 } {
                match contact(0.5 * (early + found.0)) {
                    (time, None) => early = time,
                    sooner => found = sooner,
                }
            }
        }
        Some(found)
    }

    /// Points that are this near touch at the same instant.
    #[inline]
    fn window(&self) -> Real {
        4.0 * self.sweep.tolerance()
    }

    #[inline]
    fn deepest(&self) -> Real {
        min(DEEPEST * self.thickness, self.space.tolerances.recycle)
    }

    fn manifold_at(&self, time: Real, second_point: Real) -> Option<Manifold> {
        let Self { space, pair, .. } = *self;
        let ([a, b], has_contact) = (pair.proxies.map(|proxy| &space.proxies[proxy].piece), pair.tag != NONE);
        let view = self.paths[0].at(time).inverse() * self.paths[1].at(time);
        let margins = Margins { contact: self.window(), second_point, graze: space.tolerances.graze_of(self.fineness) };
        let Proximity::Near(manifold) = collide(a, b, &view, &margins) else { return None };
        let is_passing = || {
            space.awake_pairs.get(pair.awake_index as usize).is_some_and(|awake_pair| awake_pair.has(Flags::IS_PASSING))
        };
        let slack = if has_contact { Real::MAX } else { 0.0 };
        let is_let_pass = pair.traits.intersects(Traits::ONE_WAY | Traits::HOOKED)
            && (pair.is_vetoed || is_passing() || !space.blocks(pair.proxies, &manifold, &view, slack));
        let is_real = !is_let_pass
            && (has_contact || !space.are_crowded(pair.proxies))
            && !space.is_ghost(pair.proxies, self.owners, &manifold, &view);
        is_real.then_some(manifold)
    }

    /// How fast the points that touch close, at most.
    fn closing_rate(&self, manifold: &Manifold, time: Real) -> Real {
        let [reference, incident] = [manifold.flipped, !manifold.flipped].map(|side| &self.paths[usize::from(side)]);
        let (base, pose) = (reference.at(time), incident.at(time));
        let rate = |point: Vector| {
            let place = pose.to_world(point);
            let own = reference.velocity(time) + perp(place - base.position) * reference.turn;
            let other = incident.velocity(time) + perp(place - pose.position) * incident.turn;
            (base.rotation * manifold.normal).dot(&(own - other))
        };
        let near = manifold.points.into_iter().zip(manifold.gaps).filter(|&(_, gap)| gap <= self.window());
        near.map(|(point, _)| rate(point)).fold(0.0, max)
    }
}

/// The inner radius of the thinner piece that contacts move.
#[inline]
pub(super) fn thickness(inner_radii: [Real; 2], frames: [&Frame; 2]) -> Real {
    let of = |side: usize| if frames[side].mobility.is_pushed() { inner_radii[side] } else { Real::MAX };
    min(of(0), of(1))
}

/// The size that a pair's tolerances go by: its [`thickness`], or the whole of its `first` piece if that is a mere pin.
#[inline]
pub(super) fn fineness(first: &Piece, thickness: Real) -> Real {
    if first.inner_radius() < thickness { min(first.outer_radius(), thickness) } else { thickness }
}
