//! What a game can tell a character.

use jostle2d_math::{Real, Vector};

use super::CharacterSettings;
use super::walker::Walker;
use crate::support::direction;

/// Its values have been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Walk(Real),
    Jump(Real),
    Drop,
    Crouch(Option<Real>),
    Velocity(Vector),
    Up(Vector),
    Gravity(Option<Real>),
    Settings(CharacterSettings),
}

impl Walker {
    pub(super) fn obey(&mut self, order: Order) {
        match order {
            Order::Walk(speed) => self.intent.walk = Some(speed),
            Order::Jump(speed) => self.intent.jump = Some((speed, 0.0)),
            Order::Drop => self.intent.drops = true,
            Order::Crouch(height) => self.intent.crouch = height,
            Order::Velocity(velocity) => {
                (self.gait.run, self.gait.rise) = (velocity.dot(&self.right()), velocity.dot(&self.up));
                // With a slanted up, a level velocity has a trace of rise from rounding, which must not count as a leap.
                if self.gait.rise.abs() < 8.0 * Real::EPSILON * self.gait.run.abs() {
                    self.gait.rise = 0.0;
                }
                (self.gait.swing, self.intent.walk) = (0.0, None);
            }
            Order::Up(up) => (self.up, self.settings.up) = (up, Some(up)),
            Order::Gravity(gravity) => self.settings.gravity = gravity,
            Order::Settings(settings) => {
                (self.up, self.settings) = (settings.up.and_then(direction).unwrap_or(self.up), settings);
                if settings.top_down {
                    (self.gait.ground, self.gait.drift, self.gait.swing) = (None, 0.0, 0.0);
                } else {
                    self.gait.rise += std::mem::take(&mut self.gait.knock.y);
                }
            }
        }
    }
}
