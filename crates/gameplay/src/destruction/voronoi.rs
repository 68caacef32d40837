//! The cells along which a body shatters: those of a Voronoi diagram whose sites crowd round a point.

use jostle2d_math::{Aabb, Real, Vector, min};

use crate::outline::{Moments, clip, edges};

/// Each site is the best of so many, by Mitchell's method. More would make the cells too regular.
const CANDIDATES: usize = 12;

/// As a share of the body's diagonal: the distance from the point at which cells are twice as wide as at it.
const DOUBLING: Real = 0.3;

/// At most `count` convex cells that together cover these convex parts.
pub(super) fn cells(parts: &[Vec<Vector>], focus: Vector, count: usize, seed: u64) -> Vec<Vec<Vector>> {
    let bounds = parts.iter().flatten().fold(Aabb::EMPTY, |all, &corner| all.union(&Aabb::new(corner, corner)));
    let (mut sampler, mut sites) = (Sampler::new(parts, seed), Vec::<Vector>::new());
    for _ in 0..count {
        let room = |candidate: &Vector| {
            let nearest = sites.iter().map(|site| (site - candidate).norm()).fold(bounds.size().norm(), min);
            nearest / (DOUBLING * bounds.size().norm() + (candidate - focus).norm())
        };
        let best = (0..CANDIDATES).map(|_| sampler.point()).max_by(|a, b| room(a).total_cmp(&room(b)));
        sites.extend(best.filter(|site| !sites.contains(site)));
    }
    // One round of Lloyd's method moves each site to the middle of its matter, away from the outline.
    let frame = bounds.padded(0.1 * bounds.size().max()).corners();
    let centered = |&site: &Vector| {
        let mut moments = Moments::default();
        parts.iter().for_each(|part| {
            moments.add(&cell(part, site, &sites).iter().map(|corner| corner - site).collect::<Vec<_>>())
        });
        if moments.area > 0.0 { site + moments.first / moments.area } else { site }
    };
    let sites: Vec<Vector> = sites.iter().map(centered).collect();
    sites.iter().map(|&site| cell(&frame, site, &sites)).collect()
}

/// The part of a convex outline that is nearer to one site than to any other.
fn cell(outline: &[Vector], site: Vector, sites: &[Vector]) -> Vec<Vector> {
    sites.iter().fold(outline.to_vec(), |cell, other| {
        clip(&cell, |corner| (corner - site.lerp(other, 0.5)).dot(&(other - site)))
    })
}

/// Points that are spread evenly over some convex parts.
struct Sampler {
    /// Each with the area of all up to it.
    triangles: Vec<([Vector; 3], Real)>,
    random: fastrand::Rng,
}

impl Sampler {
    fn new(parts: &[Vec<Vector>], seed: u64) -> Self {
        let fans = parts.iter().flat_map(|part| edges(part).map(|(a, b)| [part[0], a, b]));
        let triangles = fans.scan(0.0, |sum, [hub, a, b]: [Vector; 3]| {
            *sum += (a - hub).perp(&(b - hub));
            Some(([hub, a, b], *sum))
        });
        Self { triangles: triangles.collect(), random: fastrand::Rng::with_seed(seed) }
    }

    fn point(&mut self) -> Vector {
        // Whole numbers, since the library may change how it makes floats.
        let [pick, across, out] = [(); 3].map(|()| (self.random.u32(..) >> 8) as Real / (1 << 24) as Real);
        let last = self.triangles.len() - 1;
        let index = self.triangles.partition_point(|triangle| triangle.1 <= pick * self.triangles[last].1);
        let [hub, a, b] = self.triangles[index.min(last)].0;
        hub.lerp(&a.lerp(&b, across), out.sqrt())
    }
}
