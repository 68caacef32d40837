//! Finds what overlaps the sensors, now that the bodies have moved.

use jostle2d_collision::internal::Space;
use jostle2d_dynamics::Motion;

use crate::events::Reporter;

pub(crate) fn sense(space: &mut Space, motions: &[Motion], reporter: &mut Reporter<'_>) {
    let (shapes, motion) = (reporter.shapes, |body: u32| (motions[body as usize].shift, motions[body as usize].turn));
    space.sense(&|shape, point| shapes[shape].has_cell_at(point), motion);
    space.report_overlaps(|sensed| reporter.add_overlap(sensed));
}
