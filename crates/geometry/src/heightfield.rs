//! Ground given by evenly spaced heights.

use jostle2d_base::{Result, finite, positive, require};
use jostle2d_math::Real;

use crate::{Form, Geometry};

/// With more heights than this, single precision cannot keep neighbours apart.
const MOST_HEIGHTS: usize = 4_000_000;

impl Geometry {
    /// Ground whose height `i` stands at x = `i * element_width`. Nothing catches on the joins.
    ///
    /// It is solid below: whatever has its centre under the surface is pushed up. That holds down to as far beneath the
    /// lowest height as the field is wide or tall. The two ends have no walls.
    ///
    /// # Errors
    ///
    /// If the heights are not from 2 to 4,000,000 finite numbers, or the width is not above zero.
    pub fn heightfield(heights: impl IntoIterator<Item = Real>, element_width: Real) -> Result<Self> {
        let heights: Vec<_> = heights.into_iter().map(|height| finite("height", height)).collect::<Result<_>>()?;
        require((2..=MOST_HEIGHTS).contains(&heights.len()), "heights", "must be from 2 to 4,000,000")?;
        finite("width", positive("element width", element_width)? * (heights.len() - 1) as Real)?;
        Ok(Self::of(Form::Heightfield { heights: heights.into(), element_width }))
    }
}
