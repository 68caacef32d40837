//! All that lies around the picture, and floats over it.

mod bars;
mod demo_list;
mod inspector;
mod messages;
mod settings;
mod timings;
mod toolbar;

use eframe::egui::{Id, Response};

pub(crate) use self::bars::{caption, transport};
pub(crate) use self::demo_list::demo_list;
pub(crate) use self::inspector::inspector;
pub(crate) use self::messages::{Notice, help, notice};
pub(crate) use self::settings::{overlays, settings};
pub(crate) use self::timings::{Pace, counts, timings};
pub(crate) use self::toolbar::toolbar;

/// Where the named widgets are. A canvas has no elements for a browser test to find.
pub(crate) type Landmarks = std::collections::BTreeMap<&'static str, eframe::egui::Rect>;

trait Landmark {
    fn landmark(self, name: &'static str) -> Self;
}

impl Landmark for Response {
    fn landmark(self, name: &'static str) -> Self {
        self.ctx.data_mut(|data| data.get_temp_mut_or_default::<Landmarks>(Id::NULL).insert(name, self.rect));
        self
    }
}
