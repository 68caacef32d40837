//! What a system is made of, as plain data.

mod areas;
mod attachment;
mod fluid;
mod forces;
mod link;
mod point;
mod presence;
mod survey;

pub(crate) use self::areas::{Areas, signed_area};
pub use self::attachment::Attachment;
pub use self::fluid::{Emitter, Fluid};
pub(crate) use self::fluid::{Flow, Spout, Strain};
pub(crate) use self::forces::Forces;
pub(crate) use self::link::LinkRecord;
pub use self::link::{Link, Tear};
pub use self::point::Point;
pub(crate) use self::point::{MASSES, PointRecord, Traits};
pub use self::presence::Presence;
pub(crate) use self::presence::{Crossing, Memory};
pub(crate) use self::survey::{Columns, Index};

/// A call that asks for more points than this has been given a wrong number, and would use up the memory.
pub(crate) const MOST_POINTS: usize = 1 << 24;
