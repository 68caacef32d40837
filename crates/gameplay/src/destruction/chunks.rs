//! Cuts a large polygon of ground into small ones.

use jostle2d_base::Result;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Aabb, Pose, Vector};

use super::fragment::rings;

/// A polygon of ground with more corners is cut in two, so that the next crater has little to work on.
const MOST_CORNERS: usize = 160;

/// A polygon, halved across its longer side at its median corner until each part has few.
pub(super) fn chunks(polygon: Geometry) -> Result<Vec<Geometry>> {
    let count = |polygon: &Geometry| rings(polygon).iter().map(|ring| ring.len()).sum::<usize>();
    let (mut waiting, mut done) = (vec![polygon], Vec::new());
    while let Some(polygon) = waiting.pop() {
        if count(&polygon) <= MOST_CORNERS {
            done.push(polygon);
            continue;
        }
        let mut corners = rings(&polygon).concat();
        let bounds = corners.iter().fold(Aabb::EMPTY, |all, &corner| all.union(&Aabb::new(corner, corner)));
        let halved = |axis: usize, corners: &mut [Vector]| -> Result<Vec<Geometry>> {
            let middle = corners.select_nth_unstable_by(corners.len() / 2, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
            let mut side = bounds.padded(0.01 * bounds.size().max());
            side.max[axis] = middle;
            let side = Geometry::convex(side.corners())?;
            Ok([polygon.intersection(&side, Pose::IDENTITY)?, polygon.difference(&side, Pose::IDENTITY)?].concat())
        };
        // The corners say which side is the longer. The depth of a level's ground does not count.
        let spread = |axis: usize, corners: &mut [Vector]| {
            let [low, high] = [1, 3].map(|quarter| {
                corners.select_nth_unstable_by(quarter * corners.len() / 4, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
            });
            high - low
        };
        let parts = halved(usize::from(spread(1, &mut corners) > spread(0, &mut corners)), &mut corners)?;
        if parts.iter().all(|part| count(part) < corners.len()) { waiting.extend(parts) } else { done.push(polygon) }
    }
    Ok(done)
}
