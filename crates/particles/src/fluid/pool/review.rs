//! After a step: how stiff the fluid has to be. The modulus follows the load, and a step in which the fluid was crushed is
//! rejected, and taken again with a greater one.
//!
//! The points are judged twice: all of them, and those in a *window* round one body. Otherwise a lake would hide a press beside it.

use jostle2d_math::{Aabb, Real, length, max, min};

use super::Pool;
use crate::fluid::strain::EXCUSED;
use crate::solver::{SolverPoints, position, velocity};
use crate::system::Particles;

/// The compression that the modulus aims at, two thirds of the way down a pool.
pub(super) const COMPRESSION: Real = 0.015;

/// A modulus that changed in every step would keep a pool ringing. So it rises this much further than it must, and stays
/// until its strain has been under a share of the usual one for so many times of relaxation, which outlast half a period of
/// ringing. Then it loses a share in each such time, but at least the last share is left after a step.
const STIFFENING: Real = 1.2;
const SLACK: Real = 0.5;
const LULL: Real = 2.0;
const PATIENCE: Real = 0.2;
pub(super) const SOFTENING: Real = 0.95;

/// No stiffness frees a point that is trapped, so a few of those must not raise the modulus for ever. In finding the typical
/// strain, none counts for more than the first number, and each point, and so many more, weigh against it with the last.
const TRAPPED: Real = 0.05;
const FEW: Real = 200.0;
const SLIGHT: Real = 0.001;

/// Sound is at least this many times as fast as the points' mean speed, so that a stream is stiff before it lands. No point
/// counts for more than so many spacings in a step: one that has fallen off the world must not slow the rest.
const OUTRUN: Real = 5.0;
const FASTEST: Real = 8.0;

/// A step is rejected if it adds this much to the mean compression, or half as much if that is itself so great, and so on. The
/// modulus is then multiplied by the second number, which doubles the sub-steps: all the rejected tries cost less than the last.
const CRUSH: Real = 0.02;
const RETRY: Real = 4.0;

/// In those means no point counts for more than the first number, and there are so many more points that count for nothing. They
/// weigh against the window's strain too.
const CRUSHED: Real = 0.1;
const BYSTANDERS: Real = 50.0;

/// A wave that changes a point's speed compresses it by the Mach number of that change, and passes on. So many times as much
/// does not count toward a rejection, which spares a splash.
const MACH_ALLOWANCE: Real = 1.5;

/// A load shows as a change of at least this much in the mean compression. A strain that has come without one is that of an
/// overfull vessel, which no stiffness lessens.
const DRIFT: Real = 0.001;

/// Sums over points.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    count: Real,
    /// Of the pressing strains, and of their squares.
    strains: Real,
    squares: Real,
    /// Of the compressions, of their rises in this step, and of their changes since the last stiffening.
    compressions: Real,
    rises: Real,
    drifts: Real,
}

impl Tally {
    /// The typical strain, over the one that is aimed at.
    fn load(&self) -> Real {
        self.squares / (self.strains + (self.count + FEW) * SLIGHT) / (COMPRESSION * (1.0 - EXCUSED))
    }

    fn is_crushed(&self) -> bool {
        self.rises / (self.count + BYSTANDERS) * (CRUSH + self.compressions / max(self.count, 1.0)) > CRUSH * CRUSH
    }

    fn has_drifted(&self) -> bool {
        self.drifts.abs() > DRIFT * (self.count + BYSTANDERS)
    }
}

impl Pool {
    /// Once edits have been excused.
    pub(super) fn note_outsets(&mut self, points: &SolverPoints) {
        let mut outsets = std::mem::take(&mut self.outsets);
        outsets.clear();
        outsets.extend(self.ids.iter().map(|&id| (self.compression(id), velocity(&points.state[id as usize]))));
        self.outsets = outsets;
    }

    /// Of all the points, and of those in the window.
    fn tally(&self, points: &SolverPoints, window: &Aabb) -> [Tally; 2] {
        let (mut tallies, slowness) = ([Tally::default(); 2], (self.lightest / self.modulus()).sqrt());
        for (&id, &(compression, start)) in self.ids.iter().zip(&self.outsets) {
            let (own, quad) = (self.strains[id as usize], &points.state[id as usize]);
            let rise = self.compression(id) - compression;
            let rise = max(rise - MACH_ALLOWANCE * slowness * length(velocity(quad) - start), min(rise, 0.0));
            for tally in &mut tallies[..1 + usize::from(window.contains_point(position(quad)))] {
                tally.count += 1.0;
                if points.is_loose(id) {
                    let strain = min(own.pressing, TRAPPED);
                    (tally.strains, tally.squares) = (tally.strains + strain, tally.squares + strain * strain);
                    tally.compressions += min(own.compression(), CRUSHED);
                    tally.rises += min(rise, CRUSHED);
                    tally.drifts += own.compression() - own.mark;
                }
            }
        }
        tallies
    }

    /// Picks the next modulus, and says whether the step stands.
    pub(crate) fn review(&mut self, points: &SolverPoints, window: &Aabb, dt: Real) -> bool {
        if self.is_empty() {
            return true;
        }
        self.put_strains_back();
        let [all, near] = self.tally(points, window);
        let can_stiffen = self.softness > 1.0 && self.modulus().is_normal();
        if (all.is_crushed() || near.is_crushed()) && can_stiffen {
            self.next_modulus = RETRY * self.modulus();
            return false;
        }
        self.note_accelerations(points, dt);
        let load = max(all.load(), near.load() * near.count / (near.count + BYSTANDERS));
        self.is_confined = load > 1.0 && !(all.has_drifted() || near.has_drifted());
        let relaxations = self.tuning.law.relaxing * dt / points.h;
        self.lull = if load < SLACK { min(self.lull + relaxations, LULL) } else { 0.0 };
        let share = if load > 1.0 && !self.is_confined {
            self.strains.iter_mut().for_each(|strain| strain.mark = strain.compression());
            STIFFENING * load
        } else if self.lull == LULL {
            max(1.0 - PATIENCE * relaxations, SOFTENING)
        } else {
            1.0
        };
        let speed = |&id: &u32| min(length(velocity(&points.state[id as usize])), FASTEST * self.finest / dt);
        let sound = OUTRUN * self.ids.iter().map(speed).sum::<Real>() / all.count;
        self.next_modulus = min(max(self.modulus() * share, self.lightest * sound * sound), Real::MAX);
        true
    }

    /// Hands the systems what they keep from a step that stands.
    pub(crate) fn store(&self, systems: &mut [Particles], points: &SolverPoints) {
        if self.is_empty() {
            return;
        }
        for (member, _) in points.members.iter().zip(&self.kinds).filter(|(_, kind)| kind.is_some()) {
            let flow = &mut systems[member.system as usize].flow;
            (flow.modulus, flow.next_modulus) = (min(self.modulus(), Real::MAX), self.next_modulus);
            (flow.is_confined, flow.lull) = (self.is_confined, self.lull);
            flow.strains.clear();
            flow.strains.extend(&self.strains[member.range()][1..]);
        }
    }
}
