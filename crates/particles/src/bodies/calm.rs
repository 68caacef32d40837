//! A body is *calm* if it is slow, and has still fluid all round it. It is then coupled one way: the points meet it, but it has
//! the [buoyancy](super::buoyancy) that Archimedes gives it instead of their impulses.
//!
//! Those are uneven by the pressure on about a spacing, and deep down that can outweigh the whole buoyancy. So they would hold up
//! a body that barely sinks, and stir a heap for ever. Each condition here fades, and a body that is partly calm has some of both.

use jostle2d_base::NONE;
use jostle2d_math::{Position, Real, Vector, length, max, min};

use super::Coupling;
use super::buoyancy::Buoyancy;
use super::heaps::{Heap, Side, Stone, dwarfs, surrounds};
use super::outlines::{Form, Stretch};
use super::pinches::give_way;
use super::touch::SolverPoint;
use crate::fluid::pool::Pool;
use crate::ramp::ramp;
use crate::solver::{SolverPoints, Surroundings};
use crate::system::Particles;

/// From where a condition begins to fail, to where it has failed, in its own limits.
const FADE: [Real; 2] = [1.0, 2.0];

/// The limit of a body's speed through the fluid, in √(gravity · spacing). Beyond it the drag outweighs the unevenness.
const SLOW: Real = 0.15;

/// In a crevice the limit is greater by this share of √(pressure / density), for a body that reaches a spacing. Points that jam and
/// slip there fling it that fast. It counts wholly once the second share of its feet are in crevices.
const JAMMED: [Real; 2] = [0.75, 0.25];

/// The mass of the points round a heap, over that of its dynamic bed: from the bed that they may shake, to the one that they cannot.
const BURDEN: [Real; 2] = [300.0, 100.0];

/// In √(gravity · spacing): the limit of the speed of such a light bed, times the root of that ratio.
const BED_SPEED: Real = 0.05;

/// The share of its area that must be under the level.
const IMMERSED: [Real; 2] = [0.0, 0.3];

/// In spacings: the depths from which a stretch that no point wets is dry, since the level is known no better.
const DEEP: [Real; 2] = [1.0, 2.0];

/// In spacings: how deep the top of a body must be if it may float, since the points then give it its draught. With a narrower
/// fade it would bob in and out of being calm.
const AWASH: [Real; 2] = [-0.5, 0.5];

/// The same for lone debris, as a fullness. It is wholly wet there, and so has the same lift whether it is calm or not. A larger
/// piece leaves less fullness at its centre, so it may be twice as deep as awash instead.
const SWAMPED: [Real; 2] = [0.65, 0.8];

/// As a ratio of two densities: the first is lighter than the second, for all that the points can tell.
const LIGHT: [Real; 2] = [1.02, 1.0];

/// So many stones are a crowd, and not the parts of one piston or gate.
const CROWD: [Real; 2] = [2.0, 4.0];

/// The limit of the difference of head across a stone: so many spacings, and this share of the depth. More makes it a lid or a dam.
const HEAD: [Real; 2] = [0.1, 0.01];

/// Among several stones that limit is greater by so many times itself. They crush points between them, which sends out sound.
const CRUSHING: Real = 8.0;

/// So many more feet, with no such difference, count toward it. The pressure of one point is far from steady.
const BYSTANDERS: Real = 6.0;

/// One up to the limit. It is zero if there is no room at all, as without gravity.
fn within(value: Real, limit: Real) -> Real {
    if value < FADE[1] * limit { 1.0 - ramp(value / limit, FADE) } else { 0.0 }
}

impl Heap {
    /// The pressure of one spacing of depth at a stone.
    fn head(&self, stone: &Stone) -> Real {
        max(self.fluid.density * length(stone.current.gravity) * self.fluid.spacing(), Real::MIN_POSITIVE)
    }

    /// One for water, and more where the viscous stresses outweigh those of inertia.
    fn thickness(&self, stone: &Stone) -> Real {
        let spacing = self.fluid.spacing();
        1.0 + self.fluid.viscosity / ((length(stone.current.gravity) * spacing).sqrt() * spacing)
    }

    fn crowding(&self) -> Real {
        ramp(self.stones.len() as Real, CROWD)
    }

