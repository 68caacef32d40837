//! A point against one convex piece.
//!
//! n · (v_point − v_surface) ≥ −gap / h, and |friction| ≤ coefficient · the normal impulse.
//!
//! A touch is *engaged* only if the point rests on the piece, or its way through the sub-step runs into it. So a near
//! miss is not deflected, and nothing trips on the joins of tiles.

use jostle2d_math::{Real, Vector, max, min, perp};

use super::proxies::{Proxies, Proxy};
use crate::parts::Traits;
use crate::solver::{Obstacle, SolverPoints, Surroundings, position, push, velocity};

/// The cosine of 61°: a one-way slope of up to 60° still carries.
const STEEPEST: Real = 0.485;

/// In tolerances. A point that is deeper in a piece that lets some things pass is passing.
pub(super) const PASSING_DEPTH: Real = 4.0;

/// In tolerances. A point stops this far short, so that rounding does not make it come and go.
const STANDOFF: Real = 0.25;

/// In radii: the most tolerance for a fluid's point. More would take room from a fine fluid, and raise its level.
const FLUID_TOLERANCE: Real = 0.1;

/// In m/s. A point leaves an overlap no faster than this.
const PUSH_SPEED: Real = 3.0;

/// In m/s. A point that slips slower than this is at rest on the surface.
const SLIP_SPEED: Real = 0.01;

/// Steps of Newton's method in a cast. A face takes one, and a grazed corner a few.
const CAST_STEPS: usize = 8;

/// The numbers that a step's contacts go by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tuning {
    pub(super) dt: Real,
    pub(super) h: Real,
    pub(super) units_per_meter: Real,
    pub(super) tolerance: Real,
    pub(super) bounce_speed: Real,
}

/// One point, copied out of the lists, or a place on a link.
#[derive(Clone, Copy, Debug)]
pub(super) struct SolverPoint {
    pub(super) position: Vector,
    pub(super) velocity: Vector,
    nudge: Vector,
    gain: Vector,
    inverse_mass: Real,
    pub(super) radius: Real,
    is_held: bool,
    pub(super) is_fluid: bool,
    tuning: Tuning,
}

impl SolverPoint {
    #[inline]
    pub(super) fn at(points: &SolverPoints, id: u32, tuning: &Tuning) -> Self {
        let (id, quad) = (id as usize, &points.state[id as usize]);
        let (position, velocity, nudge, gain) = (position(quad), velocity(quad), points.nudges[id], points.gains[id]);
        let (inverse_mass, is_held) = (points.inverse_masses[id], points.traits[id].contains(Traits::HELD));
        let (radius, mut tuning) = (points.radii[id], *tuning);
        let is_fluid = points.traits[id].contains(Traits::FLUID);
        if is_fluid {
            tuning.tolerance = min(tuning.tolerance, FLUID_TOLERANCE * radius);
        }
        Self { position, velocity, nudge, gain, inverse_mass, radius, is_held, is_fluid, tuning }
    }

    #[inline]
    pub(super) fn put(&self, points: &mut SolverPoints, id: u32) {
        let quad = &mut points.state[id as usize];
        (quad[2], quad[3], points.nudges[id as usize]) = (self.velocity.x, self.velocity.y, self.nudge);
        points.is_nudged |= self.nudge != Vector::zeros();
    }

    pub(super) fn between([a, b]: [Self; 2], [first, second]: [Real; 2]) -> Self {
        Self {
            position: a.position + (b.position - a.position) * second,
            velocity: a.velocity * first + b.velocity * second,
            nudge: a.nudge * first + b.nudge * second,
            gain: a.gain * first + b.gain * second,
            inverse_mass: a.inverse_mass * first * first + b.inverse_mass * second * second,
            radius: min(a.radius, b.radius),
            ..a
        }
    }

    /// Hands the link's two points what has been done to this place on it.
    pub(super) fn share_out(&self, before: &Self, points: &mut SolverPoints, ends: [u32; 2], weights: [Real; 2]) {
        for (id, weight) in ends.into_iter().zip(weights).filter(|_| self.inverse_mass > 0.0) {
            let share = weight * points.inverse_masses[id as usize] / self.inverse_mass;
            push(&mut points.state[id as usize], (self.velocity - before.velocity) * share);
            // Beside a pinned point the share is a long lever's.
            points.nudges[id as usize] += (self.nudge - before.nudge) * min(share, 2.0);
        }
        points.is_nudged |= self.nudge != Vector::zeros();
    }

    /// The way through the sub-step, as seen from a body.
    #[inline]
    fn way(&self, proxy: &Proxy) -> Vector {
        (self.velocity - proxy.body.velocity_at(proxy.arm(self.position))) * self.tuning.h + self.nudge
    }

