//! After any edits, the contacts are those found by testing every shape against every other.

use std::collections::BTreeMap;

use fastrand::Rng;
use jostle2d_base::ShapeId;
use jostle2d_collision::{CollisionWorld, Filter};
use jostle2d_geometry::{ContactPatch, Geometry};
use jostle2d_math::{Pose, Real, Vector};

/// Shapes that overlap by less than this, in metres, may be found on one side of a comparison only.
const ROUNDING: Real = 1e-3;

#[derive(Debug)]
struct Entry {
    id: ShapeId,
    geometry: Geometry,
    pose: Pose,
    filter: Filter,
    is_fixed: bool,
}

struct Trial {
    random: Rng,
    /// Units to the metre.
    meter: Real,
    /// How far from the origin shapes are put, in metres.
    reach: Real,
    world: CollisionWorld,
    entries: Vec<Entry>,
}

fn least_gap(patch: &ContactPatch) -> Real {
    patch.points().iter().map(|point| point.gap).fold(Real::MAX, Real::min)
}

fn key(a: ShapeId, b: ShapeId) -> [u64; 2] {
    [a.to_bits().min(b.to_bits()), a.to_bits().max(b.to_bits())]
}

impl Trial {
    fn vector(&mut self, reach: Real) -> Vector {
        Vector::new(self.random.f32() - 0.5, self.random.f32() - 0.5) * 2.0 * reach * self.meter
    }

    fn pose(&mut self) -> Pose {
        Pose::new(self.vector(self.reach), 7.0 * self.random.f32())
    }

    fn geometry(&mut self, is_fixed: bool) -> Geometry {
        let [size, other] = [(); 2].map(|()| (0.05 + self.random.f32().powi(2)) * self.meter);
        match self.random.u8(..if is_fixed { 22 } else { 18 }) {
            0..6 => Geometry::circle(size),
            6..11 => Geometry::rectangle(2.0 * size, other),
            11..14 => Geometry::capsule(3.0 * size, 0.5 * other),
            14..17 => Geometry::regular_polygon(self.random.usize(3..9), size),
            17 => Geometry::line(5.0 * size),
            18 => Ok(Geometry::plane()),
            _ => Geometry::chain([(); 5].map(|()| self.vector(3.0))),
        }
        .unwrap()
    }

    fn add(&mut self) {
        let is_fixed = self.random.u8(..4) == 0;
        let (geometry, pose) = (self.geometry(is_fixed), self.pose());
        let id = if is_fixed { self.world.add_fixed(&geometry, pose) } else { self.world.add(&geometry, pose) };
        self.entries.push(Entry { id: id.unwrap(), geometry, pose, filter: Filter::default(), is_fixed });
    }

    fn edit(&mut self) {
        let index = self.random.usize(..self.entries.len());
        let Entry { id, pose, .. } = self.entries[index];
        let pose = match self.random.u8(..20) {
            0 => {
                assert!(self.world.remove(self.entries.swap_remove(index).id));
                return self.add();
            }
            1..3 => {
                self.entries[index].filter = Filter::new(self.random.u32(1..4), self.random.u32(..4) | 1);
                return self.world.set_filter(id, self.entries[index].filter).unwrap();
            }
            3 => self.pose(),
            4..8 => Pose::new(pose.position, pose.angle() + 0.4 * (self.random.f32() - 0.5)),
            8..14 => Pose { position: pose.position + self.vector(0.02), ..pose },
            _ => Pose { position: pose.position + self.vector(0.3), ..pose },
        };
        self.entries[index].pose = pose;
        self.world.set_pose(id, pose).unwrap();
    }

    /// Returns how many pairs overlapped.
    fn check(&mut self) -> usize {
        let mut found = BTreeMap::new();
        for (a, b, patch) in self.world.contacts() {
            let gap = found.entry(key(a, b)).or_insert(Real::MAX);
            *gap = gap.min(least_gap(&patch));
        }
        let overlapping = found.len();
        for (index, a) in self.entries.iter().enumerate() {
            for b in &self.entries[..index] {
                let may_collide = a.filter.collides_with(b.filter) && !(a.is_fixed && b.is_fixed);
                let patches = may_collide.then(|| a.geometry.contacts(a.pose, &b.geometry, b.pose, 0.0).unwrap());
                let expected = patches.iter().flatten().map(least_gap).fold(0.0, Real::min);
                let gap = found.remove(&key(a.id, b.id));
                let is_right = (gap.unwrap_or(0.0) - expected).abs() < ROUNDING * self.meter;
                assert!(is_right && (may_collide || gap.is_none()), "{gap:?}, not {expected}, for\n{a:?}\n{b:?}");
            }
        }
        assert!(found.is_empty(), "contacts of removed shapes: {found:?}");
        overlapping
    }
}

fn run(seed: u64, shapes: usize, rounds: usize, meter: Real) {
    let world = CollisionWorld::with_units_per_meter(meter).unwrap();
    let reach = 0.7 * (shapes as Real).sqrt();
    let mut trial = Trial { random: Rng::with_seed(seed), meter, reach, world, entries: Vec::new() };
    (0..shapes).for_each(|_| trial.add());
    let mut overlapping = 0;
    for _ in 0..rounds {
        overlapping += trial.check();
        (0..trial.random.usize(..2 * shapes)).for_each(|_| trial.edit());
    }
    assert!(overlapping > rounds * shapes / 20, "only {overlapping} overlaps");
    trial.entries.drain(..).for_each(|entry| assert!(trial.world.remove(entry.id)));
    assert_eq!(trial.check(), 0);
}

#[test]
fn small_worlds_through_many_edits() {
    (0..20).for_each(|seed| run(seed, 20, 150, 1.0));
}

#[test]
fn a_large_world() {
    run(100, 400, 15, 1.0);
}

#[test]
fn a_world_in_pixels() {
    run(200, 40, 100, 50.0);
}
