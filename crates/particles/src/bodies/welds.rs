//! Points that are fixed to bodies.
//!
//! v_point = the velocity of the anchor + the offset to it / (some steps).

use jostle2d_math::{Vector, max, min};

use super::grips::Symmetric;
use super::proxies::{Proxies, Proxy};
use super::touch::Tuning;
use crate::solver::{SolverPoints, position, push, velocity};

/// The share of an offset that is closed in a step. A body's solver does not move it quite as its proxy moved, and
/// closing that at once would throw the body back.
const CLOSING: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Weld {
    pub(super) id: u32,
    pub(super) proxy: u32,
    /// In the frame of the body's centre of mass.
    pub(super) anchor: Vector,
}

impl Weld {
    /// The anchor's arm, and the velocity that the point should have.
    pub(super) fn target(&self, points: &SolverPoints, proxy: &Proxy, tuning: &Tuning) -> (Vector, Vector) {
        let arm = proxy.body.rotation() * self.anchor;
        let offset = arm - proxy.arm(position(&points.state[self.id as usize]));
        // The anchor goes round a circle, and the point along a chord.
        let inward =
            arm * min(0.5 * proxy.body.angular_velocity * proxy.body.angular_velocity * tuning.h, 1.0 / tuning.h);
        (arm, proxy.body.velocity_at(arm) - inward + offset * (CLOSING / tuning.dt))
    }

    pub(super) fn solve(&self, points: &mut SolverPoints, proxies: &mut Proxies, tuning: &Tuning) {
        let (proxy, inverse_mass) = (&mut proxies[self.proxy], points.inverse_masses[self.id as usize]);
        let (arm, target) = self.target(points, proxy, tuning);
        let (quad, response) = (&mut points.state[self.id as usize], Symmetric::of_body(proxy, arm));
        // A pinned point on a body with a locked axis leaves no way to move along that.
        let least = max(inverse_mass, 1e-6 * response.trace());
        if least > 0.0 {
            let impulse = (response + Symmetric::uniform(least)).inverse().times(target - velocity(quad));
            push(quad, impulse * inverse_mass);
            proxy.receive(arm, -impulse);
        }
    }
}
