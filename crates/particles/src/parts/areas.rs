//! Rings of points that keep their area.
//!
//! ½ Σ pᵢ × pᵢ₊₁ = area. The gradient at point i is half the chord between its neighbours, turned outward.

use jostle2d_base::{AreaId, Arena, DAMAGED, Key, Persist, PointId, Result, persist, positive, state};
use jostle2d_math::{Real, Vector, cross, max, perp};
use jostle2d_parallel::lanes::Quad;

use crate::solver::quads::{position, push, solver_id, velocity};

#[derive(Debug, Default)]
pub(crate) struct Areas {
    pub(crate) records: Arena<AreaId, AreaRecord>,
    /// One after the other, each counter-clockwise.
    rings: Vec<PointId>,
}

state!(Areas { records, rings });

#[derive(Clone, Copy, Debug)]
pub(crate) struct AreaRecord {
    start: u32,
    count: u32,
    pub(crate) area: Real,
}

persist!(AreaRecord { start, count, area });

/// Positive if the corners run counter-clockwise.
pub(crate) fn signed_area(mut corners: impl Iterator<Item = Vector>) -> Real {
    let first = corners.next().unwrap_or_default();
    let add = |(sum, last): (Real, Vector), next: Vector| (sum + cross(last, next - first), next - first);
    0.5 * corners.fold((0.0, Vector::zeros()), add).0
}

impl Areas {
    pub(crate) fn is_empty(&self) -> bool {
        self.rings.is_empty()
    }

    /// Whether the rings of areas that were read from a cache lie one after the other.
    pub(crate) fn is_sound(&self) -> bool {
        let Self { records, rings } = self;
        let mut live: Vec<_> = records.live().map(|slot| records[slot]).collect();
        live.sort_unstable_by_key(|record| record.start);
        let follow = |end: u32, &AreaRecord { start, count, area: _ }| end.checked_add(count).filter(|_| start == end);
        live.iter().try_fold(0, follow).is_some_and(|end| end as usize == rings.len())
    }

    pub(crate) fn ring(&self, slot: u32) -> &[PointId] {
        &self.rings[self.records[slot].start as usize..][..self.records[slot].count as usize]
    }

    pub(crate) fn save_description(&self, bytes: &mut Vec<u8>) {
        self.records.save_with(bytes, |slot, bytes| (self.ring(slot).to_vec(), self.records[slot].area).save(bytes));
    }

    /// `enlist` is told of each point on a ring, and says whether it exists.
    pub(crate) fn load_description(bytes: &mut &[u8], mut enlist: impl FnMut(PointId) -> bool) -> Result<Self> {
        let mut rings = Vec::new();
        let records = Arena::load_with(bytes, |bytes| {
            let Some(bytes) = bytes else { return Ok(AreaRecord { start: 0, count: 0, area: 0.0 }) };
            let (ring, area) = <(Vec<PointId>, Real)>::load(bytes)?;
            let record =
                AreaRecord { start: rings.len() as u32, count: ring.len() as u32, area: positive("area", area)? };
            rings.extend(&ring);
            if ring.len() >= 3 && ring.into_iter().all(&mut enlist) { Ok(record) } else { Err(DAMAGED) }
        })?;
        Ok(Self { records, rings })
    }

    pub(crate) fn add(&mut self, ring: &[PointId], is_clockwise: bool, area: Real) -> AreaId {
        let start = self.rings.len();
        self.rings.extend(ring);
        if is_clockwise {
            self.rings[start..].reverse();
        }
        self.records.insert(AreaRecord { start: start as u32, count: ring.len() as u32, area })
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        let AreaRecord { start, count, .. } = self.records[slot];
        self.rings.drain(start as usize..(start + count) as usize);
        self.records.free(slot);
        for other in 0..self.records.slots().len() as u32 {
            if self.records.is_live(other) && self.records[other].start > start {
                self.records[other].start -= count;
            }
        }
    }

    pub(crate) fn remove_where(&mut self, bursts: impl Fn(&[PointId]) -> bool) {
        for slot in 0..self.records.slots().len() as u32 {
            if self.records.is_live(slot) && bursts(self.ring(slot)) {
                self.remove(slot);
            }
        }
    }

    /// Gives the rings the velocities that take them to their areas within `h`. Returns the worst error that they
    /// began with, as a share of a length.
    pub(crate) fn solve(&self, state: &mut [Quad], inverse_masses: &[Real], h: Real) -> Real {
        let mut worst: Real = 0.0;
        for slot in self.records.live() {
            let (ring, target) = (self.ring(slot), self.records[slot].area);
            let id = |index: usize| solver_id(ring[if index < ring.len() { index } else { index - ring.len() }].slot());
            let after = |time: Real| {
                let place = |index: usize| position(&state[id(index)]) + velocity(&state[id(index)]) * time;
                signed_area((0..ring.len()).map(place))
            };
            let gradient = |state: &[Quad], index: usize| {
                perp(position(&state[id(index + ring.len() - 1)]) - position(&state[id(index + 1)])) * 0.5
            };
            worst = max(0.5 * (after(0.0) / target - 1.0).abs(), worst);
            let response: Real =
                (0..ring.len()).map(|i| inverse_masses[id(i)] * gradient(state, i).norm_squared()).sum();
            // A ring that is crushed to a spot has no gradient to speak of, and must not be flung apart by it.
            let least_response = 0.01 * target * inverse_masses[id(0)] / ring.len() as Real;
            if response > 0.0 {
                let impulse = (target - after(h)) / (h * max(response, least_response));
                for index in 0..ring.len() {
                    let change = gradient(state, index) * (impulse * inverse_masses[id(index)]);
                    push(&mut state[id(index)], change);
                }
            }
        }
        worst
    }
}
