//! Checks a layout: it is counted up anew from its lanes, and must come out the same.

use jostle2d_base::{BitSet, NONE, Result, positive, require};
use jostle2d_dynamics::{Joint, Problem};

use super::place::{BOUNDARY, Place, Sort};
use super::strips::strip_of;
use super::{Batches, GROUP_CAPACITY, Group, Layout, SolverBody, Strip};
use crate::joints::signature;
use crate::packing::{Lane, OVERFLOW};

/// What the lanes add up to.
struct Census<'a> {
    layout: &'a Layout,
    solver_bodies: Vec<SolverBody>,
    /// By group.
    ties: Vec<usize>,
}

impl Layout {
    pub(crate) fn check(&self, next: &Problem<'_>) -> Result<()> {
        let Self { groups, strips, solver_bodies, contacts, joints, h, dt, upkeep } = self;
        let is_sound = positive("sub-step", *h).and(positive("step", *dt)).is_ok() && upkeep.is_sound();
        require(is_sound, "a solver's numbers", "must be those of a step")?;
        let strip_count = groups.len().checked_sub(1).map_or(0, |last| strip_of(last) + 1);
        let are_in_reach = strips.iter().all(|Strip { reach, boundary: _ }| *reach < strip_count);
        require(strips.len() == strip_count && are_in_reach, "the strips", "must be those of the groups")?;
        self.check_members(next)?;

        let uncounted =
            solver_bodies.iter().map(|body| SolverBody { global_id: body.global_id, ..SolverBody::NOWHERE }).collect();
        let mut census = Census { layout: self, solver_bodies: uncounted, ties: vec![0; groups.len()] };
        let (same_contacts, same_joints) = (next.contacts.unchanged(), next.joints.unchanged());
        let (mut placed_contacts, mut placed_joints) = (BitSet::default(), BitSet::default());
        let homes = (0..).zip(groups.iter().map(|group| &group.batches));
        for (home, batches) in homes.chain((BOUNDARY..).zip(strips.iter().map(|strip| &strip.boundary))) {
            let Batches { contacts: of_contacts, joints: of_joints, count, overloads: _, strained: _, squash: _ } =
                batches;
            let (mut lanes, mut are_right) = (0, true);
            let mut are_blank = of_contacts.list_lanes(|lane| {
                lanes += 1;
                are_right &= contacts.get(lane.slot as usize).is_some_and(|place| {
                    (place.sort.kind as usize == lane.batch && census.count(place, home, &lane))
                        && (!same_contacts.contains(lane.slot) || place.bodies == next.contacts[lane.slot].bodies)
                        && placed_contacts.insert(lane.slot)
                });
            });
            are_blank &= of_joints.list_lanes(|lane, bodies, kinds| {
                lanes += 1;
                let is_same = |joint: &Joint| joint.bodies() == bodies && signature(joint) == *kinds;
                are_right &= joints.get(lane.slot as usize).is_some_and(|place| {
                    (usize::from(place.sort.batch) == lane.batch && census.count(place, home, &lane))
                        && place.bodies == bodies
                        && (!same_joints.contains(lane.slot) || is_same(&next.joints[lane.slot]))
                        && placed_joints.insert(lane.slot)
                });
            });
            require(are_blank && are_right && lanes == *count, "a lane", "must be that of its constraint")?;
        }
        require(census.agrees(), "a solver body", "must count its constraints")?;

        let needs_lane = |&slot: &u32| !signature(&next.joints[slot]).is_empty();
        let are_placed = placed_contacts == next.contacts.last_solved()
            && placed_joints.is_within(&next.joints.last_solved())
            && same_joints.iter().filter(needs_lane).all(|slot| placed_joints.contains(slot))
            && are_nowhere_but(contacts, &placed_contacts)
            && are_nowhere_but(joints, &placed_joints);
        require(are_placed, "the lanes", "must hold the constraints of the last step")
    }

    fn check_members(&self, next: &Problem<'_>) -> Result<()> {
        let (solved, mut members_in_all) = (next.bodies.last_solved(), 0);
        for (index, Group { members, vacancies, batches: _, ties: _, is_shared: _ }) in self.groups.iter().enumerate() {
            let mut vacant: Vec<usize> = vacancies.iter().map(|&id| id.into()).collect();
            vacant.sort_unstable();
            let is_sound = members.len() <= GROUP_CAPACITY
                && members.first().is_none_or(|&first| first == NONE && members.len() > vacant.len() + 1)
                && (1..members.len()).filter(|&id| members[id] == NONE).eq(vacant);
            require(is_sound, "a group", "must list its vacant ids")?;
            for (id, &body) in members.iter().enumerate().filter(|(_, body)| **body != NONE) {
                let global_id = self.solver_bodies.get(body as usize).map(|body| body.global_id as usize);
                let is_own = solved.contains(body) && global_id == Some(index * GROUP_CAPACITY + id);
                require(is_own, "a group's member", "must have its id")?;
                members_in_all += 1;
            }
        }
        let numbered = self.solver_bodies.iter().filter(|body| body.global_id != NONE).count();
        let are_all_in =
            [members_in_all, numbered] == [solved.count(); 2] && self.solver_bodies.len() <= next.bodies.all.len();
        require(are_all_in, "the solver bodies", "must be those of the last step")
    }
}

impl Census<'_> {
    /// Counts a constraint, and says whether its place is this lane and suits its bodies' ids.
    fn count<S: Sort>(&mut self, place: &Place<S>, lane_home: u32, lane: &Lane) -> bool {
        let Place { home, position, bodies, holders, color, sort: _ } = *place;
        let [Some(a), Some(b)] = bodies.map(|body| self.solver_bodies.get(body as usize).copied()) else {
            return false;
        };
        let due_home = match [a.group(), b.group()] {
            [Some(a), Some(b)] if a != b => {
                [a, b].into_iter().for_each(|group| self.ties[group] += 1);
                let strip = strip_of(a.min(b));
                (self.layout.strips[strip].reach >= strip_of(a.max(b))).then_some(BOUNDARY + strip as u32)
            }
            [a, b] => a.or(b).map(|group| group as u32),
        };
        (home, color, position) == (lane_home, lane.color, lane.position)
            && due_home == Some(home)
            && lane.ids == [a, b].map(|body| place.kernel_id(body.global_id))
            && holders < 1 << 2
            && (0..2).all(|side| {
                let (body, held) = (&mut self.solver_bodies[bodies[side] as usize], place.color_held(side));
                let is_free = color == OVERFLOW || body.colors[place.palette()] & held == 0;
                body.constraints += 1;
                body.colors[place.palette()] |= held;
                is_free
            })
    }

    fn agrees(&self) -> bool {
        // Many constraints hold the last colour at once, and the first of them to go clears its bit.
        let counts = |&SolverBody { constraints, colors, global_id: _ }: &SolverBody| {
            (constraints, colors.map(|c| c | 1 << OVERFLOW))
        };
        self.solver_bodies.iter().map(counts).eq(self.layout.solver_bodies.iter().map(counts))
            && self.layout.groups.iter().map(|group| group.ties).eq(self.ties.iter().copied())
    }
}

fn are_nowhere_but<S: Sort>(places: &[Place<S>], placed: &BitSet) -> bool {
    (0..).zip(places).all(|(slot, place)| placed.contains(slot) || (place.home, place.bodies) == (NONE, [NONE; 2]))
}
