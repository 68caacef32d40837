//! Points among rigid bodies.
//!
//! Each body that a point may touch, or is fixed to, takes part in the sub-steps as a *proxy* with its true mass. The
//! body's own contacts and joints come along as *ties*, so that a crate on the ground gives no way. Afterwards the body
//! is handed the sum of the points' impulses, and its own solver does the rest.

mod buoyancy;
mod burdens;
mod calm;
mod crevices;
mod debris;
mod films;
mod grips;
mod heaps;
mod images;
mod nearby;
mod outlines;
mod patches;
mod pinches;
mod proxies;
mod seepage;
mod shadows;
mod snags;
mod touch;
mod welds;
mod wetting;

use std::ops::Range;

use jostle2d_base::{Key, NONE};
use jostle2d_math::{Aabb, Real, length};
use jostle2d_parallel::lanes::Quad;

use self::buoyancy::Buoyancy;
use self::burdens::Burden;
use self::debris::Immersion;
use self::grips::Grip;
use self::heaps::Heaps;
use self::images::Images;
pub(crate) use self::nearby::Outlook;
use self::nearby::Run;
use self::patches::Patch;
use self::proxies::Proxies;
use self::seepage::Seepage;
use self::snags::Snag;
use self::touch::{SolverPoint, Touch, Tuning};
use self::welds::Weld;
use self::wetting::Wetting;
use crate::parts::{Memory, Traits};
use crate::solver::{Conditions, Reaction, SolverPoints, Surroundings, position, solver_id, velocity};
use crate::system::Particles;

/// In metres. Points and shapes may overlap by this much, and a point is never thinner than twice this.
const TOLERANCE: Real = 0.0005;

/// How often in a sub-step the ties and the points that press on tied bodies are solved in turn. A light body between
/// heavy grains and the ground passes the load on only by this.
const ROUNDS: usize = 4;

/// So many more for a body that weighs next to nothing beside the points on it. With fewer, a full bucket would bounce.
const LADEN_ROUNDS: Real = 12.0;

/// As a multiple of the sleep speed: a body that is slower may only be jostled by the points.
const STIRRING: Real = 10.0;

/// The touches of one point, and the snags of the links that start from it.
#[derive(Clone, Copy, Debug)]
struct Group {
    id: u32,
    start: u32,
    end: u32,
    snags: [u32; 2],
}

impl Group {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    fn snags(&self) -> Range<usize> {
        self.snags[0] as usize..self.snags[1] as usize
    }
}

