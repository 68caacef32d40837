//! Fingers on the picture. One uses the tool, two pan and zoom, and any number hold the arrows of the pad.

use std::collections::BTreeMap;

use jostle2d::Vector;

/// What a finger does, at a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    /// It comes down on the picture.
    Start(Vector),
    /// It comes down on the pad.
    StartOnPad(Vector),
    /// It moves.
    Move(Vector),
    /// It lifts.
    End,
    /// The system has taken it over.
    Cancel,
}

/// What the fingers mean, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Motion {
    Press(Vector),
    Drag(Vector),
    Release,
    /// The press was the start of a pinch, so what it did must be taken back.
    Abandon,
    Pinch {
        factor: f32,
        about: Vector,
        shift: Vector,
    },
}

/// The fingers that are down.
#[derive(Debug, Default)]
pub struct Fingers {
    on_picture: BTreeMap<u64, Vector>,
    on_pad: BTreeMap<u64, Vector>,
    /// There have been two on the picture since there was last none.
    is_pinching: bool,
}

impl Fingers {
    /// Follows the finger with an id.
    pub fn follow(&mut self, id: u64, touch: Touch) -> Option<Motion> {
        match touch {
            Touch::StartOnPad(place) => self.on_pad.insert(id, place).and(None),
            Touch::Start(place) => {
                self.on_picture.insert(id, place);
                let was_pinching = std::mem::replace(&mut self.is_pinching, self.on_picture.len() > 1);
                if self.is_pinching { (!was_pinching).then_some(Motion::Abandon) } else { Some(Motion::Press(place)) }
            }
            Touch::Move(place) => {
                self.on_pad.entry(id).and_modify(|own| *own = place);
                let last = std::mem::replace(self.on_picture.get_mut(&id)?, place);
                if !self.is_pinching {
                    return Some(Motion::Drag(place));
                }
                let (_, &other) = self.on_picture.iter().find(|&(&other, _)| other != id)?;
                let factor = (place - other).norm().max(1.0) / (last - other).norm().max(1.0);
                Some(Motion::Pinch { factor, about: 0.5 * (place + other), shift: 0.5 * (place - last) })
            }
            Touch::End | Touch::Cancel => {
                self.on_pad.remove(&id);
                self.on_picture.remove(&id).filter(|_| !self.is_pinching)?;
                Some(if touch == Touch::End { Motion::Release } else { Motion::Abandon })
            }
        }
    }

    /// Whether any is down.
    pub fn are_down(&self) -> bool {
        !(self.on_picture.is_empty() && self.on_pad.is_empty())
    }

    /// Where those are that came down on the pad.
    pub fn on_pad(&self) -> impl Iterator<Item = Vector> {
        self.on_pad.values().copied()
    }
}
