//! Finds the part of the world in which a run takes place.

use std::collections::BTreeMap;

use jostle2d::{Aabb, BodyType, DebugDraw, DrawLayers, DrawStyle, Form, Pose, Real, Vector, World};

/// The space left around the subject, as a share of its longer side.
const MARGIN: Real = 0.04;

/// How much is shown of scenery that is far larger than the action, as a share of the action's longer side.
const GLIMPSE: Real = 0.08;

/// In units of the world: no scene has a larger number.
const EVERYWHERE: Real = 1e18;

/// Some fifty roundings of a coordinate, as a share of it. A narrower view would have no width left.
const FINEST_VIEW: Real = 6e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mover {
    Body(u64),
    Point { system: u64, point: u64 },
}

#[derive(Clone, Copy, Debug)]
struct Track {
    first: Aabb,
    last: Aabb,
    whole: Aabb,
}

#[derive(Debug, Default)]
pub(super) struct Framing {
    tracks: BTreeMap<Mover, Track>,
    /// Static shapes but planes, by id.
    scenery: BTreeMap<u64, Aabb>,
    planes: BTreeMap<u64, Pose>,
    anchors: Anchors,
    gravity: Vector,
}

/// The box around the constraints as they start, which may hang from points where no body is.
#[derive(Debug, Default)]
struct Anchors(Option<Aabb>);

impl DebugDraw for Anchors {
    fn line(&mut self, from: Vector, to: Vector, _: DrawStyle) {
        self.0 = union(self.0.into_iter().chain([Aabb::new(from, to)]));
    }
}

impl Framing {
    pub(super) fn new(world: &World) -> Self {
        let mut framing = Self::default();
        world.debug_draw(&mut framing.anchors, Aabb::new([-EVERYWHERE; 2], [EVERYWHERE; 2]), DrawLayers::CONSTRAINTS);
        framing.observe(world);
        framing
    }

    pub(super) fn observe(&mut self, world: &World) {
        self.gravity = world.gravity();
        for body in world.bodies().filter(|body| body.is_enabled()) {
            for shape in body.shapes() {
                if matches!(shape.geometry().form(), Form::Plane) {
                    self.planes.insert(shape.id().to_bits(), shape.pose());
                } else if body.body_type() == BodyType::Static {
                    self.scenery.insert(shape.id().to_bits(), shape.aabb());
                } else {
                    self.follow(Mover::Body(body.id().to_bits()), shape.aabb());
                }
            }
        }
        for (system, particles) in world.particle_systems() {
            for (id, point) in particles.points() {
                let mover = Mover::Point { system: system.to_bits(), point: id.to_bits() };
                self.follow(mover, Aabb::new(point.position, point.position).padded(point.radius));
            }
        }
    }

    fn follow(&mut self, mover: Mover, now: Aabb) {
        let track = self.tracks.entry(mover).or_insert(Track { first: now, last: now, whole: now });
        (track.last, track.whole) = (now, track.whole.union(&now));
    }

    /// The action, and the scenery around it.
    pub(super) fn subject(&self) -> Aabb {
        let action = self.action().or(union(self.scenery.values().copied()));
        let action = action.filter(|action| longer_side(action) > 0.0).unwrap_or_else(|| {
            let center = action.map_or(Vector::zeros(), |action| action.center());
            Aabb::new(center, center).padded(1.0)
        });
        let (near, glimpse) = (action.padded(longer_side(&action)), action.padded(GLIMPSE * longer_side(&action)));
        let scenery = self.scenery.values().filter_map(|shape| {
            let cut = || Aabb::new(shape.min.sup(&glimpse.min), shape.max.inf(&glimpse.max));
            if near.contains(shape) { Some(*shape) } else { shape.overlaps(&glimpse).then(cut) }
        });
        let footholds = self.planes.values().map(|plane| plane.to_world([plane.to_local(action.center()).x, 0.0]));
        let footholds = footholds.map(|point| Aabb::new(point, point)).filter(|point| near.contains(point));
        let all = scenery.chain(footholds).fold(action, |all, part| all.union(&part));
        all.padded((MARGIN * longer_side(&all)).max(FINEST_VIEW * all.center().amax()))
    }

    /// Where things move. One that falls off the scenery, or is among a few that fly far, would shrink all else to a
    /// dot, so only its start counts.
    fn action(&self) -> Option<Aabb> {
        let starts = self.tracks.values().map(|track| track.first);
        let home = union(starts.chain(self.scenery.values().copied()).chain(self.anchors.0))?;
        let range = home.padded(longer_side(&home));
        let strays = |track: &Track| !range.contains(&track.whole);
        let are_strays_few = 2 * self.tracks.values().filter(|track| strays(track)).count() < self.tracks.len();
        let has_fallen_off = |track: &Track| {
            let drop = (track.last.center() - range.center()).dot(&self.gravity);
            !self.scenery.is_empty() && drop > 0.5 * range.size().dot(&self.gravity.abs())
        };
        let is_lost = |track: &Track| strays(track) && (are_strays_few || has_fallen_off(track));
        let paths = self.tracks.values().map(|track| if is_lost(track) { track.first } else { track.whole });
        let ledges = self.tracks.values().any(has_fallen_off).then_some(home);
        union(paths.chain(self.anchors.0).chain(ledges))
    }
}

fn longer_side(bounds: &Aabb) -> Real {
    bounds.size().max()
}

fn union(boxes: impl IntoIterator<Item = Aabb>) -> Option<Aabb> {
    boxes.into_iter().reduce(|all, other| all.union(&other))
}
