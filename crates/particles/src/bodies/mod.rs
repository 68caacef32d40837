//! Points among rigid bodies.
//!
//! Each body that a point may touch, or is fixed to, takes part in the sub-steps as a *proxy* with its true mass. The
//! body's own contacts and joints come along as *ties*, so that a crate on the ground gives no way. Afterwards the body
//! is handed the sum of the points' impulses, and its own solver does the rest.

mod grips;
mod nearby;
mod proxies;
mod surroundings;
mod ties;
mod touch;
mod welds;

use jostle2d_base::{Key, NONE, persist};
use jostle2d_math::{Aabb, Real};
use jostle2d_parallel::lanes::Quad;

use self::grips::Grip;
pub(crate) use self::nearby::Outlook;
use self::nearby::Run;
use self::proxies::Proxies;
pub use self::surroundings::{Law, Obstacle, Reaction, Surroundings, Tie};
use self::touch::{SolverPoint, Touch};
use self::welds::Weld;
use crate::Particles;
use crate::step::{Conditions, SolverPoints, solver_id};

/// In metres. Points and shapes may overlap by this much, and a point is never thinner than twice this.
const TOLERANCE: Real = 0.0005;

/// How often in a sub-step the ties and the points that press on tied bodies are solved in turn. A light body between
/// heavy grains and the ground passes the load on only by this.
const ROUNDS: usize = 4;

/// The force between a point and a piece of a shape at the end of a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    slot: u32,
    piece: u32,
    /// Along the normal, and along the surface.
    force: [Real; 2],
}

persist!(Memory { slot, piece, force });

/// The touches of one point.
#[derive(Clone, Copy, Debug)]
struct Group {
    id: u32,
    start: u32,
    end: u32,
}

impl Group {
    fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The numbers that a step's contacts go by.
#[derive(Clone, Copy, Debug, Default)]
struct Tuning {
    dt: Real,
    h: Real,
    units_per_meter: Real,
    tolerance: Real,
    bounce_speed: Real,
}

#[derive(Debug, Default)]
pub(crate) struct Coupling {
    tuning: Tuning,
    proxies: Proxies,
    welds: Vec<Weld>,
    touches: Vec<Touch>,
    groups: Vec<Group>,
    runs: Vec<Run>,
    /// By id, in the runs that are near pieces: the box that the point's touches were found for, and its group.
    fat_boxes: Vec<Aabb>,
    group_of: Vec<u32>,
    grips: Vec<Grip>,
    /// By id, once there has been a grip in the step.
    mobilities: Vec<Quad>,
    /// Pieces with their boxes: near a run of points, and near one point.
    found: [Vec<(u32, Aabb)>; 2],
}

impl Coupling {
    pub(crate) fn prepare(&mut self, systems: &[Particles], points: &SolverPoints, conditions: &Conditions<'_>) {
        let (Conditions { dt, units_per_meter, .. }, bounce_speed) = (*conditions, conditions.bounce_speed());
        self.tuning = Tuning { dt, h: points.h, units_per_meter, tolerance: TOLERANCE * units_per_meter, bounce_speed };
        let has_strands = points.members.iter().any(|member| systems[member.system as usize].plan.has_strands());
        self.proxies.reset(points.origin, points.h, has_strands);
        self.welds.clear();
        self.touches.clear();
        self.groups.clear();
        self.grips.clear();
        self.mobilities.clear();
        let Some(surroundings) = conditions.surroundings else { return };
        for member in &points.members {
            for attachment in &systems[member.system as usize].attachments {
                let Some((body, center)) = surroundings.find(attachment.body) else { continue };
                let id = member.start + solver_id(attachment.point.slot()) as u32;
                let proxy = self.proxies.open(body, surroundings);
                self.welds.push(Weld { id, proxy, anchor: attachment.local_anchor - center });
            }
        }
        self.look_around(Outlook { backend: conditions.executor.backend(), systems, surroundings, time: dt }, points);
        self.proxies.open_neighbors(surroundings);
    }

    /// Starts a sub-step: measures the touches, speeds up the bodies, and repeats the last impulses.
    pub(crate) fn begin(&mut self, points: &mut SolverPoints, surroundings: &dyn Surroundings) {
        for group in &self.groups {
            let point = SolverPoint::at(points, group.id, &self.tuning);
            self.touches[group.range()].iter_mut().for_each(|touch| touch.measure(&point, &self.proxies, surroundings));
        }
        self.proxies.kick();
        for group in &self.groups {
            let mut point = SolverPoint::at(points, group.id, &self.tuning);
            self.touches[group.range()].iter_mut().for_each(|touch| touch.warm_start(&mut point, &mut self.proxies));
            point.put(points, group.id);
        }
    }

    /// Ends a sub-step. Shapes have the last word on where a point goes.
    pub(crate) fn finish(&mut self, outlook: Outlook<'_>, points: &mut SolverPoints) {
        self.follow_strays(outlook, points);
        for round in 0..if self.proxies.has_ties() { ROUNDS } else { 1 } {
            self.proxies.solve_ties();
            self.welds.iter().for_each(|weld| weld.solve(points, &mut self.proxies, &self.tuning));
            for index in 0..self.groups.len() {
                let Group { id, .. } = self.groups[index];
                let is_tied = |touch: &Touch| self.proxies[touch.proxy].is_tied;
                let is_welded = || self.welds.binary_search_by_key(&id, |weld| weld.id).is_ok();
                if round == 0 || self.touches[self.groups[index].range()].iter().any(is_tied) || is_welded() {
                    self.solve_group(index, outlook, points);
                }
            }
        }
        self.proxies.drift();
    }

    /// Notes the forces for the next step, and the bodies that each system has to do with.
    pub(crate) fn remember(&self, systems: &mut [Particles], points: &SolverPoints) {
        for member in &points.members {
            let system = &mut systems[member.system as usize];
            system.memories.clear();
            system.presence.partners.clear();
        }
        let mut note = |id: u32, proxy: u32, force: Option<(u32, [Real; 2])>| {
            let member = points.members[points.member_index(id)];
            let (system, body) = (&mut systems[member.system as usize], self.proxies[proxy].moving_body());
            system.memories.extend(force.map(|(piece, force)| Memory { slot: id - member.start - 1, piece, force }));
            if body != NONE && system.presence.partners.last() != Some(&body) {
                system.presence.partners.push(body);
            }
        };
        self.welds.iter().for_each(|weld| note(weld.id, weld.proxy, None));
        for group in &self.groups {
            for touch in self.touches[group.range()].iter().filter(|touch| touch.is_engaged) {
                note(group.id, touch.proxy, Some((touch.piece, touch.lasting().map(|impulse| impulse / points.h))));
            }
        }
        for member in &points.members {
            let system = &mut systems[member.system as usize];
            system.memories.sort_unstable_by_key(|memory| (memory.slot, memory.piece));
            system.presence.partners.sort_unstable();
            system.presence.partners.dedup();
        }
    }

    pub(crate) fn reactions(&self) -> impl Iterator<Item = Reaction> + '_ {
        self.proxies.reactions()
    }
}
