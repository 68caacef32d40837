//! Which points of a party collide, and how.

use jostle2d_math::Real;
use jostle2d_math::internal::NONE;

use super::PairKinds;
use super::grid::Means;
use crate::Particles;
use crate::bodies::Surroundings;
use crate::point::Traits;
use crate::step::{Seats, position, velocity};

#[derive(Debug, Default)]
pub(super) struct Rules {
    /// The seats of the points that collide with other points.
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
    pub(super) fn list_solid(&mut self, systems: &[Particles], seats: &Seats) -> Means {
        self.solid.clear();
        for member in seats.members.iter().filter(|member| systems[member.system as usize].settings.self_collision) {
            if seats.traits[member.range()][1..]
                .iter()
                .fold(Traits::empty(), |all, &own| all | own)
                .contains(Traits::GHOST)
            {
                let is_solid = |seat: &u32| !seats.traits[*seat as usize].contains(Traits::GHOST);
                self.solid.extend((member.start..member.end).filter(is_solid));
            } else {
                self.solid.extend(member.start + 1..member.end);
            }
        }
        let (mut sum, mut radius) = ([0.0; 4], 0.0);
        for &seat in &self.solid {
            sum = std::array::from_fn(|i| sum[i] + seats.state[seat as usize][i]);
            radius += seats.radii[seat as usize];
        }
        let (count, share) = (self.solid.len(), 1.0 / self.solid.len().max(1) as Real);
        Means { count, position: position(&sum) * share, velocity: velocity(&sum) * share, radius: radius * share }
    }

    pub(super) fn renew(&mut self, systems: &[Particles], seats: &Seats, surroundings: Option<&dyn Surroundings>) {
        let surface = |index: u32| {
            let settings = &systems[index as usize].settings;
            (settings.friction, settings.restitution, &settings.material)
        };
        self.surfaces.clear();
        self.models.clear();
        for member in &seats.members {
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
        let is_held = |&seat: &u32| seats.traits[seat as usize].contains(Traits::HELD);
        let build = |&seat: &u32| (seats.inverse_masses[seat as usize], seats.radii[seat as usize]);
        let (first, last) = (self.solid[0], self.solid[self.solid.len() - 1]);
        let some_are_held = self.solid.iter().any(is_held);
        self.has_fleeting = some_are_held || self.mixtures.iter().any(|mixture| mixture[1] > 0.0);
        self.are_alike = !some_are_held
            && seats.member_index(first) == seats.member_index(last)
            && self.solid.iter().all(|seat| build(seat) == build(&first));
    }

    pub(super) fn collide(&self, systems: &[Particles], seats: &Seats, pair: [u32; 2]) -> bool {
        let [first, second] = pair.map(|seat| seats.members[seats.member_index(seat)]);
        let system = &systems[first.system as usize];
        if first.system != second.system {
            return system.settings.filter.collides_with(systems[second.system as usize].settings.filter);
        }
        let [a, b] = pair.map(|seat| seat - first.start - 1);
        system.points[b].first_link == NONE || system.links_of(a).all(|link| !system.links[link].ends.contains(&b))
    }

    pub(super) fn describe(&self, seats: &Seats, pair: [u32; 2], kinds: &mut PairKinds, lane: usize) {
        let [a, b] = pair.map(|seat| seat as usize);
        let total = seats.inverse_masses[a] + seats.inverse_masses[b];
        for (shares, seat) in kinds.shares.iter_mut().zip([a, b]) {
            shares[lane] = if total > 0.0 { seats.inverse_masses[seat] / total } else { 0.0 };
        }
        let [first, second] = pair.map(|seat| self.surfaces[seats.member_index(seat)]);
        [kinds.friction[lane], kinds.restitution[lane]] = self.mixtures[first * self.models.len() + second];
        kinds.reach[lane] = seats.radii[a] + seats.radii[b];
        // Links would meet a remembered impulse a sub-step late, and that lag would feed a vibration.
        let is_held = (seats.traits[a] | seats.traits[b]).contains(Traits::HELD);
        kinds.memory[lane] = if is_held || total == 0.0 { 0.0 } else { 1.0 };
    }
}
