//! The progress bar.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It draws on standard error, and only if that is a terminal. It is wiped when dropped.
pub(crate) fn bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} step {pos}/{len}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
}
