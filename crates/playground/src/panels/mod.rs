//! All that lies around the picture, and floats over it.

mod bars;
mod demo_list;
mod form;
mod inspector;
mod messages;
mod timings;
mod toolbar;

use eframe::egui::{Context, Id, Rect, Response};

pub(crate) use self::bars::{hint, top_bar, transport};
pub(crate) use self::demo_list::demo_list;
pub(crate) use self::form::Form;
pub(crate) use self::inspector::{Plot, overlays, subject_heading};
pub(crate) use self::messages::{Notice, help, notice};
pub(crate) use self::timings::{Pace, counts, timings};
pub(crate) use self::toolbar::{tool_column, tool_row};

/// Where the named widgets are. A canvas has no elements for a browser test to find.
pub(crate) type Landmarks = std::collections::BTreeMap<&'static str, Rect>;

trait Landmark {
    fn landmark(self, name: &'static str) -> Self;
}

impl Landmark for Response {
    fn landmark(self, name: &'static str) -> Self {
        note_landmark(&self.ctx, name, self.rect);
        self
    }
}

pub(crate) fn note_landmark(context: &Context, name: &'static str, place: Rect) {
    context.data_mut(|data| data.get_temp_mut_or_default::<Landmarks>(Id::NULL).insert(name, place));
}
