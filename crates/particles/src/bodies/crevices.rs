//! Finds the crevices between a wet body and other bodies, by rolling a point along its outline.

use jostle2d_base::NONE;
use jostle2d_collision::Filter;
use jostle2d_math::{Aabb, Real, Vector, length, max, min, perp};

use super::nearby::pieces_in;
use crate::parts::Fluid;
use crate::solver::{SolverPoints, Surroundings};
use crate::system::Particles;

/// In radii of a point: the gap from which a crevice counts less, and the one at which it has ended. One or two layers of points
/// jam between two faces, and pass on only part of the pressure.
const WIDEST: [Real; 2] = [6.0, 7.0];

/// The cosine of the widest angle between the two faces of a crevice.
const FACING: Real = 0.5;

/// In radii: a step along an outline. With a whole one, it could cross a wall of no thickness.
const STRIDE: Real = 0.9;

/// In radii: the farthest apart that two points in a row along a wall are.
const NEIGHBORLY: Real = 3.0;

/// So many strides in the open with no point ahead lead out of the fluid.
const DRY_STRIDES: usize = 3;

/// Ends a walk that goes round and round an outline without coming upon its own mouth.
const MOST_STRIDES: usize = 4096;

/// In radii: over what distance the pressures round a mouth are averaged. That of one point is far from steady.
const SMOOTHING: Real = 20.0;

/// The points' contacts with a wall add this share to their pressure on it.
pub(super) const CONTACTS: Real = 0.035;

/// Where a point wets a dynamic body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foot {
    /// The proxy, and the point's member of the island.
    pub(super) owners: [u32; 2],
    pub(super) wetting: u32,
    /// Where the point's centre is, and where it would be if it touched.
    pub(super) point: Vector,
    pub(super) place: Vector,
    pub(super) normal: Vector,
    /// Its pressure, and that as it has been of late.
    pub(super) pressure: Real,
    pub(super) lasting: Real,
    /// Its force on the body, once the pressure has acted.
    pub(super) load: Real,
    /// It is not in a crevice.
    pub(super) is_open: bool,
}

impl Foot {
    /// Those of one body that are within `reach`. They run from left to right.
    pub(super) fn near(feet: &[Self], place: Vector, reach: Real) -> impl Iterator<Item = &Self> + Clone {
        let first = feet.partition_point(|foot| foot.place.x < place.x - reach);
        let column = feet[first..].iter().take_while(move |foot| foot.place.x <= place.x + reach);
        column.filter(move |foot| length(foot.place - place) < reach)
    }
}

/// A step along a crevice.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride {
    /// The other body, the direction toward it, and how far off it is.
    pub(super) cover: u32,
    pub(super) across: Vector,
    pub(super) gap: Real,
    pub(super) place: Vector,
    /// As far as they count: its length, and the force of the points on it.
    pub(super) area: Real,
    pub(super) load: Real,
    /// From the mouth.
    pub(super) distance: Real,
    /// If the fluid stood still.
    pub(super) pressure: Real,
}

/// Memory to work in.
#[derive(Debug, Default)]
pub(super) struct Survey {
    strides: Vec<Stride>,
    pieces: Vec<(u32, Aabb)>,
}

/// One fluid round one body.
pub(super) struct Shore<'a> {
    pub(super) body: u32,
    pub(super) fluid: Fluid,
    /// As the open fluid feels it.
    pub(super) gravity: Vector,
    pub(super) filter: Filter,
    pub(super) points: &'a SolverPoints,
    pub(super) surroundings: &'a dyn Surroundings,
}

impl<'a> Shore<'a> {
    /// For a `member` of the island, if that is a fluid. It has no body and no gravity yet.
    pub(super) fn new(
        systems: &[Particles],
        points: &'a SolverPoints,
        surroundings: &'a dyn Surroundings,
        member: u32,
    ) -> Option<Self> {
        let settings = &systems[points.members[member as usize].system as usize].settings;
        let (fluid, filter) = (settings.fluid?, settings.filter);
        Some(Self { body: NONE, fluid, gravity: Vector::zeros(), filter, points, surroundings })
    }

    pub(super) fn find_open(&self, feet: &mut [Foot], survey: &mut Survey) {
        for foot in feet {
            self.look_round(foot.place, &mut survey.pieces);
            foot.is_open = self.cover(&survey.pieces, foot.place, foot.normal).is_none();
        }
    }

    /// Hands over each crevice from each of its mouths, and whether its far end is wet. The feet run from left to right.
    pub(super) fn each_crevice(&self, feet: &[Foot], survey: &mut Survey, mut found: impl FnMut(&[Stride], bool)) {
        for (mouth, sense) in feet.iter().filter(|foot| foot.is_open).flat_map(|foot| [(foot, 1.0), (foot, -1.0)]) {
            survey.strides.clear();
            let is_wet = self.walk(feet, mouth, sense, survey);
            found(&survey.strides, is_wet);
        }
    }

    pub(super) fn look_round(&self, place: Vector, pieces: &mut Vec<(u32, Aabb)>) {
        let reach = Aabb { min: place, max: place }.padded(WIDEST[1] * self.fluid.radius);
        pieces_in(self.surroundings, self.filter, self.points, &reach, usize::MAX, pieces);
    }