    /// Keeps the point where it is for this sub-step.
    pub(super) fn halt(&mut self) {
        self.nudge = -self.velocity * self.tuning.h;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    pub(super) piece: u32,
    pub(super) proxy: u32,
    pub(super) obstacle: Obstacle,
    /// The point's system is attached to the body, and so some of it may lie within.
    is_lenient: bool,
    /// A plane that has the piece behind it, and the point's gap to that. It is infinite if the piece lets it pass.
    pub(super) normal: Vector,
    pub(super) gap: Real,
    /// How much thinner than its radius the point is, as a fluid's is for [debris](super::debris) or in a pinch.
    thinning: Real,
    /// From zero to one: how far a fluid's point is [pinched](super::pinches).
    pub(super) pinch: Real,
    /// The tolerance, or more if the piece is so large that rounding needs it.
    pub(super) tolerance: Real,
    pub(super) is_engaged: bool,
    /// At some time in this step.
    pub(super) has_touched: bool,
    /// Along the normal and the surface, in this sub-step; and along the normal through a grip.
    impulse: [Real; 2],
    pub(super) gripped: Real,
    /// The normal impulse and the speed of sliding in the sub-step before.
    pub(super) load: Real,
    pub(super) slip: Real,
    /// The speed at which the point is to leave, if it bounces in this sub-step.
    rebound: Option<Real>,
}

impl Touch {
    pub(super) fn new(piece: u32, proxy: u32, obstacle: Obstacle, is_lenient: bool, impulse: [Real; 2]) -> Self {
        Self { piece, proxy, obstacle, is_lenient, gap: Real::INFINITY, impulse, ..Self::default() }
    }

    pub(super) fn forget(&mut self) {
        self.impulse = [0.0; 2];
    }

    /// The impulses that the next sub-step may count on.
    pub(super) fn lasting(&self) -> [Real; 2] {
        if self.rebound.is_some() { [0.0; 2] } else { [max(self.impulse[0] + self.gripped, 0.0), self.impulse[1]] }
    }

    #[inline]
    pub(super) fn surface_velocity(&self, proxy: &Proxy, arm: Vector) -> Vector {
        proxy.body.velocity_at(arm) - perp(self.normal) * self.obstacle.surface_velocity
    }

    #[inline]
    pub(super) fn least_speed(&self, tuning: &Tuning) -> Real {
        self.rebound.unwrap_or(-max(self.gap - STANDOFF * self.tolerance, 0.0) / tuning.h)
    }

    pub(super) fn friction(&self, tuning: &Tuning) -> Real {
        let is_at_rest = self.slip.abs() < SLIP_SPEED * tuning.units_per_meter;
        if is_at_rest { self.obstacle.static_friction } else { self.obstacle.friction }
    }

    pub(super) fn blocks_along(&self, local_normal: Vector) -> bool {
        self.obstacle.blocked_side.is_none_or(|side| side.dot(&local_normal) > STEEPEST)
    }

    pub(super) fn blocks(&self, proxy: &Proxy) -> bool {
        self.blocks_along(proxy.body.rotation().inverse() * self.normal)
    }

    pub(super) fn may_pass(&self) -> bool {
        self.is_lenient || self.obstacle.blocked_side.is_some()
    }

    #[inline]
    pub(super) fn thickness(&self, point: &SolverPoint) -> Real {
        max(point.radius, 2.0 * self.tolerance) - self.thinning
    }

    /// It gets no thicker.
    pub(super) fn thin_to(&mut self, point: &SolverPoint, thickness: Real) {
        let more = max(self.thickness(point) - thickness, 0.0);
        (self.thinning, self.gap) = (self.thinning + more, self.gap + more);
    }

    /// The gap that the point has at its full radius.
    #[inline]
    pub(super) fn clearance(&self) -> Real {
        self.gap - self.thinning
    }

    /// From the centre of a point of this radius to the piece. It is zero within.
    #[inline]
    pub(super) fn distance(&self, radius: Real) -> Real {
        max(self.clearance() + radius, 0.0)
    }

    /// Starts on a sub-step.
    #[inline]
    pub(super) fn begin(&mut self, point: &SolverPoint, proxy: &Proxy) {
        let size = proxy.arm(point.position).amax() + point.position.amax();
        self.tolerance = max(point.tuning.tolerance, 4.0 * Real::EPSILON * size);
        (self.impulse, self.gripped, self.rebound) = (self.lasting(), 0.0, None);
        self.load = self.impulse[0];
    }

    /// Takes its normal and its gap for this sub-step, unless the piece lets it pass.
    #[inline]
    pub(super) fn face(&mut self, point: &SolverPoint, proxy: &Proxy, plane: Option<(Vector, Real)>) {
        (self.normal, self.gap) = plane.unwrap_or((self.normal, Real::INFINITY));
        self.is_engaged = self.load > 0.0 && self.gap < Real::INFINITY;
        self.slip = perp(self.normal).dot(&(point.velocity - self.surface_velocity(proxy, proxy.arm(point.position))));
        // Links would meet a remembered impulse a sub-step late, and that lag would feed a vibration.
        if point.is_held || !self.is_engaged {
            self.impulse = [0.0; 2];
        }
    }

