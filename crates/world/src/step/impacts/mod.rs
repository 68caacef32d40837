//! Impacts, after the solver and in the order of their times: every bounce, and every meeting that it could not foresee.
//!
//! Each is solved with all that touches or holds its two bodies, and bends their paths for the rest of the step. Those
//! are then swept again, so a body may meet many things in one step and loses no time. Every solver gets this.

mod breaking;
mod cluster;
mod flights;
mod gather;
mod redirect;
mod report;
mod withhold;

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use jostle2d_base::BitSet;
use jostle2d_collision::internal::{Meeting, Risk, Sought};
use jostle2d_dynamics::Contact;
use jostle2d_math::{Real, Vector, max, min};

use self::cluster::{Cluster, Member};
use self::flights::Flights;
use self::report::Report;
use self::withhold::Landing;
pub(super) use self::withhold::expect_landing;
use self::withhold::{least_bounce, smothered, sought_of_withheld};
use crate::graph::Graph;
use crate::hooks::HookedGraph;

/// What a body's impacts in one step may cost. From half of it on, moving bodies are left to the next step. At the whole,
/// the body stays where it next meets a wall.
const MOST_EFFORT: u32 = 256;

/// A blow on a wall costs one. Any other impact may set off more, and costs this.
const GREAT_EFFORT: Real = 4.0;

/// Among so many other impacts in a pile, one between moving bodies costs twice as much.
const DOUBLING_CROWD: Real = 16.0;

/// As a share of its leeway: a body that closes on a wall by less in a step is left to the next step's solver.
const GENTLE: Real = 0.2;

/// As a share of its inner radius: the most of its leeway that a body has toward a wall, however crowded it is.
const WALL_LEEWAY: Real = 0.5;

/// Scratch memory. Nothing in it outlasts a step.
#[derive(Debug, Default)]
pub(crate) struct Impacts {
    /// The contacts of which the solver is shown less, as they really are.
    withheld: Vec<(u32, Contact)>,
    is_withheld: BitSet,
    landings: Vec<Landing>,
    /// How many impacts the step is known to have.
    count: u32,
    /// The bodies whose pairs are to be swept, and against what.
    pub(super) suspects: Vec<(u32, Risk)>,
    queue: BinaryHeap<Due>,
    flights: Flights,
    cluster: Cluster,
    report: Report,
}

/// A meeting that lies ahead, on the paths that had this sum of versions. The earliest is the greatest.
#[derive(Clone, Copy, Debug)]
struct Due {
    meeting: Meeting,
    pair: u32,
    version: u32,
}

impl Ord for Due {
    fn cmp(&self, other: &Self) -> Ordering {
        let rest = |due: &Self| (due.pair, due.version, due.meeting.is_crush);
        other.meeting.time.total_cmp(&self.meeting.time).then(rest(other).cmp(&rest(self)))
    }
}

impl PartialOrd for Due {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Due {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Due {}

fn substeps(graph: &Graph<'_>) -> Real {
    graph.solver.figures().substeps.max(1) as Real
}

/// That of a link with an awake body.
#[inline]
fn island_of(graph: &Graph<'_>, [a, b]: [u32; 2]) -> u32 {
    let is_moved = graph.bodies.sleep_states[b as usize].is_dynamic && graph.bodies.awake.contains(b);
    graph.islands.of(if is_moved || !graph.bodies.awake.contains(a) { b } else { a })
}

/// Of two bodies, the dynamic one that gives way more. It mostly has the fewer pairs.
#[inline]
fn lighter_of(graph: &Graph<'_>, bodies: [u32; 2]) -> u32 {
    let [a, b] = bodies.map(|body| &graph.bodies.states[body as usize]);
    bodies[usize::from(!a.is_dynamic() || (b.is_dynamic() && b.inverse_mass.max() >= a.inverse_mass.max()))]
}

/// How large a pile a link is in: none in a gas, a chain or a stack.
#[inline]
fn pile(graph: &Graph<'_>, bodies: [u32; 2]) -> u32 {
    let island = island_of(graph, bodies);
    graph.islands.loops(island).min(graph.islands.size(island))
}

/// Whether a contact does not give along its normal.
#[inline]
fn is_rigid(graph: &Graph<'_>, slot: u32) -> bool {
    let softness = usize::from(graph.contacts.all[slot].softness);
    softness == 0 || graph.materials.softness()[softness].normal.is_rigid()
}

#[inline]
fn is_at_risk(graph: &Graph<'_>, pair: u32, risk: Risk) -> bool {
    risk == Risk::All || (risk == Risk::Fixed && graph.space.has_fixed_side(pair))
}

/// Makes the pairs of the boxes that have grown, and asks about those from the `first` awake pair on.
fn find_late_pairs(hooked: &mut HookedGraph<'_>, first: usize) {
    hooked.graph().space.find_pairs();
    if first < hooked.graph().space.awake_pair_count() {
        hooked.veto_pairs(first);
    }
}

impl Impacts {
    /// After the solver, once the contacts have been given back and the suspects listed.
    pub(super) fn resolve(&mut self, hooked: &mut HookedGraph<'_>) {
        self.report.add_stops(&mut hooked.graph(), &mut self.cluster.solver);
        self.sweep_suspects(hooked);
        while let Some(due) = self.queue.pop() {
            self.meet(hooked, due);
        }
        self.withheld.drain(..).for_each(|(slot, _)| _ = self.is_withheld.remove(slot));
        self.flights.land(hooked.graph().bodies);
        self.report.send(&mut hooked.graph());
    }

