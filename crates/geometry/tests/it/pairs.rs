//! Every pair of kinds of shape, at random poses, against parry2d's contact query.

use fastrand::Rng;
use jostle2d_geometry::{ContactPatch, Geometry};
use jostle2d_math::{Pose, Real, Vector, perp};
use parry2d::math::{Pose as ParryPose, Vector as ParryVector};
use parry2d::shape::SharedShape;

use crate::support::{assert_at, assert_near, between, random_outline};

const MARGIN: Real = 0.2;

/// parry2d finds its answer by iteration.
const TOLERANCE: Real = 2e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Plane,
    Circle,
    Box,
    Capsule,
    Convex,
    Rounded,
    Line,
}

const KINDS: [Kind; 7] = [Kind::Plane, Kind::Circle, Kind::Box, Kind::Capsule, Kind::Convex, Kind::Rounded, Kind::Line];

struct Sample {
    geometry: Geometry,
    pose: Pose,
    /// parry2d is most exact on sharp shapes, so it gets the shape without its rounding.
    core: SharedShape,
    radius: Real,
}

impl std::fmt::Display for Sample {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} at {:?}", self.geometry.form(), self.pose)
    }
}

fn to_parry(vector: Vector) -> ParryVector {
    ParryVector::new(vector.x, vector.y)
}

impl Sample {
    fn new(kind: Kind, random: &mut Rng) -> Self {
        let (length, radius) = (between(random, 0.3, 2.0), between(random, 0.1, 0.5));
        let outline = random_outline(random);
        let polygon = SharedShape::convex_polyline_unmodified(outline.iter().copied().map(to_parry).collect()).unwrap();
        let segment = SharedShape::segment(ParryVector::X * -0.5 * length, ParryVector::X * 0.5 * length);
        let (geometry, core, radius) = match kind {
            Kind::Plane => (Ok(Geometry::plane()), SharedShape::halfspace(ParryVector::Y), 0.0),
            Kind::Circle => (Geometry::circle(radius), SharedShape::ball(radius), 0.0),
            Kind::Box => (Geometry::rectangle(length, 2.0 * radius), SharedShape::cuboid(0.5 * length, radius), 0.0),
            Kind::Capsule => (Geometry::capsule(length, radius), segment, radius),
            Kind::Convex => (Geometry::convex(outline), polygon, 0.0),
            Kind::Rounded => (Geometry::rounded_convex(outline, radius), polygon, radius),
            Kind::Line => (Geometry::line(length), segment, 0.0),
        };
        let pose = Pose::new([between(random, 4.0, 6.0), between(random, -4.0, -2.0)], between(random, -4.0, 4.0));
        Self { geometry: geometry.unwrap(), pose, core, radius }
    }

    fn parry_pose(&self) -> ParryPose {
        ParryPose::new(to_parry(self.pose.position), self.pose.angle())
    }

    /// How far the outline reaches along a direction. A plane is asked only along its normal.
    fn reach(&self, direction: Vector) -> Real {
        let direction = to_parry(direction);
        let farthest = self.core.as_support_map().map(|core| core.support_point(&self.parry_pose(), direction));
        farthest.unwrap_or(to_parry(self.pose.position)).dot(direction) + self.radius
    }

    /// Whether one point of the core is the farthest in all directions near this one.
    fn has_corner_toward(&self, direction: Vector) -> bool {
        let farthest = |lean: Real| {
            let direction = to_parry(direction + perp(direction) * lean);
            self.core.as_support_map().map(|core| core.support_point(&self.parry_pose(), direction))
        };
        farthest(-1e-4) == farthest(1e-4)
    }

    /// Zero inside.
    fn distance_to(&self, point: Vector) -> Real {
        (self.core.distance_to_point(&self.parry_pose(), to_parry(point), true) - self.radius).max(0.0)
    }
}

fn least_gap(patch: &ContactPatch) -> Real {
    patch.points().iter().map(|point| point.gap).fold(Real::MAX, Real::min)
}