    pub(super) fn measure(&mut self, point: &SolverPoint, proxies: &Proxies, surroundings: &dyn Surroundings) {
        let (proxy, piece) = (&proxies[self.proxy], surroundings.piece(self.piece).0);
        self.begin(point, proxy);
        (self.thinning, self.pinch) = (0.0, 0.0);
        if point.is_fluid {
            self.thin_to(point, max(point.radius * proxy.resolution(point.radius), 2.0 * self.tolerance));
        }
        let clearance = piece.sided_clearance(proxy.body.rotation().inverse() * proxy.arm(point.position));
        let plane = clearance.and_then(|(distance, normal)| {
            let gap = distance - self.thickness(point);
            let is_passing = self.may_pass() && self.load == 0.0 && gap < -PASSING_DEPTH * self.tolerance;
            let is_met = !is_passing && (self.blocks_along(normal) || (gap > self.tolerance && self.load == 0.0));
            is_met.then(|| (proxy.body.rotation() * normal, gap))
        });
        self.face(point, proxy, plane);
    }

    pub(super) fn warm_start(&self, point: &mut SolverPoint, proxies: &mut Proxies) {
        if self.is_engaged {
            let impulse = self.normal * self.impulse[0] + perp(self.normal) * self.impulse[1];
            self.apply(point, &mut proxies[self.proxy], impulse);
        }
    }

    #[inline]
    fn apply(&self, point: &mut SolverPoint, proxy: &mut Proxy, impulse: Vector) {
        point.velocity += impulse * point.inverse_mass;
        let arm = proxy.arm(point.position);
        if point.is_fluid { proxy.feel(arm, -impulse) } else { proxy.receive(arm, -impulse) }
    }

    /// Where the point first gets to this gap on its `way`: the share of that, and the plane there.
    ///
    /// The gap is a convex function of the share, so Newton's method comes at it from before and never passes it.
    fn cast(
        &self,
        point: &SolverPoint,
        proxy: &Proxy,
        surroundings: &dyn Surroundings,
        level: Real,
    ) -> Option<(Real, Vector, Real)> {
        let way = point.way(proxy);
        if self.gap + self.normal.dot(&way) >= level {
            return None;
        }
        let (piece, back) = (surroundings.piece(self.piece).0, proxy.body.rotation().inverse());
        let (start, way, radius) = (back * (proxy.arm(point.position)), back * way, self.thickness(point));
        let (mut share, mut normal, mut gap) = (0.0, back * self.normal, self.gap);
        for _ in 0..CAST_STEPS {
            let closing = -normal.dot(&way);
            if gap - closing * (1.0 - share) >= level {
                return None;
            } else if gap <= level + 0.25 * self.tolerance {
                break;
            }
            share += (gap - level) / closing;
            let (distance, direction) = piece.clearance(start + way * share);
            (gap, normal) = (distance - radius, direction);
        }
        self.blocks_along(normal).then(|| (share, proxy.body.rotation() * normal, gap - share * normal.dot(&way)))
    }

    /// Says whether the point rests on the piece, or is about to run into it.
    pub(super) fn engage(
        &mut self,
        point: &SolverPoint,
        proxy: &Proxy,
        surroundings: &dyn Surroundings,
        is_nearest: bool,
    ) -> bool {
        self.is_engaged |= self.gap < if is_nearest { self.tolerance } else { -self.tolerance };
        if !self.is_engaged
            && let Some((_, normal, gap)) = self.cast(point, proxy, surroundings, -self.tolerance)
        {
            (self.normal, self.gap, self.is_engaged) = (normal, gap, true);
        }
        self.is_engaged
    }

    /// The impulse that the body would need to be stopped by this point, if it is pressing on it.
    pub(super) fn threat(&self, point: &SolverPoint, proxy: &Proxy) -> Real {
        let arm = proxy.arm(point.position);
        let (own, response) = (self.normal.dot(&proxy.body.velocity_at(arm)), proxy.response(arm, self.normal));
        let is_pressing = self.load > 0.0 || self.normal.dot(&point.velocity) - own < self.least_speed(&point.tuning);
        if is_pressing && response > 0.0 { max(own, 0.0) / response } else { 0.0 }
    }

