//! Finds the *heaps* in a fluid. A heap is a wet body, and all of its like that lie against it under the level, or against those.

use std::ops::Range;

use jostle2d_base::{NONE, lengthen};
use jostle2d_math::{Aabb, Real, Vector, length, max, min};

use super::Coupling;
use super::crevices::{CONTACTS, Foot, Shore};
use super::nearby::pieces_in;
use super::outlines::{Form, Stretch, each_stretch};
use super::proxies::{Proxies, Proxy};
use crate::fluid::pool::{Current, Pool};
use crate::parts::Fluid;
use crate::ramp::ramp;
use crate::solver::{SolverPoints, Surroundings};
use crate::system::Particles;

/// A body that reaches this many times as far as another is as good as the ground to it.
const GROUND: Real = 3.0;

/// The current round a body is the mean over this many times its extent, and so many spacings more. Nearer by, it is mostly what the
/// body itself stirs up.
const SURROUNDS: [Real; 2] = [2.0, 4.0];

/// In spacings: how far along an outline a point wets it.
const WETTED: Real = 1.5;

/// The least cosine between a stretch and the face that such a point lies on. With less, it would wet the far side of a thin wall.
const ALONGSIDE: Real = 0.3;

/// In radii of a point: from the gap that points flow through, to the one that they do not.
const TIGHT: [Real; 2] = [3.0, 2.0];

/// What lies on a stretch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Wet,
    Dry,
    /// A body that dwarfs it, with no room for points to flow between them.
    Seated,
    /// No point is near, but this proxy is.
    Covered(u32),
}

/// One body of a heap.
#[derive(Clone, Debug)]
pub(super) struct Stone {
    pub(super) proxy: u32,
    pub(super) current: Current,
    pub(super) outline: Range<usize>,
    pub(super) feet: Range<usize>,
    /// Once all the heaps are known.
    pub(super) form: Form,
}

#[derive(Clone, Debug)]
pub(super) struct Heap {
    pub(super) stones: Range<usize>,
    /// It has the mean density at the feet. The least and the greatest follow.
    pub(super) fluid: Fluid,
    pub(super) densities: [Real; 2],
    /// The largest proxy that it lies on, if any.
    pub(super) bed: u32,
    /// The length over which it lies on such proxies, and the sum of its normals there.
    pub(super) seat: (Real, Vector),
    /// How many parts of its outline are seated or dry. The fluid flows round just one.
    pub(super) seals: usize,
    pub(super) level: Level,
}

impl Heap {
    fn add(&mut self, foot: &Foot, density: Real, gravity: Vector) {
        self.level.add(foot, gravity * density);
        self.fluid.density += (density - self.fluid.density) / self.level.count;
        self.densities = [min(self.densities[0], density), max(self.densities[1], density)];
    }
}

/// The still fluid that best fits some feet: sums over them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Level {
    pub(super) count: Real,
    places: Vector,
    pressures: Real,
    gradients: Vector,
}

impl Level {
    fn add(&mut self, foot: &Foot, gradient: Vector) {
        (self.count, self.places) = (self.count + 1.0, self.places + foot.point);
        (self.pressures, self.gradients) = (self.pressures + foot.lasting, self.gradients + gradient);
    }

    /// As the points have it. It is negative above the level.
    pub(super) fn at_points(&self, place: Vector) -> Real {
        (self.pressures + self.gradients.dot(&(place - self.places / self.count))) / self.count
    }

    /// As a wall bears it.
    pub(super) fn pressure(&self, place: Vector) -> Real {
        (1.0 + CONTACTS) * self.at_points(place)
    }
}

#[derive(Debug, Default)]
pub(super) struct Heaps {
    pub(super) list: Vec<Heap>,
    pub(super) stones: Vec<Stone>,
    /// From the centre of mass, along the world's axes.
    pub(super) outlines: Vec<(Stretch, Side)>,
    /// By proxy.
    is_listed: Vec<bool>,
    /// Of all the feet. A heap ends at the dry stones beyond them, or a puddle on a pile would bring in all of it.
    wet_bounds: Option<Aabb>,
    /// Those of one stone, and those near one stretch.
    pieces: [Vec<(u32, Aabb)>; 2],
}

/// The radius of the fluid round a body.
pub(super) fn surrounds(body: &Proxy, fluid: Fluid) -> Real {
    SURROUNDS[0] * body.bulk.extent + SURROUNDS[1] * fluid.spacing()
}

/// Whether a body is far larger than another, or holds it.
pub(super) fn dwarfs(own: &Proxy, other: &Proxy) -> bool {
    let (reach, extent) = (own.bulk.extent, other.bulk.extent);
    !own.body.is_dynamic() || reach > GROUND * extent || reach > extent + length(own.arm(other.center()))
}

impl Heaps {
    pub(super) fn contains(&self, proxy: u32) -> bool {
        self.is_listed.get(proxy as usize) == Some(&true)
    }

    fn enlist(&mut self, proxy: u32) {
        lengthen(&mut self.is_listed, proxy as usize + 1);
        if !std::mem::replace(&mut self.is_listed[proxy as usize], true) {
            self.stones.push(Stone {
                proxy,
                current: Current::default(),
                outline: 0..0,
                feet: 0..0,
                form: Form::UNKNOWN,
            });
        }
    }

