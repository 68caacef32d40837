//! Which points of an island collide, and how.

use jostle2d_base::NONE;
use jostle2d_math::Real;

use super::grid::Means;
use super::pairs::PairKinds;
use crate::parts::Traits;
use crate::solver::{Member, SolverPoints, Surroundings, position, velocity};
use crate::system::Particles;

#[derive(Debug, Default)]
pub(super) struct Rules {
    /// The ids of the points that collide with other points.
    pub(super) solid: Vec<u32>,
    /// By member: its kind of surface. By kind: a system that has it.
    surfaces: Vec<usize>,
    models: Vec<u32>,
    /// For each two kinds: friction and restitution.
    mixtures: Vec<[Real; 2]>,
    /// All of `solid` have one mass, radius and surface, nothing holds them, and they all collide.
    pub(super) are_alike: bool,
    pub(super) has_fleeting: bool,
}

impl Rules {
    /// Lists the points that collide, and takes their means.
    pub(super) fn list_solid(&mut self, systems: &[Particles], points: &SolverPoints) -> Means {
        self.solid.clear();
        let settings = |member: &Member| &systems[member.system as usize].settings;
        // Fluids meet each other by their pressure, and only other points as grains.
        let has_grains = points.members.iter().map(settings).any(|own| own.self_collision && own.fluid.is_none());
        for member in points.members.iter().filter(|member| has_grains && settings(member).meets_particles()) {
            if points.traits[member.range()][1..]
                .iter()
                .fold(Traits::empty(), |all, &own| all | own)
                .contains(Traits::GHOST)
            {
                let is_solid = |id: &u32| !points.traits[*id as usize].contains(Traits::GHOST);
                self.solid.extend((member.start..member.end).filter(is_solid));
            } else {
                self.solid.extend(member.start + 1..member.end);
            }
        }
        let (mut sum, mut radius) = ([0.0; 4], 0.0);
        for &id in &self.solid {
            sum = std::array::from_fn(|i| sum[i] + points.state[id as usize][i]);
            radius += points.radii[id as usize];
        }
        let (count, share) = (self.solid.len(), 1.0 / self.solid.len().max(1) as Real);
        Means { count, position: position(&sum) * share, velocity: velocity(&sum) * share, radius: radius * share }
    }

    pub(super) fn renew(
        &mut self,
        systems: &[Particles],
        points: &SolverPoints,
        surroundings: Option<&dyn Surroundings>,
    ) {
        let surface = |index: u32| {
            let settings = &systems[index as usize].settings;
            (settings.friction, settings.restitution, &settings.material, settings.fluid.is_some())
        };
        self.surfaces.clear();
        self.models.clear();
        for member in &points.members {
            let known = self.models.iter().position(|&model| surface(model) == surface(member.system));
            self.surfaces.push(known.unwrap_or(self.models.len()));
            self.models.extend(known.is_none().then_some(member.system));
        }
        self.mixtures.clear();
        for &a in &self.models {
            // Alone, a system meets only itself.
            let mix = |&b: &u32| surroundings.map_or([surface(a).0, surface(a).1], |world| world.mix([a, b]));
            self.mixtures.extend(self.models.iter().map(mix));
        }
        let is_held = |&id: &u32| points.traits[id as usize].contains(Traits::HELD);
        let build = |&id: &u32| (points.inverse_masses[id as usize], points.radii[id as usize]);
        let (first, last) = (self.solid[0], self.solid[self.solid.len() - 1]);
        let some_are_held = self.solid.iter().any(is_held);
        self.has_fleeting = some_are_held || self.mixtures.iter().any(|mixture| mixture[1] > 0.0);
        self.are_alike = !some_are_held
            && !points.traits[first as usize].contains(Traits::FLUID)
            && points.member_index(first) == points.member_index(last)
            && self.solid.iter().all(|id| build(id) == build(&first));
    }

    pub(super) fn collide(&self, systems: &[Particles], points: &SolverPoints, pair: [u32; 2]) -> bool {
        let [first, second] = pair.map(|id| points.members[points.member_index(id)]);
        let system = &systems[first.system as usize];
        if pair.iter().all(|&id| points.traits[id as usize].contains(Traits::FLUID)) {
            return false;
        } else if first.system != second.system {
            return system.settings.meets(&systems[second.system as usize].settings);
        }
        let [a, b] = pair.map(|id| id - first.start - 1);
        system.points[b].first_link == NONE || system.links_of(a).all(|link| !system.links[link].ends.contains(&b))
    }

    pub(super) fn describe(&self, points: &SolverPoints, pair: [u32; 2], kinds: &mut PairKinds, lane: usize) {
        let [a, b] = pair.map(|id| id as usize);
        let total = points.inverse_masses[a] + points.inverse_masses[b];
        for (shares, id) in kinds.shares.iter_mut().zip([a, b]) {
            shares[lane] = if total > 0.0 { points.inverse_masses[id] / total } else { 0.0 };
        }
        let [first, second] = pair.map(|id| self.surfaces[points.member_index(id)]);
        [kinds.friction[lane], kinds.restitution[lane]] = self.mixtures[first * self.models.len() + second];
        kinds.reach[lane] = points.radii[a] + points.radii[b];
        // Links would meet a remembered impulse a sub-step late, and that lag would feed a vibration.
        let is_held = (points.traits[a] | points.traits[b]).contains(Traits::HELD);
        kinds.memory[lane] = if is_held || total == 0.0 { 0.0 } else { 1.0 };
    }
}
