//! Deals all bodies into groups anew, by cutting space in two again and again.

use std::cmp::Ordering;

use jostle2d_base::{NONE, make_room, state};
use jostle2d_dynamics::Problem;
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_parallel::lanes::Quad;

use super::place::Place;
use super::{Batches, GROUP_CAPACITY, Layout, SolverBody};

/// A fresh group is meant to have up to this many bodies, which leaves room for newcomers.
const LARGEST_GROUP: usize = GROUP_CAPACITY * 3 / 4;

/// It may have this many, since small islands are not cut.
const FULLEST_GROUP: usize = GROUP_CAPACITY * 7 / 8;

/// So that threads get equal shares, up to this many groups are a power of two in number, and more are even.
const FEW_GROUPS: usize = 8;

/// An island of up to this many bodies is never cut.
const LARGEST_WHOLE_ISLAND: u32 = LARGEST_GROUP as u32;

/// Regrouping costs about as much as this many steps' worth of having every constraint in the boundary.
const REGROUPING_COST: usize = 4;

/// Vacancies that cost as much as one constraint in the boundary.
const VACANCIES_PER_TIE: usize = 8;

/// This many groups that the boundary reaches stay in a large cache, some 16 MB, from one sub-step to the next.
const CACHED_GROUPS: usize = 32;

/// Each one more may be fetched from memory in every sub-step, which is counted as this many constraints in the boundary.
const TIES_PER_UNCACHED_GROUP: usize = 250;

/// What decides when to regroup, and the lists that it borrows.
#[derive(Debug, Default)]
pub(super) struct Upkeep {
    /// The [cost of the boundary](Layout::boundary_cost) after the last regrouping.
    fresh_boundary: usize,
    /// The work lost to a grown boundary and to vacancies since the last regrouping.
    waste: usize,
    islands: Vec<(u32, u32)>,
    joint_impulses: Vec<Vector>,
}

state!(Upkeep { fresh_boundary, waste, ..islands, joint_impulses });

impl Upkeep {
    /// Whether one that was read from a file can count on.
    pub(super) fn is_sound(&self) -> bool {
        let Self { waste, fresh_boundary: _, islands: _, joint_impulses: _ } = self;
        *waste < usize::MAX / 2
    }
}

/// A body to be dealt, packed so that it can lie in memory borrowed from the step: x, y, the body whose place that is,
/// and the body itself. The leader is the first body of its island, if that is to stay whole.
type Spot = Quad;

fn leader(spot: &Spot) -> u32 {
    spot[2].to_bits()
}

fn body(spot: &Spot) -> u32 {
    spot[3].to_bits()
}

impl Layout {
    /// Regroups once the waste adds up to what regrouping costs, so neither can be much more than the other.
    pub(super) fn is_worth_regrouping(&mut self, problem: &Problem<'_>) -> bool {
        let bodies = problem.bodies.active.len();
        let vacancies: usize = self.groups.iter().map(|group| group.vacancies.len()).sum();
        let idle = vacancies.saturating_sub(bodies / 4);
        self.upkeep.waste += self.boundary_cost().saturating_sub(self.upkeep.fresh_boundary) + idle / VACANCIES_PER_TIE;
        let size = bodies + problem.contacts.active.len() + problem.joints.active.len();
        self.upkeep.waste > REGROUPING_COST * size || problem.bodies.added.len() > LARGEST_GROUP.max(bodies / 2)
    }

    /// A few constraints can tie every group, as when islands have formed across the groups' borders.
    fn boundary_cost(&self) -> usize {
        let tied_groups = self.groups.iter().filter(|group| group.ties > 0).count();
        self.boundary_size() + TIES_PER_UNCACHED_GROUP * tied_groups.saturating_sub(CACHED_GROUPS)
    }

    pub(super) fn regroup(&mut self, problem: &Problem<'_>, h: Real, spare: &mut Vec<Quad>) {
        let mut upkeep = std::mem::take(&mut self.upkeep);
        spare.clear();
        make_room(spare, problem.contacts.active.len() + problem.bodies.active.len());
        spare.extend(problem.contacts.active.iter().map(|&slot| self.carried_impulses(slot, problem, h)));
        self.save_joint_impulses(&mut upkeep, problem, h);
        self.clear(problem);
        self.h = h;
        upkeep.list_spots(problem, spare);
        let (carried, spots) = spare.split_at_mut(problem.contacts.active.len());
        let groups = spots.len().div_ceil(LARGEST_GROUP);
        let groups = if groups <= FEW_GROUPS { groups.next_power_of_two() } else { groups.next_multiple_of(2) };
        self.deal(spots, groups, &mut 0);

        let mut impulses = &upkeep.joint_impulses[..];
        for (slot, joint) in problem.joints.iter() {
            self.add_joint(slot, problem, |index| impulses[index]);
            impulses = &impulses[joint.equations().len()..];
        }
        for (&slot, &impulses) in problem.contacts.active.iter().zip(&*carried) {
            self.add_contact(slot, problem, impulses);
        }
        problem.bodies.active.iter().for_each(|&body| self.solver_bodies[body as usize].constraints -= 1);
        self.upkeep = Upkeep { fresh_boundary: self.boundary_cost(), waste: 0, ..upkeep };
    }