    /// Lists the outline of a stone, and enlists the bodies that belong with it.
    fn trace(&mut self, heap: &mut Heap, proxy: u32, shore: &Shore<'_>, feet: &[Foot], proxies: &mut Proxies) {
        let Shore { surroundings, fluid, .. } = *shore;
        let [mut own, mut near] = std::mem::take(&mut self.pieces);
        let (stone, center, outset) = (proxies[proxy], proxies[proxy].center(), self.outlines.len());
        let bounds = Aabb { min: center, max: center }.padded(stone.bulk.extent);
        pieces_in(surroundings, shore.filter, shore.points, &bounds, usize::MAX, &mut own);
        let is_wet = !feet.is_empty() || self.wet_bounds.is_some_and(|wet| wet.contains_point(center));
        own.retain(|&(piece, _)| surroundings.piece(piece).1 == stone.slot);
        each_stretch(own.iter().map(|&(piece, _)| surroundings.piece(piece).0), fluid.spacing(), |stretch| {
            let [middle, normal] = [stretch.middle, stretch.normal].map(|local| stone.body.rotation() * local);
            let (place, mut side) = (center + middle + normal * fluid.radius, Side::Dry);
            if heap.level.pressure(center + middle) > 0.0 {
                shore.look_round(place, &mut near);
                if let Some((gap, _, slot)) = shore.cover(&near, place, normal) {
                    let cover = proxies.open(slot, surroundings);
                    side = Side::Covered(cover);
                    if dwarfs(&proxies[cover], &stone) {
                        let is_larger = heap.bed == NONE || proxies[cover].bulk.extent > proxies[heap.bed].bulk.extent;
                        heap.bed = if is_larger { cover } else { heap.bed };
                        let tightness = ramp(gap / fluid.radius, TIGHT);
                        side = if tightness > 0.0 { Side::Seated } else { side };
                        let sealed = stretch.length * tightness * stone.solidity(fluid.radius);
                        heap.seat = (heap.seat.0 + sealed, heap.seat.1 + normal * sealed);
                    } else if !dwarfs(&stone, &proxies[cover]) && is_wet {
                        self.enlist(cover);
                    }
                }
            }
            let members = feet.chunk_by(|a, b| a.owners == b.owners);
            let mut near = members.flat_map(|feet| Foot::near(feet, place, WETTED * fluid.spacing()));
            if side != Side::Seated && near.any(|foot| foot.normal.dot(&normal) > ALONGSIDE) {
                side = Side::Wet;
            }
            self.outlines.push((Stretch { middle, normal, ..stretch }, side));
        });
        self.pieces = [own, near];
        let sides = || self.outlines[outset..].iter().map(|(_, side)| *side);
        let runs = sides().zip(sides().cycle().skip(1)).filter(|(side, next)| side != next);
        heap.seals += runs.filter(|(side, _)| matches!(side, Side::Seated | Side::Dry)).count();
    }
}

impl Coupling {
    /// Once the feet are known.
    pub(super) fn find_heaps(
        &mut self,
        systems: &[Particles],
        points: &SolverPoints,
        pool: &Pool,
        surroundings: &dyn Surroundings,
    ) {
        let (heaps, feet) = (&mut self.heaps, &self.seepage.feet);
        heaps.list.clear();
        heaps.stones.clear();
        heaps.outlines.clear();
        heaps.is_listed.clear();
        heaps.wet_bounds = feet.iter().map(|foot| Aabb::new(foot.point, foot.point)).reduce(|a, b| a.union(&b));
        for &Foot { owners: [seed, member], .. } in feet.iter().filter(|foot| foot.is_open) {
            let shore = Shore::new(systems, points, surroundings, member).filter(|_| !heaps.contains(seed));
            let Some(mut shore) = shore else { continue };
            let (first, fluid) = (heaps.stones.len(), shore.fluid);
            let mut heap = Heap {
                stones: first..first,
                fluid,
                densities: [fluid.density; 2],
                bed: NONE,
                seat: (0.0, Vector::zeros()),
                seals: 0,
                level: Level::default(),
            };
            heaps.enlist(seed);
            while let Some(&Stone { proxy, .. }) = heaps.stones.get(heap.stones.end) {
                let body = &self.proxies[proxy];
                let current = pool.current(points, body.center(), surrounds(body, fluid));
                let [start, end] = [proxy, proxy + 1].map(|next| feet.partition_point(|foot| foot.owners[0] < next));
                for foot in feet[start..end].iter().filter(|foot| foot.is_open) {
                    let own = systems[points.members[foot.owners[1] as usize].system as usize].settings.fluid;
                    heap.add(foot, own.unwrap_or(fluid).density, current.gravity);
                }
                let (outset, own) = (heaps.outlines.len(), &feet[start..end]);
                shore.body = body.slot;
                heaps.trace(&mut heap, proxy, &shore, own, &mut self.proxies);
                heaps.stones[heap.stones.end] = Stone {
                    proxy,
                    current,
                    outline: outset..heaps.outlines.len(),
                    feet: start..end,
                    form: Form::UNKNOWN,
                };
                heap.stones.end += 1;
            }
            heaps.list.push(heap);
        }
    }
}
