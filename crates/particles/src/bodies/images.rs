//! A wall is a mirror. A point beside it meets the images of the points round it, its own too, as if the fluid went on beyond.
//!
//! ```text
//! distance² from i to the image of j = rᵢⱼ² + 4 dᵢ dⱼ        d: the distance to the wall
//! ```
//!
//! That is the same both ways round, so the forces come from an energy, and it needs no plane, so it serves for any shape. A wall
//! that only repelled would order the points into layers, which bear a load as a solid does.

use jostle2d_base::refill;
use jostle2d_math::{Real, Vector, cross, max, min};

use crate::fluid::kernel::{steepness, weight};

/// In halves of the support. Two faces are back to back if places this far out from them are. With none, the two sides of a line
/// could not be told from a crack.
const SKIN: Real = 0.1;

/// One point in one wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Image {
    /// The point's own position, area, and half of its support.
    pub(super) place: Vector,
    pub(super) area: Real,
    pub(super) half: Real,
    /// From the wall to the point.
    pub(super) normal: Vector,
    pub(super) distance: Real,
    /// See [`novelty`](super::wetting::novelty) and [`flatness`](crate::fluid::kernel::flatness).
    pub(super) novelty: Real,
    pub(super) flatness: Real,
    /// Each body that moves is a mirror of its own, or its motion would change the images in another at no cost. All others are one.
    pub(super) mirror: u32,
}

impl Image {
    fn skin(&self) -> Vector {
        self.place - self.normal * (self.distance - SKIN * self.half)
    }

    /// For two in one mirror.
    fn kinship(&self, other: &Self) -> Kinship {
        let cosine = self.normal.dot(&other.normal);
        if cosine < 0.5 && (self.skin() - other.skin()).dot(&(self.normal - other.normal)) > 0.0 {
            let slope = if cosine < 0.0 { 1.0 } else { 0.0 };
            Kinship { shared: min(1.0 + cosine, 1.0), hidden: max(-cosine, 0.0), slopes: [slope, -slope] }
        } else {
            let slope = if 0.0 < cosine && cosine < 0.5 { 2.0 } else { 0.0 };
            Kinship { shared: (2.0 * cosine).clamp(0.0, 1.0), hidden: 0.0, slopes: [slope, 0.0] }
        }
    }
}

struct Kinship {
    /// How far two images are in one face of their mirror, and how far it hides their points from each other.
    shared: Real,
    hidden: Real,
    /// Of those two, by the cosine between the normals.
    slopes: [Real; 2],
}

/// What the images do to one point in one wall.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effect {
    /// How much they fill its neighbourhood, and how fast that grows as the wall comes nearer.
    pub(super) fill: Real,
    pub(super) slope: Real,
    /// The force between the point and the wall, and that from the other points.
    pub(super) load: Real,
    pub(super) push: Vector,
    /// The moment that would turn its normal. It acts where the point goes round a corner, or a thin edge would stir the fluid.
    pub(super) moment: Real,
}

/// Two images that meet, with the forces on each for a unit of the sum of their pressures.
#[derive(Clone, Copy, Debug)]
struct Pair {
    ends: [u32; 2],
    loads: [Real; 2],
    push: Vector,
    moment: Real,
}

#[derive(Debug, Default)]
pub(super) struct Images {
    pub(super) list: Vec<Image>,
    /// In the same order.
    pub(super) effects: Vec<Effect>,
    pairs: Vec<Pair>,
    /// Rows, of which each mirror has its own; places along them; and indices.
    order: Vec<(i64, Real, u32)>,
}

impl Images {
    /// Finds the fills and slopes, for a kernel with this `norm` and no wider support than `reach`.
    pub(super) fn fill(&mut self, norm: Real, reach: Real) {
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        let listed = self.list.iter().zip(0..).filter(|(own, _)| own.novelty > 0.0);
        let row = |own: &Image| (i64::from(own.mirror as i32) << 32) + i64::from((own.place.y / reach).floor() as i32);
        order.extend(listed.map(|(own, index)| (row(own), own.place.x, index)));
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        refill(&mut self.effects, self.list.len(), Effect::default());
        self.pairs.clear();
        let mut above = 0;
        for (first, &(row, x, index)) in order.iter().enumerate() {
            let next = row + 1;
            above += order[above..].iter().take_while(|other| (other.0, other.1) < (next, x - reach)).count();
            for (start, row) in [(first, row), (above, next)] {
                for other in order[start..].iter().take_while(|other| other.0 == row && other.1 < x + reach) {
                    self.meet([index, other.2], norm);
                }
            }
        }
        self.order = order;
    }

    #[inline]
    fn meet(&mut self, ends: [u32; 2], norm: Real) {
        let [a, b] = ends.map(|end| &self.list[end as usize]);
        let (offset, inverse) = (a.place - b.place, 1.0 / ((a.half + b.half) * (a.half + b.half)));
        let direct = 1.0 - offset.norm_squared() * inverse;
        let mirrored = max(direct - 4.0 * a.distance * b.distance * inverse, 0.0);
        let Kinship { shared, hidden, slopes } = a.kinship(b);
        if mirrored * shared + direct * hidden <= 0.0 {
            return;
        }
        // A point meets its own image once, and not from each end.
        let once = if ends[0] == ends[1] { 0.5 } else { 1.0 };
        let share = once * a.novelty * b.novelty * min(a.flatness, b.flatness) * norm * inverse;
        let (mut fill, normal) = (shared * weight(mirrored), share * inverse * shared * steepness(mirrored));
        let (mut along, mut turning) = (normal, slopes[0] * weight(mirrored));
        if hidden > 0.0 {
            (fill, along) = (fill - hidden * weight(direct), along - share * inverse * hidden * steepness(direct));
            turning -= slopes[1] * weight(direct);
        }
        for (end, area) in ends.into_iter().zip([b.area, a.area]) {
            let effect = &mut self.effects[end as usize];
            effect.fill += share * fill * area;
            effect.slope += 4.0 * normal * (a.distance + b.distance) * area;
        }
        let [along, normal, moment] =
            [2.0 * along, 4.0 * normal, share * turning * cross(b.normal, a.normal)].map(|part| part * a.area * b.area);
        self.pairs.push(Pair { ends, loads: [normal * b.distance, normal * a.distance], push: offset * along, moment });
    }

    /// Finds the forces, from the pressure of each image's point.
    pub(super) fn press(&mut self, pressure: impl Fn(usize) -> Real) {
        for &Pair { ends, loads, push, moment } in &self.pairs {
            let sum = pressure(ends[0] as usize) + pressure(ends[1] as usize);
            for (end, load, signed) in [(ends[0], loads[0], sum), (ends[1], loads[1], -sum)] {
                let effect = &mut self.effects[end as usize];
                effect.load += load * sum;
                effect.push += push * signed;
                effect.moment += moment * signed;
            }
        }
    }
}