    /// How far it is a piston or a gate, which its seat meets from opposite sides. The least head moves one of those.
    fn fit(&self) -> Real {
        (1.0 - self.crowding()) * ramp(self.seat.0 - 2.0 * length(self.seat.1), [0.0, self.fluid.spacing()])
    }
}

impl Coupling {
    /// In the first sub-step, once the fluid's pressures are known.
    pub(crate) fn find_calm(
        &mut self,
        systems: &[Particles],
        points: &SolverPoints,
        pool: &Pool,
        surroundings: &dyn Surroundings,
    ) {
        self.find_feet(systems, points, pool, surroundings);
        self.find_heaps(systems, points, pool, surroundings);
        for heap in &self.heaps.list {
            for index in heap.stones.clone() {
                self.heaps.stones[index].form =
                    Form::new(self.outline(&self.heaps.stones[index]), heap.fluid.spacing());
            }
        }
        for heap in &self.heaps.list {
            let stones = &self.heaps.stones[heap.stones.clone()];
            let mut trust = min(1.0 - heap.fit(), self.steadiness(heap, &stones[0]));
            // The forces on the stones of a heap are wrong by much, but those errors cancel only if all of them feel theirs.
            for stone in stones {
                if trust > 0.0 {
                    trust = min(
                        trust,
                        min(self.sunkenness(heap, stone), self.evenness(heap, stone, systems, points, pool)),
                    );
                }
            }
            for stone @ &Stone { proxy, form, .. } in stones.iter().filter(|_| trust > 0.0) {
                let body = &self.proxies[proxy];
                let outline = self.outline(stone).map(|(stretch, is_dry)| Stretch {
                    length: stretch.length * if is_dry { 1.0 - form.sealing } else { 1.0 },
                    ..stretch
                });
                let buoyancy = Buoyancy::new((heap, stone, body), outline, points, pool);
                let calm = trust * self.slowness(heap, stone) * ramp(buoyancy.immersion, IMMERSED);
                (self.proxies[proxy].calm, self.proxies[proxy].trust) = (calm, trust);
                if calm > 0.0 {
                    self.buoyancies.push(buoyancy);
                }
            }
        }
        // A bed may be calm itself, and must have its load before it hands that on.
        let size = |bed: u32| if bed == NONE { Real::INFINITY } else { self.proxies[bed].bulk.extent };
        self.buoyancies.sort_unstable_by(|a, b| size(a.bed).total_cmp(&size(b.bed)).then(a.proxy.cmp(&b.proxy)));
        for group in self.groups.iter().filter(|_| !self.buoyancies.is_empty()) {
            let point = SolverPoint::at(points, group.id, &self.tuning);
            give_way(&mut self.touches[group.range()], &point, &self.proxies, surroundings);
        }
    }

    /// How far the bed can bear the impulses that its stones do not feel. They may do work on a light one that moves, and
    /// set it shaking.
    fn steadiness(&self, heap: &Heap, stone: &Stone) -> Real {
        if heap.bed == NONE || !self.proxies[heap.bed].body.is_dynamic() {
            return 1.0;
        }
        let (bed, spacing) = (&self.proxies[heap.bed], heap.fluid.spacing());
        let burden = heap.level.count * heap.fluid.density * spacing * spacing * bed.own_inverse_mass();
        let limit = BED_SPEED * (length(stone.current.gravity) * spacing).sqrt();
        max(ramp(burden, BURDEN), within(bed.speed_through(Vector::zeros()) * burden.sqrt(), limit))
    }

    /// The stretches of a stone, and whether each is dry. One that cargo or a dry pile lies on is.
    fn outline(&self, stone: &Stone) -> impl Iterator<Item = (Stretch, bool)> + Clone {
        let body = &self.proxies[stone.proxy];
        self.heaps.outlines[stone.outline.clone()].iter().map(move |&(stretch, side)| match side {
            Side::Wet | Side::Seated => (stretch, false),
            Side::Dry => (stretch, true),
            Side::Covered(cover) => (stretch, !dwarfs(&self.proxies[cover], body) && !self.heaps.contains(cover)),
        })
    }

