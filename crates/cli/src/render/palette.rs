//! The colours of a picture. Each is an ink, mixed with the background at some strength.

use jostle2d::{DrawStyle, DrawSubject};

/// Red, green and blue in sRGB.
pub(super) type Color = [u8; 3];

pub(super) const BACKGROUND: Color = [22, 26, 36];

/// Dynamic bodies take these in turn, so that neighbours stand apart.
const BODY_INKS: [Color; 5] = [[255, 184, 92], [244, 118, 122], [112, 200, 255], [150, 220, 130], [198, 150, 255]];

/// What else a picture shows, in the inks that the engine suggests.
const SUBJECTS: [DrawSubject; 7] = [
    DrawSubject::Static,
    DrawSubject::Kinematic,
    DrawSubject::Asleep,
    DrawSubject::Sensor,
    DrawSubject::Constraint,
    DrawSubject::Particle,
    DrawSubject::Link,
];

/// An ink at full strength. With this many strengths of each ink, all fit in the 256 colours of a GIF.
const FULL: u8 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Paint {
    pub(super) fill: Option<Color>,
    pub(super) line: Color,
}

impl Paint {
    /// `body_number` picks the ink of a dynamic body.
    pub(super) fn of(style: DrawStyle, body_number: Option<u64>) -> Self {
        let own_ink = body_number.map(|number| BODY_INKS[(number % BODY_INKS.len() as u64) as usize]);
        let (ink, fill, line) = match (style.subject, own_ink) {
            (DrawSubject::Dynamic, Some(ink)) => (ink, Some(12), FULL),
            (DrawSubject::Asleep, Some(ink)) => (ink, Some(8), 16),
            // The first is blue, and the second amber.
            (DrawSubject::Fluid, _) => {
                let number = style.system.map_or(0, |system| system.to_bits() as u32 as usize % BODY_INKS.len());
                (BODY_INKS[(2 + 3 * number) % BODY_INKS.len()], Some(9), FULL)
            }
            (DrawSubject::Static, _) => (style.color(), Some(5), FULL),
            // What is within a sensor must show.
            (DrawSubject::Sensor, _) => (style.color(), None, 14),
            _ => (style.color(), Some(12), FULL),
        };
        Self { fill: fill.map(|strength| shade(ink, strength)), line: shade(ink, line) }
    }
}

fn shade(ink: Color, strength: u8) -> Color {
    let (share, whole) = (u32::from(strength), u32::from(FULL));
    [0, 1, 2].map(|part| ((u32::from(ink[part]) * share + u32::from(BACKGROUND[part]) * (whole - share)) / whole) as u8)
}

/// The background, and every strength of every ink. A smoothed edge lies near one of them.
pub(super) fn all_shades() -> Vec<Color> {
    let inks = BODY_INKS.into_iter().chain(SUBJECTS.map(|subject| DrawStyle::from(subject).color()));
    let shades = inks.flat_map(|ink| (1..=FULL).map(move |strength| shade(ink, strength)));
    std::iter::once(BACKGROUND).chain(shades).collect()
}