/// Returns whether the shapes had a patch to compare, or what is wrong.
fn compare(a: &Sample, b: &Sample, are_sharp: bool) -> Result<bool, String> {
    let ask = |a: &Sample, b: &Sample| {
        parry2d::query::contact(&a.parry_pose(), &*a.core, &b.parry_pose(), &*b.core, 10.0).unwrap().unwrap()
    };
    // parry2d's answer is wrong when the plane comes second.
    let contact = if b.core.as_halfspace().is_some() { ask(b, a).flipped() } else { ask(a, b) };
    let (gap, normal) = (contact.dist - a.radius - b.radius, Vector::new(contact.normal1.x, contact.normal1.y));
    let separation = |normal: Vector| -b.reach(-normal) - a.reach(normal);
    let patches = a.geometry.contacts(a.pose, &b.geometry, b.pose, MARGIN).unwrap();
    let require = |holds: bool, what: &str| {
        holds.then_some(()).ok_or_else(|| format!("{what}: {patches:?}, not {gap} along {normal:?}\n{a}\n{b}"))
    };
    // Two sharp corners that are apart have no face between them, and count only once one faces the other's edge.
    let are_corners_apart = are_sharp && gap > 0.0 && a.has_corner_toward(normal) && b.has_corner_toward(-normal);
    let [patch] = &patches[..] else {
        return require(patches.is_empty() && (gap > MARGIN - TOLERANCE || are_corners_apart), "no patch")
            .map(|()| false);
    };
    require((patch.normal().norm() - 1.0).abs() < 1e-5, "not a unit normal")?;
    for point in patch.points() {
        let across = patch.normal() * 0.5 * point.gap;
        let miss = a.distance_to(point.position - across).max(b.distance_to(point.position + across));
        require(miss < TOLERANCE && point.gap <= MARGIN, "a point is off the outlines")?;
    }
    if are_corners_apart {
        return require(least_gap(patch) > gap - TOLERANCE, "too near").map(|()| false);
    }
    // Edges within 2.5° of side by side take the face's normal, which costs a little of the gap.
    let slack = TOLERANCE + if patch.normal().dot(&normal) < 1.0 - 1e-6 && !are_sharp { 2e-3 } else { 0.0 };
    require((least_gap(patch) - gap).abs() < slack, "wrong gap")?;
    // Two normals may be equally good.
    require(patch.normal().dot(&normal) > 0.998 || separation(patch.normal()) > gap - TOLERANCE, "wrong normal")?;
    Ok(true)
}

#[test]
fn every_pair_of_kinds_agrees_with_parry() {
    let (mut random, mut faults) = (Rng::with_seed(1), Vec::new());
    for kinds in KINDS.into_iter().flat_map(|a| KINDS.map(|b| [a, b])).filter(|kinds| *kinds != [Kind::Plane; 2]) {
        let are_sharp = kinds.iter().all(|kind| matches!(kind, Kind::Box | Kind::Convex | Kind::Line));
        let outcomes: Vec<_> = (0..1500)
            .map(|_| {
                let [a, b] = kinds.map(|kind| Sample::new(kind, &mut random));
                compare(&a, &b, are_sharp)
            })
            .collect();
        assert!(outcomes.iter().filter(|outcome| **outcome != Ok(false)).count() > 150, "{kinds:?} seldom met");
        let errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
        faults.extend(errors.first().map(|first| format!("{kinds:?}, {} times, such as {first}", errors.len())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn flat_sides_touch_at_both_ends_of_their_overlap() {
    let table = Geometry::rectangle(2.0, 2.0).unwrap();
    let rounded = Geometry::rounded_convex([[-1.0, -0.4], [1.0, -0.4], [0.0, 1.0]], 0.1);
    for flat in [Geometry::rectangle(2.0, 1.0), Geometry::capsule(2.0, 0.5), rounded] {
        let patches = table.contacts(Pose::IDENTITY, &flat.unwrap(), Pose::new([0.5, 1.48], 0.0), 0.0).unwrap();
        let mut points = patches[0].points().to_vec();
        points.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        assert_at(patches[0].normal(), [0.0, 1.0], 1e-6);
        assert_at(points[0].position, [-0.5, 0.99], 1e-5);
        assert_at(points[1].position, [1.0, 0.99], 1e-5);
        points.iter().for_each(|point| assert_near(point.gap, -0.02, 1e-5));
    }
}

#[test]
fn shapes_in_the_same_place_get_a_finite_contact() {
    let mut random = Rng::with_seed(2);
    for kind in [Kind::Circle, Kind::Box, Kind::Capsule, Kind::Convex, Kind::Rounded] {
        let Sample { geometry, pose, .. } = Sample::new(kind, &mut random);
        let patches = geometry.contacts(pose, &geometry, pose, 0.0).unwrap();
        assert_near(patches[0].normal().norm(), 1.0, 1e-5);
        assert!(least_gap(&patches[0]) < -0.1, "{kind:?}");
    }
}

#[test]
fn capsules_in_line_meet_at_their_caps() {
    let capsule = Geometry::capsule(2.0, 0.5).unwrap();
    let patches = capsule.contacts(Pose::IDENTITY, &capsule, Pose::new([2.9, 0.0], 0.0), 0.0).unwrap();
    assert_at(patches[0].normal(), [1.0, 0.0], 1e-5);
    assert_near(least_gap(&patches[0]), -0.1, 1e-5);
}