#[derive(Debug, Default)]
pub(crate) struct Coupling {
    tuning: Tuning,
    proxies: Proxies,
    welds: Vec<Weld>,
    touches: Vec<Touch>,
    snags: Vec<Snag>,
    groups: Vec<Group>,
    wettings: Vec<Wetting>,
    images: Images,
    immersions: Vec<Immersion>,
    patches: Vec<Patch>,
    seepage: Seepage,
    heaps: Heaps,
    buoyancies: Vec<Buoyancy>,
    burdens: Vec<Burden>,
    runs: Vec<Run>,
    /// By id, in the runs that are near pieces: the box that the point's touches were found for, how far
    /// round that the point and its links feel them, and its group.
    fat_boxes: Vec<Aabb>,
    extents: Vec<Real>,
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
        let has_fluid = points.members.iter().any(|member| systems[member.system as usize].settings.fluid.is_some());
        self.proxies.reset(points.origin, points.h, has_strands, has_fluid);
        self.welds.clear();
        self.touches.clear();
        self.snags.clear();
        self.groups.clear();
        self.wettings.clear();
        self.immersions.clear();
        self.seepage.clear();
        self.buoyancies.clear();
        self.grips.clear();
        self.mobilities.clear();
        let Some(surroundings) = conditions.surroundings else { return };
        for member in &points.members {
            for attachment in &systems[member.system as usize].attachments {
                let Some((body, center)) = surroundings.find(attachment.body) else { continue };
                let id = member.start + solver_id(attachment.point.slot()) as u32;
                let proxy = self.proxies.open(body, surroundings);
                self.proxies[proxy].is_welded = true;
                self.welds.push(Weld { id, proxy, anchor: attachment.local_anchor - center });
            }
        }
        self.look_around(Outlook { backend: conditions.executor.backend(), systems, surroundings, time: dt }, points);
        self.proxies.open_neighbors(surroundings);
    }

    /// Starts a sub-step.
    pub(crate) fn measure(&mut self, points: &SolverPoints, surroundings: &dyn Surroundings) {
        for index in 0..self.groups.len() {
            self.measure_group(self.groups[index], points, surroundings);
        }
    }

    fn measure_group(&mut self, group: Group, points: &SolverPoints, surroundings: &dyn Surroundings) {
        let point = SolverPoint::at(points, group.id, &self.tuning);
        self.touches[group.range()].iter_mut().for_each(|touch| touch.measure(&point, &self.proxies, surroundings));
        pinches::give_way(&mut self.touches[group.range()], &point, &self.proxies, surroundings);
        for snag in &mut self.snags[group.snags()] {
            snag.measure(points, &self.proxies[snag.touch.proxy], surroundings.piece(snag.touch.piece).0, &self.tuning);
        }
    }

    /// Speeds up the bodies, and repeats the last impulses.
    pub(crate) fn warm_start(&mut self, points: &mut SolverPoints) {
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
        let rounds = ROUNDS + (LADEN_ROUNDS * self.proxies.most_added()) as usize;
        for round in 0..if self.proxies.has_ties() { rounds } else { 1 } {
            self.seepage.solve(&mut self.proxies, points.h, round == 0);
            self.proxies.solve_ties();
            self.welds.iter().for_each(|weld| weld.solve(points, &mut self.proxies, &self.tuning));
            for group in &self.groups {
                for snag in &mut self.snags[group.snags()] {
                    snag.solve(points, &mut self.proxies[snag.touch.proxy], &self.tuning);
                }
            }
            for index in 0..self.groups.len() {
                let Group { id, .. } = self.groups[index];
                let is_tied = |touch: &Touch| self.proxies[touch.proxy].is_tied;
                let is_snagged = !self.snags.is_empty() && points.traits[id as usize].contains(Traits::HELD);
                let is_welded = || self.welds.binary_search_by_key(&id, |weld| weld.id).is_ok();
                if round == 0
                    || self.touches[self.groups[index].range()].iter().any(is_tied)
                    || is_welded()
                    || is_snagged
                {
                    self.solve_group(index, outlook, points);
                }
            }
            self.load_beds();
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
        let mut note = |id: u32, proxy: u32, touch: Option<(&Touch, [u32; 2])>| {
            let member = points.members[points.member_index(id)];
            let (system, body) = (&mut systems[member.system as usize], self.proxies[proxy].moving_body());
            system.memories.extend(touch.map(|(touch, [link, corner])| Memory {
                key: [id - member.start - 1, touch.piece, link, corner],
                force: touch.lasting().map(|impulse| impulse / points.h),
                has_touched: touch.has_touched,
            }));
            if body != NONE && system.presence.partners.last() != Some(&body) {
                system.presence.partners.push(body);
            }
        };
        self.welds.iter().for_each(|weld| note(weld.id, weld.proxy, None));
        for group in &self.groups {
            let own = self.touches[group.range()].iter().map(|touch| (touch, [NONE; 2]));
            for (touch, key) in own.chain(self.snags[group.snags()].iter().map(|snag| (&snag.touch, snag.key))) {
                if touch.is_engaged || touch.has_touched {
                    note(group.id, touch.proxy, Some((touch, key)));
                }
            }
        }
        for member in &points.members {
            let system = &mut systems[member.system as usize];
            system.memories.sort_unstable_by_key(|memory| memory.key);
            system.presence.partners.sort_unstable();
            system.presence.partners.dedup();
        }
    }

    /// After the step.
    pub(crate) fn note_company(&mut self, points: &SolverPoints) {
        if !self.proxies.has_dynamic() {
            return;
        }
        for group in self.groups.iter().filter(|group| points.is_loose(group.id)) {
            let (mass, own) =
                (1.0 / points.inverse_masses[group.id as usize], velocity(&points.state[group.id as usize]));
            for touch in self.touches[group.range()].iter().filter(|touch| touch.has_touched) {
                let company = &mut self.proxies[touch.proxy].company;
                *company = (company.0 + mass, company.1 + own * mass);
            }
        }
    }

    /// Whether some shape moves the points: one that is driven, or that is much faster than one at rest.
    pub(crate) fn is_stirring(&self, points: &SolverPoints, sleep_speed: Real) -> bool {
        self.groups.iter().any(|group| {
            self.touches[group.range()].iter().filter(|touch| touch.is_engaged).any(|touch| {
                let proxy = &self.proxies[touch.proxy];
                let speed =
                    length(touch.surface_velocity(proxy, proxy.arm(position(&points.state[group.id as usize]))));
                speed > if proxy.body.is_dynamic() { STIRRING * sleep_speed } else { 0.0 }
            })
        })
    }

    pub(crate) fn reactions(&self) -> impl Iterator<Item = Reaction> + '_ {
        self.proxies.reactions()
    }
}