    /// How many other impacts these bodies are among, as far as they lie in a pile.
    fn crowd(&self, graph: &Graph<'_>, bodies: [u32; 2]) -> Real {
        self.count.min(pile(graph, bodies)).saturating_sub(1) as Real
    }

    /// How fast a pair must close, in a step, for its touch to be solved in this one.
    fn blow(&self, graph: &Graph<'_>, pair: u32) -> Sought {
        let (bodies, mut least) = (graph.space.owners_of(pair), Real::INFINITY);
        if graph.space.has_fixed_side(pair) {
            least =
                GENTLE * min(graph.space.frame(lighter_of(graph, bodies)).leeway(), graph.space.tolerances().recycle);
        } else if let Some(slot) = graph.space.tag(pair).filter(|&slot| graph.contacts.bouncy.contains(slot)) {
            let own = graph.contacts.details[slot as usize].restitution;
            let restitution = smothered(graph, own, bodies, self.crowd(graph, bodies));
            let [a, b] = bodies.map(|body| &graph.bodies.states[body as usize]);
            if restitution > 0.0 {
                least = least_bounce(graph, a, b, Vector::zeros(), restitution) / restitution * graph.settings.dt;
            }
        }
        Sought::Blow(least)
    }

    /// Finds the first meetings of the withheld contacts, and of the bodies whose motion is a risk.
    fn sweep_suspects(&mut self, hooked: &mut HookedGraph<'_>) {
        let graph = &mut hooked.graph();
        let (dt, first) = (graph.settings.dt, graph.space.awake_pair_count());
        for &(body, risk) in &self.suspects {
            graph.space.cover(body, &self.flights.path(graph.bodies, body, dt), 0.0, risk);
        }
        find_late_pairs(hooked, first);
        let graph = &hooked.graph();
        self.suspects.extend(self.withheld.iter().map(|(_, contact)| (lighter_of(graph, contact.bodies), Risk::None)));
        self.suspects.sort_unstable_by_key(|&(body, risk)| (body, std::cmp::Reverse(risk)));
        self.suspects.dedup_by_key(|suspect| suspect.0);
        for index in 0..self.suspects.len() {
            let (body, risk) = self.suspects[index];
            let swerves =
                risk == Risk::All && graph.space.frame(body).swerves(graph.bodies.motions[body as usize].turn);
            for pair in graph.space.solid_pairs(body) {
                let sought = match graph.space.tag(pair) {
                    Some(slot) if self.is_withheld.contains(slot) => sought_of_withheld(graph, slot),
                    _ if !is_at_risk(graph, pair, risk) => continue,
                    None => self.blow(graph, pair),
                    // Two moving bodies that the solver has failed to hold apart give way to each other.
                    Some(_) if swerves || graph.space.has_fixed_side(pair) => Sought::Crush,
                    Some(_) => Sought::Breach,
                };
                self.sweep(graph, pair, 0.0, sought);
            }
        }
        self.suspects.clear();
    }

    fn version(&self, bodies: [u32; 2]) -> u32 {
        bodies.iter().filter_map(|&body| self.flights.get(body)).map(|flight| flight.version).sum()
    }

    fn sweep(&mut self, graph: &Graph<'_>, pair: u32, from: Real, sought: Sought) {
        let gives = |slot| !(is_rigid(graph, slot) || sought == Sought::Touch);
        let sought = if graph.space.tag(pair).is_some_and(gives) { Sought::Breach } else { sought };
        let paths = |body| self.flights.path(graph.bodies, body, graph.settings.dt);
        if let Some(meeting) = graph.space.meeting(pair, &paths, from, sought) {
            self.queue.push(Due { meeting, pair, version: self.version(graph.space.owners_of(pair)) });
        }
    }