    /// For each of these pieces that is the body's `own`, or is not: the distance, the way out of it, and its body.
    fn clearances(
        &self,
        pieces: &[(u32, Aabb)],
        place: Vector,
        own: bool,
    ) -> impl Iterator<Item = (Real, Vector, u32)> {
        let pieces = pieces.iter().map(|&(piece, _)| self.surroundings.piece(piece));
        pieces.filter(move |&(_, body)| (body == self.body) == own).map(move |(piece, body)| {
            let state = self.surroundings.body(body);
            let (distance, normal) =
                piece.clearance(state.rotation().inverse() * (place - (state.center - self.points.origin)));
            (distance, state.rotation() * normal, body)
        })
    }

    /// The nearest other body that faces a point on the outline: the gap, the direction toward it, and the body.
    pub(super) fn cover(&self, pieces: &[(u32, Aabb)], place: Vector, normal: Vector) -> Option<(Real, Vector, u32)> {
        // From just under the surface, since the point's centre may lie beyond a thin wall. But not from beyond a thin body.
        let own =
            pieces.iter().map(|&(piece, _)| self.surroundings.piece(piece)).filter(|&(_, body)| body == self.body);
        let radius = self.fluid.radius;
        let depth = own.map(|(piece, _)| piece.inner_radius()).fold(0.25 * radius, min);
        let covers = self.clearances(pieces, place - normal * (radius + depth), false);
        let covers = covers.map(|(distance, outward, body)| (distance - depth, -outward, body));
        let covers = covers.filter(|(gap, across, _)| *gap < WIDEST[1] * radius && across.dot(&normal) > FACING);
        covers.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The near feet that lie ahead, on this side of the body.
    fn feet_ahead<'b>(
        &self,
        feet: &'b [Foot],
        place: Vector,
        ahead: Vector,
        sense: Real,
    ) -> impl Iterator<Item = &'b Foot> + Clone {
        Foot::near(feet, place, NEIGHBORLY * self.fluid.radius).filter(move |foot| {
            (foot.place - place).dot(&ahead) > 0.0 && perp(foot.normal).dot(&ahead) * sense > -FACING
        })
    }

    /// The pressure that the open fluid would have at a place, if it stood still.
    pub(super) fn pressure_at(&self, feet: &[Foot], place: Vector) -> Real {
        let range = SMOOTHING * self.fluid.radius;
        let sums = feet.iter().filter(|foot| foot.is_open).map(|foot| {
            let offset = place - foot.place;
            Vector::new(foot.pressure + self.fluid.density * self.gravity.dot(&offset), 1.0)
                / (range * range + offset.norm_squared())
        });
        let sums: Vector = sums.sum();
        (1.0 + CONTACTS) * sums.x / max(sums.y, Real::MIN_POSITIVE)
    }

    /// Lists the covered strides from one open foot to the next. Says whether there is a next one.
    fn walk(&self, feet: &[Foot], mouth: &Foot, sense: Real, Survey { strides, pieces }: &mut Survey) -> bool {
        let (radius, mut place, mut normal) = (self.fluid.radius, mouth.place, mouth.normal);
        let (mut at_mouth, mut distance, mut dry) = (None, 0.0, 0);
        for _ in 0..MOST_STRIDES {
            let (ahead, start) = (perp(normal) * sense, place - normal * radius);
            let is_last = self.feet_ahead(feet, place, ahead, sense).any(|foot| foot.is_open);
            if is_last && strides.is_empty() {
                return true;
            }
            let before = self.feet_ahead(feet, place, ahead, sense);
            place += ahead * (STRIDE * radius);
            self.look_round(place, pieces);
            // In a hollow corner, leaving one piece may lead into the next.
            for _ in 0..2 {
                let nearest = self.clearances(pieces, place, true).min_by(|a, b| a.0.total_cmp(&b.0));
                let Some((clearance, outward, _)) = nearest else { return false };
                (place, normal) = (place + outward * (radius - clearance), outward);
            }
            let Some((gap, across, cover)) = self.cover(pieces, place, normal) else {
                dry += 1;
                if is_last || dry == DRY_STRIDES {
                    return is_last;
                }
                continue;
            };
            let (end, mut passed) =
                (place - normal * radius, before.filter(|foot| (foot.place - place).dot(&perp(normal)) * sense <= 0.0));
            let middle = 0.5 * (start + end);
            let pressure = *at_mouth.get_or_insert_with(|| self.pressure_at(feet, mouth.place))
                + self.fluid.density * self.gravity.dot(&(middle - mouth.place));
            if pressure <= 0.0 {
                return false;
            }
            let narrowness = min((WIDEST[1] - gap / radius) / (WIDEST[1] - WIDEST[0]), 1.0);
            let area = narrowness * max(perp(start - end).dot(&across) * sense, 0.0);
            let load = narrowness * passed.clone().map(|foot| foot.load * foot.normal.dot(&across)).sum::<Real>();
            strides.push(Stride {
                cover,
                across,
                gap,
                place: middle,
                area,
                load,
                distance: distance + 0.5 * length(end - start),
                pressure,
            });
            (distance, dry) = (distance + length(end - start), 0);
            if passed.any(|foot| foot.is_open) {
                return true;
            }
        }
        false
    }
}