    /// Solves a touch that is engaged, and says whether that changed the point's way by much.
    pub(super) fn resolve(&mut self, point: &mut SolverPoint, proxy: &mut Proxy) -> bool {
        let h = point.tuning.h;
        let (arm, before) = (proxy.arm(point.position), point.velocity * h + point.nudge);
        let (normal, tangent) = (self.normal, perp(self.normal));
        let yielding = if point.is_fluid { proxy.felt_response(arm, normal) } else { proxy.response(arm, normal) };
        let response = point.inverse_mass + yielding;
        if response == 0.0 {
            return false;
        }
        let speed = normal.dot(&(point.velocity - self.surface_velocity(proxy, arm)));
        let is_blow = self.obstacle.restitution > 0.0 && self.load == 0.0 && self.rebound.is_none();
        if is_blow && speed < min(-point.tuning.bounce_speed, self.least_speed(&point.tuning)) {
            self.bounce(point, speed, point.inverse_mass / response);
        }
        let total = max(self.impulse[0] + (self.least_speed(&point.tuning) - speed) / response, 0.0);
        self.apply(point, proxy, normal * (total - self.impulse[0]));
        let response = point.inverse_mass + proxy.response(arm, tangent);
        let (slip, grip) =
            (tangent.dot(&(point.velocity - self.surface_velocity(proxy, arm))), self.friction(&point.tuning) * total);
        let friction = if response > 0.0 { max(min(self.impulse[1] - slip / response, grip), -grip) } else { 0.0 };
        self.apply(point, proxy, tangent * (friction - self.impulse[1]));
        self.impulse = [total, friction];
        self.has_touched |= total > 0.0 || self.gap < self.tolerance;

        if point.inverse_mass > 0.0 {
            let mended =
                min(0.5 * max(-self.gap - 0.5 * self.tolerance, 0.0), PUSH_SPEED * point.tuning.units_per_meter * h);
            point.nudge += normal * max(mended - max(self.gap, 0.0) - normal.dot(&point.way(proxy)), 0.0);
        }
        (point.velocity * h + point.nudge - before).amax() > 0.1 * self.tolerance
    }

    /// The point meets the piece part of the way through the sub-step, while `speed` is the mean over all of it.
    fn bounce(&mut self, point: &mut SolverPoint, speed: Real, own_share: Real) {
        let (restitution, gap) = (self.obstacle.restitution, max(self.gap, 0.0));
        let fallen = self.normal.dot(&point.gain) * own_share * (gap / (-speed * point.tuning.h) - 0.5);
        self.rebound = Some(max(-restitution * speed - (1.0 + restitution) * fallen, 0.0));
        point.nudge -= self.normal * ((1.0 + restitution) * gap * own_share);
    }
}

/// Solves all the touches of one point.
pub(super) fn solve(
    touches: &mut [Touch],
    point: &mut SolverPoint,
    proxies: &mut Proxies,
    surroundings: &dyn Surroundings,
) {
    /// A point in a corner needs each side in turn, and then again.
    const TURNS: usize = 4;
    // The nearest piece is the true surface. Once that has turned the point, the way misses any hidden corner.
    let nearest = (0..touches.len()).min_by(|&a, &b| touches[a].gap.total_cmp(&touches[b].gap)).unwrap_or(0);
    if nearest > 0 {
        touches.swap(0, nearest);
    }
    for turn in 0..TURNS {
        let mut is_settled = true;
        for (index, touch) in touches.iter_mut().enumerate().filter(|(_, touch)| touch.gap < Real::INFINITY) {
            let proxy = &mut proxies[touch.proxy];
            let has_turned = touch.engage(point, proxy, surroundings, index == 0) && touch.resolve(point, proxy);
            is_settled &= !has_turned || (turn, index) == (0, 0);
        }
        if is_settled {
            return;
        }
    }
    // The point is being crushed. Whatever else gives, it stays out of what cannot be moved. A fluid's stays out of all
    // but the smallest body, since the others may be vessels.
    let sizes =
        touches.iter().filter(|touch| touch.is_engaged && point.is_fluid).map(|touch| proxies[touch.proxy].size());
    let (is_free, smallest) = (point.inverse_mass > 0.0, sizes.fold(Real::INFINITY, min));
    for touch in touches.iter().filter(|touch| touch.gap < Real::INFINITY && is_free) {
        let (proxy, floor) = (&mut proxies[touch.proxy], min(touch.gap, -1.25 * touch.tolerance));
        if (!proxy.body.is_dynamic() || proxy.size() > smallest)
            && let Some((share, normal, _)) = touch.cast(point, proxy, surroundings, floor)
        {
            let (arm, before) = (proxy.arm(point.position), point.velocity);
            let carried = proxy.body.velocity_at(arm);
            let yielding = proxy.response(arm, (before - carried).try_normalize(0.0).unwrap_or(normal));
            // A light body gives way instead.
            let kept = share + (1.0 - share) * yielding / (yielding + point.inverse_mass);
            (point.velocity, point.nudge) = (carried + (before - carried) * kept, point.nudge * share);
            proxy.feel(arm, (before - point.velocity) / point.inverse_mass);
        }
    }
}