    fn meet(&mut self, hooked: &mut HookedGraph<'_>, Due { meeting, pair, version }: Due) {
        let graph = &mut hooked.graph();
        let (bodies, time) = (graph.space.owners_of(pair), meeting.time);
        if version != self.version(bodies) {
            let since = bodies.iter().filter_map(|&body| self.flights.get(body)).map(|flight| flight.since);
            return self.sweep(graph, pair, since.fold(-1.0, max), self.blow(graph, pair));
        }
        if !self.afford(graph, pair, meeting) {
            return;
        }
        let (first, crowd) = (graph.space.awake_pair_count(), self.crowd(graph, bodies));
        self.count += 1;
        self.cluster.gather(hooked, &self.flights, &self.is_withheld, (pair, meeting), crowd);
        let graph = &mut hooked.graph();
        let bounces = self.cluster.strike(graph);
        let broken =
            if graph.breakage.watched.count() > 0 && self.cluster.is_sane() { self.cut_short(graph) } else { None };
        if self.cluster.is_sane() {
            self.note_blows(graph);
        }
        if let Some(shapes) = broken {
            self.deflect(graph, time, true);
            self.break_through(graph, shapes);
            // Unless it was this pair that gave way, the rest of its impact is still to come.
            self.queue.extend(graph.space.tag(pair).map(|_| Due { meeting, pair, version: self.version(bodies) }));
        } else {
            self.redirect(graph, pair, meeting, bounces);
        }

        for &Member { body, .. } in &self.cluster.members {
            let frame = graph.space.frame(body);
            let unswept = self.flights.get(body).map_or(0.0, |flight| flight.unswept);
            if unswept > GENTLE * min(frame.leeway(), WALL_LEEWAY * frame.inner_radius()) {
                // A bounce must be passed on exactly. A dull shove is as much of a risk as a solver's.
                let is_great =
                    if bounces { unswept > GENTLE * frame.leeway() } else { frame.is_great_surprise(unswept) };
                let risk = if is_great { Risk::All } else { Risk::Fixed };
                let flight = self.flights.entry(graph.bodies, body, graph.settings.dt);
                graph.space.cover(body, &flight.path, time, risk);
                flight.unswept *= Real::from(risk == Risk::Fixed);
                self.suspects.push((body, risk));
            }
        }
        find_late_pairs(hooked, first);
        let graph = &hooked.graph();
        let is_listed = |suspects: &[(u32, Risk)], pair: u32| {
            let owners = graph.space.owners_of(pair);
            suspects.iter().any(|&(body, risk)| owners.contains(&body) && is_at_risk(graph, pair, risk))
        };
        if !is_listed(&self.suspects, pair) {
            self.sweep(graph, pair, time, Sought::Crush);
        }
        while let Some((body, risk)) = self.suspects.pop() {
            for pair in graph.space.solid_pairs(body) {
                if is_at_risk(graph, pair, risk) && !is_listed(&self.suspects, pair) {
                    self.sweep(graph, pair, time, self.blow(graph, pair));
                }
            }
        }
    }

    /// Charges a pair's bodies for an impact, and says whether it is to be solved.
    fn afford(&mut self, graph: &Graph<'_>, pair: u32, Meeting { time, is_crush }: Meeting) -> bool {
        let (is_wall, bodies) = (graph.space.has_fixed_side(pair), graph.space.owners_of(pair));
        let crowding = if is_wall { 1.0 } else { 1.0 + self.crowd(graph, bodies) / DOUBLING_CROWD };
        let flight = self.flights.entry(graph.bodies, lighter_of(graph, bodies), graph.settings.dt);
        if flight.effort < if is_wall { MOST_EFFORT } else { MOST_EFFORT / 2 } {
            flight.effort +=
                if is_wall && !is_crush { 1 } else { min(GREAT_EFFORT * crowding, MOST_EFFORT as Real / 4.0) as u32 };
            return true;
        }
        if is_wall {
            flight.steer(time, Vector::zeros(), 0.0, Vector::zeros());
        }
        false
    }

    /// Keeps the impulses for events, reactions and queries.
    fn note_blows(&mut self, graph: &mut Graph<'_>) {
        let Cluster { joint_rows, points, members, solver, .. } = &self.cluster;
        for (index, row) in joint_rows.iter().enumerate() {
            let mut impulse = graph.constraints.blows.get(row.key).unwrap_or_default();
            impulse[row.axis] += solver.blow(index).impulse;
            graph.constraints.blows.insert(row.key, impulse);
        }
        for (index, point) in (joint_rows.len()..).zip(points) {
            let (blow, slot) = (solver.blow(index), point.slot);
            if blow.impulse > 0.0 {
                graph.contacts.blows.insert(slot, graph.contacts.blows.get(slot).unwrap_or(0.0) + blow.impulse);
                let (from, at) = (members[point.members[0]].body, [self.cluster.place_of(point), point.point.normal]);
                self.report.add(graph, (slot, from), at, blow.approach_speed, blow.impulse);
            }
        }
    }
}
