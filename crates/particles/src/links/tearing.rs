//! Removes the links that are overloaded.

use jostle2d_base::{Key, NONE};
use jostle2d_math::{Real, length, max};
use jostle2d_parallel::lanes::LANES;

use crate::parts::Tear;
use crate::system::Particles;

impl Particles {
    pub(crate) fn tear_links(&mut self) {
        let mut tears = std::mem::take(&mut self.tears);
        tears.clear();
        if self.plan.can_tear {
            let torn = self.plan.spring_links.iter().filter(|&&slot| self.load(slot, None) > 1.0);
            tears.extend(torn.copied().chain(self.weakest_links()).map(|slot| {
                let ends = self.links[slot].ends;
                let position = (self.points[ends[0]].position + self.span(ends) * 0.5).rounded();
                Tear { link: self.links.id(slot), points: self.ends_of(slot), position }
            }));
            tears.iter().for_each(|tear| self.drop_link(tear.link.slot()));
        }
        self.tears = tears;
    }

    /// A strand is loaded from end to end at once. It gives way at its weakest link, which relieves the others.
    fn weakest_links(&self) -> impl Iterator<Item = u32> + '_ {
        let strands = self.plan.bundles.iter().flat_map(|bundle| (0..LANES).map(move |lane| (bundle.range(), lane)));
        strands.filter_map(|(rungs, lane)| {
            let links = rungs.map(|rung| (self.plan.rung_links[rung][lane], self.plan.rungs[rung].tension[lane]));
            let loads = links.filter(|(slot, _)| *slot != NONE).map(|(slot, pull)| (slot, self.load(slot, Some(pull))));
            loads.filter(|(_, load)| *load > 1.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(slot, _)| slot)
        })
    }

    /// As a share of what the link can bear.
    fn load(&self, slot: u32, tension: Option<Real>) -> Real {
        let link = &self.links[slot];
        let stretch = length(self.span(link.ends)) - link.length;
        // A rigid link with no tension of its own joins two pins. They tear it by any stretch that is not rounding.
        let between_pins = if stretch > 1e-4 * link.length { Real::MAX } else { 0.0 };
        let tension =
            tension.unwrap_or(if link.stiffness.is_finite() { link.stiffness * stretch } else { between_pins });
        let strain = if link.length > 0.0 { stretch / link.length } else { 0.0 };
        max(strain / link.tear_strain, tension / link.tear_force)
    }
}