    /// How far a stone is not afloat, and has no dry face that the pressure on its other side would drive.
    fn sunkenness(&self, heap: &Heap, stone: &Stone) -> Real {
        let (body, spacing, head) = (&self.proxies[stone.proxy], heap.fluid.spacing(), heap.head(stone));
        let (mut top, mut dry) = (Real::INFINITY, 0.0);
        for (stretch, is_dry) in self.outline(stone) {
            let depth = heap.level.pressure(body.center() + stretch.middle) / head;
            top = min(top, depth);
            dry += if is_dry { stretch.length * ramp(depth, DEEP) } else { 0.0 };
        }
        let dry = dry * (1.0 - stone.form.sealing);
        let density = 1.0 / (body.own_inverse_mass() * body.bulk.area);
        let by_level = max(body.solidity(heap.fluid.radius), heap.crowding());
        let as_debris = max(ramp(body.fullness, SWAMPED), ramp(top, [AWASH[1], 2.0 * AWASH[1]]));
        let on_top = 1.0 - by_level * ramp(top, AWASH) - (1.0 - by_level) * as_debris;
        let as_solid = ramp(density / heap.densities[1], LIGHT) * on_top;
        let as_hull = stone.form.hollowness * on_top;
        min(within(dry, spacing), 1.0 - max(as_solid, as_hull))
    }

    /// How far the head is the same on all sides of a stone. It can differ for long only if the heap parts the fluid.
    fn evenness(&self, heap: &Heap, stone: &Stone, systems: &[Particles], points: &SolverPoints, pool: &Pool) -> Real {
        if heap.seals < 2 {
            return 1.0;
        }
        let (body, fluid) = (&self.proxies[stone.proxy], heap.fluid);
        let limit = HEAD[0] * heap.head(stone) + HEAD[1] * max(heap.level.pressure(body.center()), 0.0);
        let limit = if heap.stones.len() > 1 { limit * (1.0 + CRUSHING * heap.thickness(stone)) } else { limit };
        let (mut lean, mut count) = (Vector::zeros(), BYSTANDERS);
        for foot in self.seepage.feet[stone.feet.clone()].iter().filter(|foot| foot.is_open) {
            (lean, count) = (lean + foot.normal * (foot.lasting - heap.level.at_points(foot.point)), count + 1.0);
        }
        let seated = ramp(heap.seat.0, [0.0, fluid.spacing()]);
        let at_feet = within(seated * 2.0 * length(lean) / count, limit);
        if at_feet == 1.0 {
            return 1.0;
        }
        // A pocket shows only at the feet, and another pool behind a wall only further out. What an upturned hull has trapped is a
        // pocket too, which would seep away, unless an emitter feeds it.
        let Form { bounds, hollowness, .. } = stone.form;
        let mut emitters = points.members.iter().flat_map(|member| systems[member.system as usize].emitters());
        let is_fed =
            emitters.any(|(_, own)| bounds.contains_point(body.arm(Position::from(own.position) - points.origin)));
        let counts = |offset: Vector| if bounds.contains_point(offset) && !is_fed { 1.0 - hollowness } else { 1.0 };
        let (round, gradient) = ((body.center(), surrounds(body, fluid)), stone.current.gravity * fluid.density);
        max(at_feet, within(seated * pool.pressure_drop(points, round, gradient, counts), limit))
    }

    fn slowness(&self, heap: &Heap, stone: &Stone) -> Real {
        let (proxy, fluid, spacing) = (&self.proxies[stone.proxy], heap.fluid, heap.fluid.spacing());
        let (feet, extent) = (&self.seepage.feet[stone.feet.clone()], proxy.bulk.extent);
        let covered = feet.iter().filter(|foot| !foot.is_open).count() as Real;
        let covered = if feet.is_empty() { 1.0 } else { min(covered / (JAMMED[1] * feet.len() as Real), 1.0) };
        let jammed =
            (max(heap.level.pressure(proxy.center()), 0.0) / fluid.density).sqrt() * min(spacing / extent, 1.0);
        let limit = SLOW * (length(stone.current.gravity) * spacing).sqrt() + covered * JAMMED[0] * jammed;
        // In a thick fluid the drag outweighs the unevenness sooner.
        within(proxy.speed_through(stone.current.velocity), limit / heap.thickness(stone))
    }
}
