//! Pairs that only note whether they overlap: those of sensors, and of shapes that do not respond.

use jostle2d_base::FlatMap;
use jostle2d_geometry::internal::{Path, Sweep};
use jostle2d_math::{Pose, Real, Rotation, Vector, max, min};

use super::{Sensed, Space};
use crate::rules::Traits;

/// Says whether a point of its owner's frame lies in a solid cell of this shape, which is a grid.
pub(crate) type Cells<'a> = &'a dyn Fn(u32, Vector) -> bool;

impl Space {
    /// Tests the sensing pairs that have moved or been edited. `motion` gives how far an owner has shifted and turned in
    /// this step.
    pub fn sense(&mut self, cells: Cells<'_>, motion: impl Fn(u32) -> (Vector, Real)) {
        if self.sensing_pieces == 0 {
            return;
        }
        self.find_pairs();
        let mut slots = std::mem::take(&mut self.slots);
        self.sensing.list_into(&mut slots);
        for &slot in &slots {
            let (proxies, owners) = (self.pairs[slot].proxies, self.owners_of(slot));
            let (overlaps, has_crossed) = self.overlap(slot, cells, owners.map(&motion));
            if has_crossed {
                self.set_overlapping(slot, true);
            }
            self.set_overlapping(slot, overlaps);
            if !overlaps && !self.bounds[proxies[0] as usize].is_near(&self.bounds[proxies[1] as usize]) {
                self.remove_pair(slot);
            } else if !owners.iter().any(|&owner| self.awake.contains(owner)) {
                self.sensing.remove(slot);
            }
        }
        self.slots = slots;
    }

    /// Whether a pair overlaps now, and whether one piece has passed right through the other with these `motions`.
    fn overlap(&self, slot: u32, cells: Cells<'_>, motions: [(Vector, Real); 2]) -> (bool, bool) {
        let (pair, [first, second]) =
            (&self.pairs[slot], self.owners_of(slot).map(|owner| &self.frames[owner as usize]));
        let ([a, b], view) = (pair.proxies.map(|proxy| &self.proxies[proxy]), first.view_of(second));
        if a.piece.is_interior() {
            return (cells(a.shape, view.to_world(b.piece.center())), false);
        }
        if b.piece.is_interior() {
            return (cells(b.shape, view.to_local(a.piece.center())), false);
        }
        if a.piece.is_plane() && b.piece.is_plane() {
            let [up, other_up] = [a.piece.up(), view.rotation * b.piece.up()];
            let height = up.dot(&(view.to_world(b.piece.center()) - a.piece.center()));
            return (up != -other_up || height < 0.0, false);
        }
        let gap = a.piece.separation(&b.piece, &view).distance;
        // It takes a wider gap to end an overlap than to begin one, so that a trembling one does not flicker.
        let overlaps = gap < if pair.is_overlapping { self.tolerances.touch } else { 0.0 };
        if overlaps || pair.is_overlapping || b.piece.is_plane() {
            return (overlaps, false);
        }
        // Backward from where they are now.
        let path = |position: Vector, rotation: Rotation, (shift, turn): (Vector, Real)| Path {
            start: Pose { position, rotation },
            shift: -shift,
            turn: -turn,
            bend: Vector::zeros(),
        };
        let paths = [
            path(first.position - second.position, first.rotation, motions[0]),
            path(Vector::zeros(), second.rotation, motions[1]),
        ];
        let radii = [a.piece.inner_radius(), b.piece.inner_radius()];
        let thicker = max(radii[0], radii[1]);
        let sweep = Sweep::new([&a.piece, &b.piece], paths, 0.25 * self.tolerances.touch_of(thicker));
        // To brush past is not to cross, unless neither piece has any thickness.
        let level = -min(2.0 * sweep.tolerance(), 0.5 * thicker);
        let has_crossed = sweep.travel(0.0) > max(gap, min(radii[0], radii[1])) && sweep.until(0.0, level).is_some();
        (false, has_crossed)
    }

    pub(super) fn set_overlapping(&mut self, slot: u32, is_overlapping: bool) {
        let pair = &mut self.pairs[slot];
        if std::mem::replace(&mut pair.is_overlapping, is_overlapping) != is_overlapping {
            let sightings = self.sightings(slot, is_overlapping);
            self.sensed.extend(sightings);
        }
    }

    /// What a sensing pair reports: one overlap, or two if each piece sees the other.
    pub(super) fn sightings(&self, slot: u32, has_begun: bool) -> impl Iterator<Item = Sensed> + use<> {
        let (traits, [a, b]) = (self.pairs[slot].traits, self.shapes_of(slot));
        let ways = [[a, b], [b, a]].into_iter().take(1 + usize::from(traits.contains(Traits::SEES_SENSORS)));
        ways.map(move |shapes| Sensed { shapes, is_sensor: traits.contains(Traits::SENSOR), has_begun })
    }

    /// Has two solid pieces of these shapes count as overlapping, or no longer.
    pub(crate) fn note_touch(&mut self, shapes: [u32; 2], has_begun: bool) {
        self.sensed.push(Sensed { shapes, is_sensor: false, has_begun });
    }

    /// Hands `report` the shapes whose first overlap has begun or whose last has ended, by [`Space::sense`] or by an edit.
    pub fn report_overlaps(&mut self, mut report: impl FnMut(Sensed)) {
        // Begins go first, so that a shape that passes from one piece to the next never seems to leave.
        for has_begun in [true, false] {
            for &sensed in self.sensed.iter().filter(|sensed| sensed.has_begun == has_begun) {
                let (shapes, overlaps) = (sensed.key(), &mut self.overlaps);
                let before = overlaps.get(shapes).unwrap_or(0);
                let after = if has_begun { before + 1 } else { before - 1 };
                let _ = if after > 0 { overlaps.insert(shapes, after) } else { overlaps.remove(shapes) };
                if before.min(after) == 0 {
                    report(Sensed { shapes, ..sensed });
                }
            }
        }
        self.sensed.clear();
    }

    /// By the shapes that have been reported to overlap: how many pairs of their pieces do.
    pub fn overlaps(&self) -> &FlatMap<[u32; 2], u32> {
        &self.overlaps
    }
}
