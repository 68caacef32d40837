//! Impacts, after the solver and in the order of their times: every bounce, and every meeting that it could not foresee.
//!
//! Each is solved with all that touches or holds its two bodies, and bends their paths for the rest of the step. Those
//! are then swept again, so a body may meet many things in one step and loses no time. Every solver gets this.

mod cluster;
mod flights;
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
use self::withhold::{least_bounce, smothered};
use super::motion::list_risks;
use crate::hooks::veto_pairs;
use crate::{Hooks, World};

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
    suspects: Vec<(u32, Risk)>,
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

/// Just before the solver.
pub(super) fn withhold_impacts(world: &mut World) {
    let mut impacts = std::mem::take(&mut world.impacts);
    impacts.withhold(world);
    world.contacts.blows.clear();
    world.constraints.blows.clear();
    world.impacts = impacts;
}

pub(super) fn resolve_impacts(world: &mut World, hooks: &mut dyn Hooks) {
    let mut impacts = std::mem::take(&mut world.impacts);
    impacts.give_back(world);
    list_risks(world, &mut impacts.suspects);
    impacts.report.add_stops(world, &mut impacts.cluster.solver);
    impacts.sweep_suspects(world, hooks);
    while let Some(due) = impacts.queue.pop() {
        impacts.meet(world, hooks, due);
    }
    impacts.withheld.drain(..).for_each(|(slot, _)| _ = impacts.is_withheld.remove(slot));
    impacts.flights.land(&mut world.bodies);
    impacts.report.send(world);
    world.impacts = impacts;
}

fn substeps(world: &World) -> Real {
    world.solver.figures().substeps.max(1) as Real
}

/// That of a link with an awake body.
#[inline]
fn island_of(world: &World, [a, b]: [u32; 2]) -> u32 {
    let is_moved = world.bodies.sleep_states[b as usize].is_dynamic && world.bodies.awake.contains(b);
    world.islands.of(if is_moved || !world.bodies.awake.contains(a) { b } else { a })
}

/// Of two bodies, the dynamic one that gives way more. It mostly has the fewer pairs.
#[inline]
fn lighter_of(world: &World, bodies: [u32; 2]) -> u32 {
    let [a, b] = bodies.map(|body| &world.bodies.states[body as usize]);
    bodies[usize::from(!a.is_dynamic() || (b.is_dynamic() && b.inverse_mass.max() >= a.inverse_mass.max()))]
}

/// How large a pile a link is in: none in a gas, a chain or a stack.
#[inline]
fn pile(world: &World, bodies: [u32; 2]) -> u32 {
    let island = island_of(world, bodies);
    world.islands.loops(island).min(world.islands.size(island))
}

/// Whether a contact does not give along its normal.
#[inline]
fn is_rigid(world: &World, slot: u32) -> bool {
    let softness = usize::from(world.contacts.all[slot].softness);
    softness == 0 || world.materials.softness()[softness].normal.is_rigid()
}

/// Makes the pairs of the boxes that have grown, and asks about those from the `first` awake pair on.
fn find_late_pairs(world: &mut World, first: usize, hooks: &mut dyn Hooks) {
    world.space.find_pairs();
    if first < world.space.awake_pair_count() {
        veto_pairs(world, first, hooks);
    }
}

impl Impacts {
    /// How many other impacts these bodies are among, as far as they lie in a pile.
    fn crowd(&self, world: &World, bodies: [u32; 2]) -> Real {
        self.count.min(pile(world, bodies)).saturating_sub(1) as Real
    }

    /// How fast a pair must close, in a step, for its touch to be solved in this one.
    fn blow(&self, world: &World, pair: u32) -> Sought {
        let (bodies, mut least) = (world.space.owners_of(pair), Real::INFINITY);
        if world.space.has_fixed_side(pair) {
            least =
                GENTLE * min(world.space.frame(lighter_of(world, bodies)).leeway(), world.space.tolerances().recycle);
        } else if let Some(slot) = world.space.tag(pair).filter(|&slot| world.contacts.bouncy.contains(slot)) {
            let own = world.contacts.details[slot as usize].restitution;
            let restitution = smothered(world, own, bodies, self.crowd(world, bodies));
            let [a, b] = bodies.map(|body| &world.bodies.states[body as usize]);
            if restitution > 0.0 {
                least = least_bounce(world, a, b, Vector::zeros(), restitution) / restitution * world.settings.dt;
            }
        }
        Sought::Blow(least)
    }

