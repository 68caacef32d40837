//! Encodes a GIF. All frames share one palette, so that nothing flickers, and each holds only what has changed.

use std::collections::HashMap;
use std::io;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use tiny_skia::Pixmap;

use super::palette::{self, Color};

/// A GIF counts time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;

/// In ticks. Browsers slow down frames that are any shorter.
const SHORTEST_DELAY: u16 = 2;

/// The index of a pixel that stays as it was. The palette ends before it.
const UNCHANGED: u8 = u8::MAX;

/// The count that comes nearest to `fps`, of those that last the shortest delay. A shorter frame would be shown for
/// that long all the same, in slow motion.
pub(super) fn steps_per_frame(fps: u8, dt: f64) -> u64 {
    // A `dt` that is written to a few digits, such as 0.0066666, should not cost a whole step.
    const ROUNDING: f64 = 1e-4;
    let fewest = f64::from(SHORTEST_DELAY) / (TICKS_PER_SECOND * dt) * (1.0 - ROUNDING);
    (1.0 / (f64::from(fps) * dt)).round().max(fewest.ceil()) as u64
}

pub(super) struct Animation {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    palette: Vec<Color>,
    nearest: HashMap<Color, u8>,
    /// The palette's index for each pixel, after the frames so far.
    shown: Vec<u8>,
    seconds: f64,
}

impl Animation {
    pub(super) fn new([width, height]: [u16; 2]) -> io::Result<Self> {
        let palette = palette::all_shades();
        let mut table = palette.clone();
        table.resize(usize::from(UNCHANGED) + 1, palette::BACKGROUND);
        let mut encoder = Encoder::new(Vec::new(), width, height, table.as_flattened()).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        let shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
        Ok(Self { encoder, width: width.into(), palette, nearest: HashMap::new(), shown, seconds: 0.0 })
    }

    /// Shows these pixels for so long.
    pub(super) fn add(&mut self, pixels: &Pixmap, seconds: f64) -> io::Result<()> {
        let mut changes = self.indices(pixels);
        for (change, shown) in changes.iter_mut().zip(&mut self.shown) {
            if std::mem::replace(shown, *change) == *change {
                *change = UNCHANGED;
            }
        }
        let [[left, right], [top, bottom]] = changed_spans(&changes, self.width);
        let rows = changes.chunks(self.width).skip(top).take(bottom + 1 - top);

        // Rounding the running total keeps the pace true, where rounding each frame would not.
        let ticks = |seconds: f64| (seconds * TICKS_PER_SECOND).round();
        let delay = ((ticks(self.seconds + seconds) - ticks(self.seconds)) as u16).max(SHORTEST_DELAY);
        self.seconds += seconds;

        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: (right + 1 - left) as u16,
            height: (bottom + 1 - top) as u16,
            buffer: rows.flat_map(|row| &row[left..=right]).copied().collect(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub(super) fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder.into_inner().map_err(io::Error::other)
    }

    fn indices(&mut self, pixels: &Pixmap) -> Vec<u8> {
        let mut indices = Vec::with_capacity(self.shown.len());
        for run in pixels.pixels().chunk_by(|a, b| a == b) {
            let color = [run[0].red(), run[0].green(), run[0].blue()];
            let index = *self.nearest.entry(color).or_insert_with(|| nearest_index(&self.palette, color));
            indices.extend(std::iter::repeat_n(index, run.len()));
        }
        indices
    }
}

fn nearest_index(palette: &[Color], color: Color) -> u8 {
    let distance = |shade: &Color| (0..3).map(|part| u32::from(shade[part].abs_diff(color[part])).pow(2)).sum::<u32>();
    (0..UNCHANGED).zip(palette).min_by_key(|(_, shade)| distance(shade)).map_or(0, |(index, _)| index)
}

/// The first and last column, and row, with a change. A frame needs a pixel even if there is none.
fn changed_spans(changes: &[u8], width: usize) -> [[usize; 2]; 2] {
    let places = changes.iter().enumerate().filter(|&(_, &index)| index != UNCHANGED);
    let spans = places.map(|(place, _)| [[place % width; 2], [place / width; 2]]);
    let widened = |a: [usize; 2], b: [usize; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    spans.reduce(|a, b| [widened(a[0], b[0]), widened(a[1], b[1])]).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shade_has_an_index() {
        assert!(palette::all_shades().len() <= usize::from(UNCHANGED));
    }

    #[test]
    fn every_rate_plays_at_the_true_pace() {
        let pixels = Pixmap::new(1, 1).unwrap();
        for steps_per_second in [7, 30, 50, 51, 60, 75, 100, 120, 144, 240, 1000] {
            for fps in 1..=50 {
                let dt = 1.0 / f64::from(steps_per_second);
                let seconds = steps_per_frame(fps, dt) as f64 * dt;
                assert!((seconds - 1.0 / f64::from(fps)).abs() < dt, "{fps} frames of {steps_per_second} steps");
                let mut animation = Animation::new([1, 1]).unwrap();
                (0..40).for_each(|_| animation.add(&pixels, seconds).unwrap());
                let bytes = animation.finish().unwrap();
                let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter();
                let ticks: f64 = frames.map(|frame| f64::from(frame.unwrap().delay)).sum();
                assert!((ticks - 4000.0 * seconds).abs() < 0.51, "{fps} frames of {steps_per_second} steps: {ticks}");
            }
        }
    }
}
