//! Keeps from the solver the points of contact that it would stop wrongly: those that are to bounce, and those on which
//! a body lands all at once. A solver takes these one after the other, and would leave the body spinning.

use jostle2d_collision::internal::Sought;
use jostle2d_dynamics::lanes::ContactLanes;
use jostle2d_dynamics::{ContactPoint, RigidBody};
use jostle2d_math::{Real, Vector, length, max, min};
use jostle2d_parallel::lanes::{LANES, Simd, gather};

use super::{Impacts, is_rigid, island_of, lighter_of, pile};
use crate::contacts::Contacts;
use crate::graph::{Graph, dynamic_ends};
use crate::step::scan::ContactScan;

/// A bounce must outlast this many steps of the pull toward the surface. A fixed least speed would kill the slow
/// bounces of a billiard table, where nothing pulls; with none at all, a heap would shiver for ever.
const SHORTEST_BOUNCE: Real = 1.5;

/// A point is withheld if it would close within this many steps. A solver looks a little past the end of the first.
const HORIZON: Real = 2.0;

/// In m/s. What a solver makes of a slower landing is too little to see.
const LANDING_SPEED: Real = 0.3;

/// In steps. A solver with four sub-steps tells landings apart that are farther apart in time than this. On an island of
/// many bodies, little but an exact symmetry would show, so the time shrinks toward the second figure.
const AT_ONCE: [Real; 2] = [0.25, 0.005];

/// As a share of their sum: two velocities that differ by less are those of one fall.
const ALIKE: Real = 0.15;

/// In m/s²: the pull on a link that bears a hundred times its weight.
const TAUT: Real = 1000.0;

/// In bodies and in closed loops: a larger pile does not land at once, but settles.
const LARGEST_LANDING: u32 = 48;

/// In steps of the pull. What closes faster than that is no pile rattling under its weight, but a gas.
const RATTLING: Real = 20.0;

/// In bodies and in closed loops: more than a rack of billiard balls.
const SMALLEST_PILE: u32 = 20;

/// For so many impacts in a pile, or so many bodies, one more of a body's neighbours smothers its bounces.
const IMPACTS_PER_NEIGHBOR: Real = 8.0;
const BODIES_PER_NEIGHBOR: Real = 32.0;

/// A point of a new contact that closes in this step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    /// A body, or the small island that it is jointed into.
    lander: (bool, u32),
    time: Real,
    slot: u32,
}

/// The contacts that may close fast enough to bounce.
struct Bounces;

impl ContactScan for Bounces {
    const SKIPS_RESTING: bool = true;

    #[inline(always)]
    fn suspects<S: Simd>(sets: &Graph<'_>, simd: S, slots: &[u32; LANES], lanes: &ContactLanes<S>) -> u32 {
        let Graph { settings, bodies, contacts, .. } = sets;
        let speed = lanes.approach_speed(0).max(lanes.approach_speed(1));
        let [restitution, ..] = gather(simd, slots, |slot| {
            [contacts.details.get(slot as usize).map_or(0.0, |details| details.restitution); 4]
        });
        let mut pull = speed.constant(0.0);
        for side in &lanes.slots {
            let [x, y, ..] = gather(simd, side, |body| {
                let body = &bodies.states[body as usize];
                [body.acceleration.x, body.acceleration.y, body.angular_acceleration, body.linear_damping]
            });
            pull = pull.max(x * x + y * y);
        }
        // No more than `least_bounce`, whichever way the surface faces.
        let least = pull.sqrt() * (speed.constant(1.0) - restitution) * (SHORTEST_BOUNCE * settings.dt);
        (restitution * speed).gt(least.max(speed.constant(0.5 * settings.sleep_speed))).bits()
    }

    #[inline(always)]
    fn is_confirmed<S: Simd>(_: &Graph<'_>, _: u32, _: &ContactLanes<S>, _: usize) -> bool {
        true
    }
}

