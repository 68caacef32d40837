//! Turns contacts and equations into demands, and the impulses found back into forces.

use jostle2d_dynamics::{ContactForces, Goal, Measure, Problem, Row, Softness};
use jostle2d_math::internal::max;
use jostle2d_math::{Real, Vector};

use crate::Spook;
use crate::demand::{Bounds, Demand, Law, Source};

/// In steps: p2's default, which a rigid row takes with an infinite stiffness.
const RELAXATION: Real = 4.0;

/// In m/s. Overlapping bodies part no faster than this.
const PUSH_SPEED: Real = 3.0;

/// A row between two bodies, as the step begins.
struct Situation {
    rate: Real,
    inverse_mass: Real,
    h: Real,
}

impl Situation {
    /// SPOOK. For stiffness k, relaxation d and step h:
    ///
    /// ```text
    /// a = 4 / (h (1 + 4d))     b = 4d / (1 + 4d)     ε = 4 / (h² k (1 + 4d))
    /// (G M⁻¹ Gᵀ + ε) λ = −a · error − b · Gv − h G M⁻¹ f
    /// ```
    ///
    /// The new rate is Gv + h G M⁻¹ f + G M⁻¹ Gᵀ λ, so that is: new rate + ε λ = −a · error + (1 − b) Gv.
    /// A damping c is k d h. Multiplying through by h k + 4c lets either of the two be zero.
    fn hold(&self, error: Real, softness: Softness) -> Law {
        let h = self.h;
        let Some((k, c)) = self.resolve(softness) else {
            return Law { weight: 1.0, give: 0.0, target: (self.rate - 4.0 * error / h) / (1.0 + 4.0 * RELAXATION) };
        };
        Law { weight: h * k + 4.0 * c, give: 4.0 / h, target: k * (h * self.rate - 4.0 * error) }
    }

    /// Keeps a gap from going below zero. Short of that it may close within the step, but no more.
    fn keep_apart(&self, gap: Real, softness: Softness) -> Law {
        match self.resolve(softness) {
            _ if gap <= 0.0 => self.hold(gap, softness),
            None => Law { weight: 1.0, give: 0.0, target: -gap / self.h },
            Some((k, _)) => Law { weight: self.h * k, give: 1.0 / self.h, target: -k * gap },
        }
    }

    fn drive(&self, speed: Real, softness: Softness) -> Law {
        let (weight, give) = self.resolve(softness).map_or((1.0, 0.0), |(_, damping)| (self.h * damping, 1.0));
        Law { weight, give, target: weight * speed }
    }

    fn resolve(&self, softness: Softness) -> Option<(Real, Real)> {
        softness.resolve(if self.inverse_mass > 0.0 { 1.0 / self.inverse_mass } else { 0.0 }, self.h)
    }
}

impl Spook {
    pub(crate) fn add_demands(&mut self, source: Source, problem: &Problem<'_>) {
        let (h, ends) = match source {
            Source::Contact(slot) => (problem.dt, problem.contacts[slot].bodies),
            Source::Joint(slot) => (problem.dt, problem.joints[slot].bodies()),
        };
        let [a, b] = ends.map(|end| &problem.bodies[end]);
        let situation = |row: &Row| Situation { rate: row.rate(a, b), inverse_mass: row.inverse_mass(a, b), h };
        let demand = |part, row: Row, law, bounds, force: Real| {
            let (inverse_mass, impulse) = (row.inverse_mass(a, b), force * h);
            Demand { source, part, bodies: ends, row, inverse_mass, law, bounds, impulse, wish: impulse }
        };
        match source {
            Source::Contact(slot) => {
                let (contact, last) =
                    (&problem.contacts[slot], std::mem::take(&mut self.contact_forces[slot as usize]));
                let softness = problem.contact_softness[contact.softness as usize];
                let loads = if contact.count == 2 { last.normal } else { [last.normal[0] + last.normal[1], 0.0] };
                for (index, point) in contact.evaluate(a, b).enumerate() {
                    let (row, deepest) = (point.normal_row(), -PUSH_SPEED * problem.units_per_meter * RELAXATION * h);
                    let gap = if softness.normal.is_rigid() { max(point.gap, deepest) } else { point.gap };
                    let law = situation(&row).keep_apart(gap, softness.normal);
                    self.demands.push(demand((0, index), row, law, Bounds::Between(0.0, Real::INFINITY), loads[index]));
                }
                if let Some(point) = contact.evaluate(a, b).min_by(|x, y| x.gap.total_cmp(&y.gap)) {
                    let (row, bounds) =
                        (point.friction_row(), Bounds::Friction(contact.friction, contact.count.into()));
                    self.demands.push(demand(
                        (0, 2),
                        row,
                        situation(&row).drive(0.0, softness.friction),
                        bounds,
                        last.friction,
                    ));
                }
            }
            Source::Joint(slot) => {
                let (equations, forces) = (problem.joints[slot].equations(), &mut self.joint_forces[slot as usize]);
                forces.resize(equations.len(), Vector::zeros());
                for (index, equation) in equations.iter().enumerate() {
                    let (last, softness) = (std::mem::take(&mut forces[index]), equation.softness);
                    let ([least, most], first) = (equation.force_bounds.map(|force| force * h), self.demands.len());
                    for (axis, row) in equation.measure.rows(a, b).enumerate().filter(|_| equation.enabled) {
                        let (now, part) = (situation(&row), (index, axis));
                        let law = match equation.goal {
                            Goal::Hold(target) => now.hold(row.value - target, softness),
                            Goal::Speed(speed) => now.drive(speed, softness),
                            Goal::Spring(rest) => {
                                let (pull, drag) =
                                    softness.spring_gains(now.inverse_mass, a.springs.max(b.springs), h, h);
                                Law { weight: drag, give: 1.0, target: -pull * (row.value - rest) }
                            }
                            Goal::Range(lower, upper) => {
                                // The upper limit is the lower one in a mirror.
                                for (sign, limit, most) in [(1.0, lower, most), (-1.0, upper, -least)] {
                                    let mirrored = Situation { rate: sign * now.rate, ..now };
                                    let law = mirrored.keep_apart(sign * (row.value - limit), softness);
                                    let bounds = if sign > 0.0 {
                                        Bounds::Between(0.0, most)
                                    } else {
                                        Bounds::Between(-most, 0.0)
                                    };
                                    let (law, force) =
                                        (Law { target: sign * law.target, ..law }, sign * max(sign * last.x, 0.0));
                                    self.demands
                                        .extend(limit.is_finite().then(|| demand(part, row, law, bounds, force)));
                                }
                                continue;
                            }
                            _ => continue,
                        };
                        let is_pair = matches!(equation.measure, Measure::Points { .. });
                        let bounds = if is_pair {
                            Bounds::WithPartner(most, first + 1 - axis)
                        } else {
                            Bounds::Between(least, most)
                        };
                        self.demands.push(demand(part, row, law, bounds, last[axis]));
                    }
                }
            }
        }
    }

    pub(crate) fn keep_forces(&mut self, h: Real) {
        for &Demand { source, part: (equation, axis), impulse, .. } in &self.demands {
            match source {
                Source::Joint(slot) => self.joint_forces[slot as usize][equation][axis] += impulse / h,
                Source::Contact(slot) if axis == 2 => self.contact_forces[slot as usize].friction = impulse / h,
                Source::Contact(slot) => {
                    let forces: &mut ContactForces = &mut self.contact_forces[slot as usize];
                    forces.normal[axis] = impulse / h;
                    forces.impulse += impulse;
                }
            }
        }
    }
}
