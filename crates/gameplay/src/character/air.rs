//! Jumping and falling.

use jostle2d_base::Result;
use jostle2d_math::{Vector, min};

use super::Touch;
use super::feeler::Stop;
use super::stride::{MOST_TURNS, Stride, along_surface};

impl Stride<'_> {
    pub(super) fn fly(&mut self) -> Result<()> {
        // With the mean of the speeds before and after, a jump is as high for any length of step.
        let mean_rise = self.gait.rise - 0.5 * self.gravity * self.dt;
        self.gait.rise -= self.gravity * self.dt;
        self.gait.falling_for = self.gait.falling_for.map(|time| time + self.dt);

        let velocity = self.right * self.gait.sideways() + self.up * mean_rise;
        let (mut way, mut landing) = (velocity * self.dt, None);
        for _ in 0..MOST_TURNS {
            let Some(Stop { touch, .. }) = self.advance(&mut way, &|shape| Some(shape.body().id()) != landing)? else {
                break;
            };
            if let Some(body) = self.feeler.world.body(touch.body).filter(|_| self.is_loose_floor(&touch)) {
                (landing, self.closing) =
                    (Some(touch.body), (body.velocity_at(touch.point) - velocity).dot(&touch.normal));
                continue;
            }
            if self.gait.rise <= 0.0
                && let Some(floor) = self.footing(self.shift, touch, false)?
            {
                self.land_on(floor, velocity);
                return self.walk(way.dot(&self.right));
            }
            way = self.glance_off(touch, way, velocity);
        }
        Ok(())
    }

    /// What is left of a move through the air that meets a surface and does not land on it.
    fn glance_off(&mut self, touch: Touch, way: Vector, velocity: Vector) -> Vector {
        if self.is_floor(touch.normal) {
            return along_surface(way, touch.normal);
        }
        self.run_into(touch, velocity);
        if self.is_floor(-touch.normal) {
            self.gait.rise = min(self.gait.rise, self.retreat(&touch, self.up));
            return along_surface(way, touch.normal);
        }
        // Steering into a steep slope must neither climb it nor slow the slide down it.
        let sideways = self.right * way.dot(&self.right);
        if sideways.dot(&touch.normal) < 0.0 {
            self.halt_at(&touch);
            return along_surface(way - sideways, touch.normal);
        }
        along_surface(way, touch.normal)
    }
}