impl Impacts {
    /// Just before the solver.
    pub(crate) fn withhold(&mut self, graph: &mut Graph<'_>) {
        graph.with_list(|graph, bouncing| {
            graph.scan_contacts::<Bounces>(|contacts| &contacts.bouncy, bouncing);
            self.count = bouncing.len() as u32;
            for &slot in &*bouncing {
                let (bodies, restitution) =
                    (graph.contacts.all[slot].bodies, graph.contacts.details[slot as usize].restitution);
                let restitution = smothered(graph, restitution, bodies, self.crowd(graph, bodies));
                if restitution > 0.0 {
                    let is_piled = pile(graph, bodies) >= SMALLEST_PILE && neighbors(graph, bodies) >= 1.0;
                    let has_carried = is_piled && graph.contacts.impulse(slot, graph.solver) > 0.0;
                    self.withhold_points(graph, slot, |graph, [a, b], point, speed| {
                        // A pile rests on its contacts, and bounces alone would not hold it up.
                        let (dt, pull) = (graph.settings.dt, max(length(a.acceleration), length(b.acceleration)));
                        let is_pressed = has_carried || point.gap < -speed * dt - graph.space.tolerances().graze;
                        !(is_pressed && speed < RATTLING * pull * dt)
                            && restitution * speed > least_bounce(graph, a, b, point.normal, restitution)
                    });
                }
            }
        });
        if graph.breakage.watched.count() > 0 {
            self.withhold_breakable(graph);
        }
        self.list_landings(graph);
        let (landings, slowest) = (std::mem::take(&mut self.landings), LANDING_SPEED * graph.settings.units_per_meter);
        for of_body in landings.chunk_by(|first, second| first.lander == second.lander) {
            let is_with_bounce = of_body[0].time < 0.0;
            let size = graph.islands.size(island_of(graph, graph.contacts.all[of_body[0].slot].bodies));
            let at_once = max(AT_ONCE[0] / size as Real, AT_ONCE[1]);
            if is_with_bounce || of_body.windows(2).any(|two| two[1].time - two[0].time < at_once) {
                for landing in of_body {
                    self.withhold_points(graph, landing.slot, |_, _, _, speed| speed > slowest);
                }
            }
        }
        self.landings = landings;
        graph.contacts.blows.clear();
        graph.constraints.blows.clear();
    }

    /// In the order of their bodies, and then of their times. One that is withheld already comes first.
    fn list_landings(&mut self, graph: &mut Graph<'_>) {
        self.landings.clear();
        let (dt, slowest) = (graph.settings.dt, LANDING_SPEED * graph.settings.units_per_meter);
        graph.with_list(|graph, slots| {
            graph.contacts.incoming.list_into(slots);
            for &slot in &*slots {
                let contact = &graph.contacts.all[slot];
                let [a, b] = contact.bodies.map(|body| &graph.bodies.states[body as usize]);
                let time_of = |point: ContactPoint| {
                    let speed = -point.normal_row().rate(a, b);
                    if speed > slowest { max(point.gap, 0.0) / (speed * dt) } else { Real::INFINITY }
                };
                let lander = |body: u32| {
                    let island = graph.islands.of(body);
                    let is_alone = graph.bodies.joints[body].is_empty() || !may_land(graph, island);
                    if is_alone { (false, body) } else { (true, island) }
                };
                let mut soonest = Real::INFINITY;
                for time in contact.evaluate(a, b).map(time_of) {
                    soonest = min(soonest, time);
                    if time < 1.0 + AT_ONCE[0]
                        && is_rigid(graph, slot)
                        && contact.bodies.iter().all(|&body| moves_as_one(graph, body))
                    {
                        let time = if self.is_withheld.contains(slot) { -1.0 } else { time };
                        let sides = contact.bodies.into_iter().zip([a, b]).filter(|(_, state)| state.is_dynamic());
                        self.landings.extend(sides.map(|(body, _)| Landing { lander: lander(body), time, slot }));
                    }
                }
                graph.contacts.incoming.set(slot, soonest > 0.0 && soonest.is_finite());
            }
        });
        self.landings
            .sort_unstable_by(|a, b| a.lander.cmp(&b.lander).then(a.time.total_cmp(&b.time)).then(a.slot.cmp(&b.slot)));
    }