    fn save_joint_impulses(&self, upkeep: &mut Upkeep, problem: &Problem<'_>, h: Real) {
        upkeep.joint_impulses.clear();
        for (slot, joint) in problem.joints.iter() {
            let first = upkeep.joint_impulses.len();
            let share = if self.has_joint(slot) { 0.0 } else { h };
            upkeep.joint_impulses.extend(joint.equations().iter().map(|equation| equation.start_force * share));
            for (index, impulse, _) in self.joint_impulses(slot).filter(|old| old.0 < joint.equations().len()) {
                upkeep.joint_impulses[first + index] = impulse * (h / self.h);
            }
        }
    }

    /// Touches only what is active, however much lies asleep.
    fn clear(&mut self, problem: &Problem<'_>) {
        let clear = |batches: &mut Batches| {
            batches.contacts.clear();
            batches.joints.clear();
            batches.count = 0;
        };
        let contacts = problem.contacts.active.iter();
        let contacts =
            contacts.map(|&slot| std::mem::replace(&mut self.contacts[slot as usize], Place::nowhere()).bodies);
        let joints = problem.joints.active.iter();
        let joints = joints.map(|&slot| std::mem::replace(&mut self.joints[slot as usize], Place::nowhere()).bodies);
        for body in contacts.chain(joints).flatten().filter(|&body| body != NONE) {
            self.solver_bodies[body as usize] = SolverBody::NOWHERE;
        }
        for strip in self.strips.iter_mut() {
            clear(&mut strip.boundary);
            strip.reach = 0;
        }
        for group in self.groups.iter_mut() {
            group
                .members
                .drain(..)
                .filter(|&body| body != NONE)
                .for_each(|body| self.solver_bodies[body as usize] = SolverBody::NOWHERE);
            group.vacancies.clear();
            group.ties = 0;
            clear(&mut group.batches);
        }
    }

    /// Makes about this many `groups`.
    fn deal(&mut self, spots: &mut [Spot], groups: usize, next_group: &mut usize) {
        let is_one_island = || spots.iter().all(|spot| leader(spot) == leader(&spots[0]));
        if (groups <= 1 && spots.len() <= FULLEST_GROUP) || is_one_island() {
            // In the order of their slots, the bodies are read and written going forwards through memory.
            spots.sort_unstable_by_key(body);
            for spot in &*spots {
                self.join_group(body(spot), *next_group);
                // Counts as tied for now, so that its first constraint does not lure it out of its group.
                self.solver_bodies[body(spot) as usize].constraints = 1;
            }
            *next_group += 1;
            return;
        }
        let spread = spots
            .iter()
            .fold(Aabb::EMPTY, |all, spot| all.union(&Aabb::new([spot[0], spot[1]], [spot[0], spot[1]])))
            .size();
        let axis = usize::from(spread.y > spread.x);
        let order = |a: &Spot, b: &Spot| a[axis].total_cmp(&b[axis]).then(leader(a).cmp(&leader(b)));
        let groups = groups.max(2);
        let middle = *spots.select_nth_unstable_by(spots.len() * (groups / 2) / groups, order).1;
        // The middle body's island goes to one side whole: the upper, unless that would leave the lower empty.
        let mut lower = partition(spots, |spot| order(spot, &middle) == Ordering::Less);
        if lower == 0 {
            lower = partition(spots, |spot| leader(spot) == leader(&middle));
        }
        let (low, high) = spots.split_at_mut(lower);
        self.deal(low, groups / 2, next_group);
        self.deal(high, groups - groups / 2, next_group);
    }
}

impl Upkeep {
    fn list_spots(&mut self, problem: &Problem<'_>, spots: &mut Vec<Spot>) {
        self.islands.clear();
        make_room(&mut self.islands, problem.island_bound());
        self.islands.resize(problem.island_bound(), (NONE, 0));
        for &body in problem.bodies.active {
            let (first, size) = &mut self.islands[problem.island(body) as usize];
            (*first, *size) = (body.min(*first), *size + 1);
        }
        spots.extend(problem.bodies.active.iter().map(|&body| {
            let (first, size) = self.islands[problem.island(body) as usize];
            let leader = if size <= LARGEST_WHOLE_ISLAND { first } else { body };
            let place = problem.bodies[leader].center.rounded();
            [place.x, place.y, Real::from_bits(leader), Real::from_bits(body)]
        }));
    }
}

/// Moves the spots that pass to the front, and counts them.
fn partition(spots: &mut [Spot], passes: impl Fn(&Spot) -> bool) -> usize {
    let mut count = 0;
    for index in 0..spots.len() {
        if passes(&spots[index]) {
            spots.swap(count, index);
            count += 1;
        }
    }
    count
}