    /// Finds the first meetings of the withheld contacts, and of the bodies whose motion is a risk.
    fn sweep_suspects(&mut self, world: &mut World, hooks: &mut dyn Hooks) {
        let (dt, first) = (world.settings.dt, world.space.awake_pair_count());
        for &(body, risk) in &self.suspects {
            world.space.cover(body, &self.flights.path(&world.bodies, body, dt), 0.0, risk);
        }
        find_late_pairs(world, first, hooks);
        self.suspects.extend(self.withheld.iter().map(|(_, contact)| (lighter_of(world, contact.bodies), Risk::None)));
        self.suspects.sort_unstable_by_key(|&(body, risk)| (body, std::cmp::Reverse(risk)));
        self.suspects.dedup_by_key(|suspect| suspect.0);
        for index in 0..self.suspects.len() {
            let (body, risk) = self.suspects[index];
            let swerves =
                risk == Risk::All && world.space.frame(body).swerves(world.bodies.motions[body as usize].turn);
            for pair in world.space.solid_pairs(body) {
                let is_at_risk = risk == Risk::All || (risk == Risk::Fixed && world.space.has_fixed_side(pair));
                let sought = match world.space.tag(pair) {
                    Some(slot) if self.is_withheld.contains(slot) => Sought::Touch,
                    _ if !is_at_risk => continue,
                    None => self.blow(world, pair),
                    // Two moving bodies that the solver has failed to hold apart give way to each other.
                    Some(_) if swerves || world.space.has_fixed_side(pair) => Sought::Crush,
                    Some(_) => Sought::Breach,
                };
                self.sweep(world, pair, 0.0, sought);
            }
        }
        self.suspects.clear();
    }

    fn version(&self, bodies: [u32; 2]) -> u32 {
        bodies.iter().filter_map(|&body| self.flights.get(body)).map(|flight| flight.version).sum()
    }

    fn sweep(&mut self, world: &World, pair: u32, from: Real, sought: Sought) {
        let gives = |slot| !(is_rigid(world, slot) || sought == Sought::Touch);
        let sought = if world.space.tag(pair).is_some_and(gives) { Sought::Breach } else { sought };
        let paths = |body| self.flights.path(&world.bodies, body, world.settings.dt);
        if let Some(meeting) = world.space.meeting(pair, &paths, from, sought) {
            self.queue.push(Due { meeting, pair, version: self.version(world.space.owners_of(pair)) });
        }
    }

    fn meet(&mut self, world: &mut World, hooks: &mut dyn Hooks, Due { meeting, pair, version }: Due) {
        let (bodies, Meeting { time, is_crush }) = (world.space.owners_of(pair), meeting);
        if version != self.version(bodies) {
            let since = bodies.iter().filter_map(|&body| self.flights.get(body)).map(|flight| flight.since);
            return self.sweep(world, pair, since.fold(-1.0, max), self.blow(world, pair));
        }
        if !self.afford(world, pair, meeting) {
            return;
        }
        let (first, crowd) = (world.space.awake_pair_count(), self.crowd(world, bodies));
        self.count += 1;
        self.cluster.gather(world, hooks, &self.flights, (pair, time, is_crush), (&self.is_withheld, crowd));
        let bounces = self.cluster.strike(world);
        if self.cluster.is_sane() {
            self.note_blows(world);
        }
        self.redirect(world, pair, meeting, bounces);

        for &Member { body, .. } in &self.cluster.members {
            let frame = world.space.frame(body);
            let gentle = GENTLE * min(frame.leeway(), WALL_LEEWAY * frame.inner_radius());
            if self.flights.get(body).is_some_and(|flight| flight.unswept > gentle) {
                let flight = self.flights.entry(&world.bodies, body, world.settings.dt);
                world.space.cover(body, &flight.path, time, Risk::All);
                flight.unswept = 0.0;
                self.suspects.push((body, Risk::All));
            }
        }
        find_late_pairs(world, first, hooks);
        if !self.suspects.iter().any(|suspect| bodies.contains(&suspect.0)) {
            self.sweep(world, pair, time, Sought::Crush);
        }
        while let Some((body, _)) = self.suspects.pop() {
            for pair in world.space.solid_pairs(body) {
                let owners = world.space.owners_of(pair);
                if !self.suspects.iter().any(|suspect| owners.contains(&suspect.0)) {
                    self.sweep(world, pair, time, self.blow(world, pair));
                }
            }
        }
    }

    /// Charges a pair's bodies for an impact, and says whether it is to be solved.
    fn afford(&mut self, world: &World, pair: u32, Meeting { time, is_crush }: Meeting) -> bool {
        let (is_wall, bodies) = (world.space.has_fixed_side(pair), world.space.owners_of(pair));
        let crowding = if is_wall { 1.0 } else { 1.0 + self.crowd(world, bodies) / DOUBLING_CROWD };
        let flight = self.flights.entry(&world.bodies, lighter_of(world, bodies), world.settings.dt);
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
    fn note_blows(&mut self, world: &mut World) {
        let Cluster { joint_rows, points, members, solver, .. } = &self.cluster;
        for (index, row) in joint_rows.iter().enumerate() {
            let mut impulse = world.constraints.blows.get(row.key).unwrap_or_default();
            impulse[row.axis] += solver.blow(index).impulse;
            world.constraints.blows.insert(row.key, impulse);
        }
        for (index, point) in (joint_rows.len()..).zip(points) {
            let (blow, slot) = (solver.blow(index), point.slot);
            if blow.impulse > 0.0 {
                world.contacts.blows.insert(slot, world.contacts.blows.get(slot).unwrap_or(0.0) + blow.impulse);
                let (from, at) = (members[point.members[0]].body, [self.cluster.place_of(point), point.point.normal]);
                self.report.add(world, (slot, from), at, blow.approach_speed, blow.impulse);
            }
        }
    }
}