    /// Withholds the points that pass a test, which is given the speed at which they close.
    pub(super) fn withhold_points(
        &mut self,
        graph: &mut Graph<'_>,
        slot: u32,
        passes: impl Fn(&Graph<'_>, [&RigidBody; 2], &ContactPoint, Real) -> bool,
    ) {
        let (contact, dt) = (graph.contacts.all[slot], graph.settings.dt);
        let [a, b] = contact.bodies.map(|body| &graph.bodies.states[body as usize]);
        let (mut kept, mut is_any_near) = (None, false);
        for (index, point) in contact.evaluate(a, b).enumerate() {
            let (speed, pull) = (-point.normal_row().rate(a, b), (a.acceleration - b.acceleration).dot(&point.normal));
            if passes(graph, [a, b], &point, speed) {
                is_any_near |= point.gap < HORIZON * (speed + max(pull, 0.0) * dt) * dt;
            } else {
                kept = Some(contact.points[index]);
            }
        }
        if is_any_near && self.is_withheld.insert(slot) {
            self.withheld.push((slot, contact));
            match kept {
                Some(point) => {
                    let shown = &mut graph.contacts.all[slot];
                    (shown.points, shown.count) = ([point; 2], 1);
                    graph.contacts.active_list.touch(slot);
                }
                None => {
                    graph.contacts.kept_forces.take(slot);
                    graph.contacts.active_list.set_active(slot, false);
                }
            }
        }
    }

    pub(crate) fn is_withheld(&self, contact: u32) -> bool {
        self.is_withheld.contains(contact)
    }

    /// After the solver: makes the contacts whole again.
    pub(crate) fn give_back(&self, contacts: &mut Contacts) {
        for &(slot, contact) in &self.withheld {
            contacts.all[slot] = contact;
            contacts.active_list.set_active(slot, true);
            contacts.active_list.touch(slot);
        }
    }
}

#[inline]
pub(super) fn may_land(graph: &Graph<'_>, island: u32) -> bool {
    graph.islands.size(island).min(graph.islands.loops(island)) <= LARGEST_LANDING
}

/// Whether what is joined to a body goes the same way. A link of a track is laid down, and does not land.
fn moves_as_one(graph: &Graph<'_>, body: u32) -> bool {
    let goes_along = |&slot: &u32| {
        let [a, b] =
            graph.constraints.joints[slot as usize].bodies().map(|end| graph.bodies.states[end as usize].velocity);
        length(a - b) <= ALIKE * length(a + b)
    };
    !graph.bodies.states[body as usize].is_dynamic()
        || (graph.bodies.joints[body].iter().all(goes_along) && !is_taut(graph, body))
}

/// Whether a body is in a taut chain, or hangs on one. An impact knows nothing of tension, and would knock it out of that.
pub(super) fn is_taut(graph: &Graph<'_>, body: u32) -> bool {
    let Graph { bodies, constraints, settings, .. } = graph;
    let pulls = |&slot: &u32| {
        let joint = &constraints.joints[slot as usize];
        let force = |index| length(constraints.equation_force(slot, index, graph.solver, settings.dt));
        let inverse_mass = bodies.states[lighter_of(graph, joint.bodies()) as usize].inverse_mass.max();
        (0..joint.equations().len()).any(|index| force(index) * inverse_mass > TAUT * settings.units_per_meter)
    };
    bodies.states[body as usize].is_dynamic() && bodies.joints[body].iter().any(pulls)
}

/// Notes a new contact as one on which a body may be about to land. Its bodies' islands have not been joined yet.
#[inline]
pub(crate) fn expect_landing(graph: &mut Graph<'_>, slot: u32) {
    let is_lander = |&body: &u32| {
        graph.bodies.sleep_states[body as usize].is_dynamic
            && graph.bodies.awake.contains(body)
            && may_land(graph, graph.islands.of(body))
    };
    if graph.contacts.all[slot].bodies.iter().any(is_lander) {
        graph.contacts.incoming.insert(slot);
    }
}

/// A meeting that is dated back makes its bodies leap ahead. That is worth it for a bounce, or a landing on what is still.
pub(super) fn sought_of_withheld(graph: &Graph<'_>, slot: u32) -> Sought {
    let slowest = LANDING_SPEED * graph.settings.units_per_meter;
    let is_still = |&body: &u32| length(graph.bodies.states[body as usize].velocity) < slowest;
    let is_dated = graph.contacts.bouncy.contains(slot) || graph.contacts.all[slot].bodies.iter().any(is_still);
    if is_dated { Sought::Touch } else { Sought::Blow(0.0) }
}

/// The least speed with which two bodies leave a surface that faces along `normal`.
#[inline]
pub(super) fn least_bounce(graph: &Graph<'_>, a: &RigidBody, b: &RigidBody, normal: Vector, restitution: Real) -> Real {
    // The duller a bounce, the less it would be missed, whichever way the surface faces.
    let pull =
        |body: &RigidBody| max(body.acceleration.dot(&normal).abs(), length(body.acceleration) * (1.0 - restitution));
    max(SHORTEST_BOUNCE * max(pull(a), pull(b)) * graph.settings.dt, 0.5 * graph.settings.sleep_speed)
}

/// What would be left of a bounce in a pile, if each blow among the neighbours took as much of it as the bounce itself.
pub(super) fn smothered(graph: &Graph<'_>, restitution: Real, bodies: [u32; 2], crowd: Real) -> Real {
    let (others, pile) = (neighbors(graph, bodies), pile(graph, bodies) as Real / BODIES_PER_NEIGHBOR);
    // A body between two others may be one of a row that falls on the ground.
    let [a, b] = dynamic_ends(graph.bodies, bodies);
    let others = if a == b && others <= 2.0 { 0.0 } else { others };
    // On a pile at rest, a ball may well land on two things.
    let neighbors = max(max(min(others, crowd / IMPACTS_PER_NEIGHBOR), min(others - 1.0, pile - 1.0)), 0.0);
    restitution - max(1.0 - restitution, 0.0) * neighbors * neighbors
}

/// How many other contacts with dynamic bodies the freer body of a contact has. A ball that falls on a pile has none.
fn neighbors(graph: &Graph<'_>, bodies: [u32; 2]) -> Real {
    let dynamic = bodies.into_iter().filter(|&body| graph.bodies.sleep_states[body as usize].is_dynamic);
    let own = dynamic.clone().count() as Real - 1.0;
    dynamic.map(|body| Real::from(graph.space.frame(body).contact_count())).fold(Real::MAX, min) - own
}
