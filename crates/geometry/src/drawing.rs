//! The area that closed outlines fill. i_overlay finds it, in integers alone, so it is the same on every platform.

use std::collections::BTreeSet;
use std::slice;

use i_overlay::core::fill_rule::FillRule as OverlayFill;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use jostle2d_base::Result;
use jostle2d_math::{Aabb, Real, Vector, max, min};

use crate::outline::{corners, perimeter, signed_area};
use crate::{Geometry, polygon};

/// Which places are inside a path that crosses itself or has sub-paths: the `fill-rule` of SVG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FillRule {
    /// Those that it winds round more often one way than the other. A hole must run against the outline around it.
    #[default]
    NonZero,
    /// Those that it winds round an odd number of times. A sub-path inside another is a hole, whichever way it runs.
    EvenOdd,
}

/// As a share of a drawing's size: the side of a square that is too small to see, however coarse the tolerance.
const UNSEEN: f64 = 1e-3;

/// In steps of the grid: the mean width below which scaling a polygon may round all of its area away.
const HAIRLINE: f64 = 8.0;

/// A point of a drawing's grid.
pub(crate) type GridPoint = IntPoint<i32>;

/// Closed outlines, rounded to the finest square grid whose points a `Real` holds exactly. On a finer one, rounding
/// the result could make its edges cross again.
pub(crate) struct Drawing {
    rings: Vec<Vec<GridPoint>>,
    /// Those of a second figure, to combine with the first.
    clip: Vec<Vec<GridPoint>>,
    /// The grid's spacing: a power of two.
    pitch: f64,
    /// The longer side of the box around it.
    size: f64,
}

impl Drawing {
    pub(crate) fn new(sub_paths: &[Vec<Vector>]) -> Self {
        Self::with_clip(sub_paths, &[])
    }

    pub(crate) fn with_clip(sub_paths: &[Vec<Vector>], clip: &[Vec<Vector>]) -> Self {
        // A stray point or line fills nothing, and far away it would coarsen the grid.
        let figures: [Vec<_>; 2] = [sub_paths, clip]
            .map(|rings| rings.iter().map(|ring| corners(ring)).filter(|ring| ring.len() >= 3).collect());
        let points = || figures.iter().flatten().flatten();
        let bounds = points().fold(Aabb::EMPTY, |bounds, &point| bounds.union(&Aabb::new(point, point)));
        let (_, exponent) = libm::frexpf(points().map(|point| point.amax()).fold(0.0, max));
        let pitch = libm::ldexp(1.0, exponent.max(Real::MIN_EXP) - Real::MANTISSA_DIGITS as i32);
        let round = |coordinate: Real| (f64::from(coordinate) / pitch).round() as i32;
        let on_grid =
            |ring: &Vec<Vector>| ring.iter().map(|point| GridPoint::new(round(point.x), round(point.y))).collect();
        let [rings, clip] = figures.each_ref().map(|rings| rings.iter().map(on_grid).collect());
        Self { rings, clip, pitch, size: bounds.size().max().into() }
    }

    #[cfg(feature = "svg")]
    pub(crate) fn rings(&self) -> &[Vec<GridPoint>] {
        &self.rings
    }

    /// What is filled, the largest outline first. No two edges of it cross.
    pub(crate) fn fill(&self, rule: FillRule, tolerance: f64) -> Result<Vec<Geometry>> {
        self.combine(OverlayRule::Subject, rule, tolerance)
    }

    /// The same, for what the two figures come to.
    pub(crate) fn combine(&self, operation: OverlayRule, rule: FillRule, tolerance: f64) -> Result<Vec<Geometry>> {
        let rule = match rule {
            FillRule::NonZero => OverlayFill::NonZero,
            FillRule::EvenOdd => OverlayFill::EvenOdd,
        };
        // Rounded coordinates leave specks and pinholes where edges cross. One that is a sub-path was meant.
        let speck_side = min(tolerance, UNSEEN * self.size);
        let is_speck = |ring: &[GridPoint]| signed_area(&self.placed(ring)).abs() < speck_side * speck_side;
        let meant: BTreeSet<_> = self.rings.iter().filter(|ring| is_speck(ring)).flatten().collect();
        let is_kept = |ring: &&Vec<GridPoint>| !is_speck(ring) || ring.iter().any(|point| meant.contains(point));

        let mut regions = Vec::new();
        for shape in Overlay::from_subj_and_clip(&self.rings, &self.clip).overlay(operation, rule) {
            let Some((outline, holes)) = shape.split_first().filter(|(outline, _)| is_kept(outline)) else { continue };
            if !self.is_hairline(&shape) {
                let holes = holes.iter().filter(is_kept).filter(|&hole| !self.is_hairline(slice::from_ref(hole)));
                let holes = holes.map(|hole| self.placed(hole).into_iter().rev().collect());
                let outline = self.placed(outline);
                regions.push((signed_area(&outline), (outline, holes.collect())));
            }
        }
        regions.sort_by(|a, b| b.0.total_cmp(&a.0));
        regions
            .into_iter()
            .filter_map(|(_, (outline, holes))| polygon::from_rings(outline, holes).transpose())
            .collect()
    }

    /// Whether rings, of which holes run the other way, bound only what lies between two roundings of one line.
    fn is_hairline(&self, rings: &[Vec<GridPoint>]) -> bool {
        let measures = rings.iter().map(|ring| self.placed(ring)).map(|ring| (signed_area(&ring), perimeter(&ring)));
        let (area, length) = measures.fold((0.0, 0.0), |sum, ring| (sum.0 + ring.0, sum.1 + ring.1));
        2.0 * area.abs() < HAIRLINE * self.pitch * length
    }

    fn placed(&self, ring: &[GridPoint]) -> Vec<Vector> {
        let place = |steps: i32| (f64::from(steps) * self.pitch) as Real;
        ring.iter().map(|point| Vector::new(place(point.x), place(point.y))).collect()
    }
}
