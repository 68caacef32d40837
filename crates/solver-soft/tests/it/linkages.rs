//! Overloaded linkages may stretch, droop and run down, but are never fed energy.

use std::f32::consts::TAU;

use jostle2d_base::BodyId;
use jostle2d_constraints::{Distance, LinearSpring, Lock, Prismatic, Revolute, Wheel};
use jostle2d_dynamics::Softness;
use jostle2d_math::{Real, Rotation, Vector, perp};
use jostle2d_solver_soft::Soft;
use jostle2d_world::{Body, Connect, Shape, World};

const GRAVITY: Real = 10.0;

/// In Hz.
const RATES: [Real; 3] = [30.0, 60.0, 240.0];

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    /// From zero up to one.
    fn share(&mut self) -> Real {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as Real / (1 << 24) as Real
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[(self.share() * items.len() as Real) as usize]
    }
}

fn world(gravity: Real, rate: Real) -> World {
    World::builder(Soft::default()).gravity([0.0, -gravity]).dt(1.0 / rate).allow_sleep(false).build().unwrap()
}

/// A disc that collides with nothing, and turns about the origin.
fn add_disc(world: &mut World, at: Vector, mass: Real, radius: Real, spin: Real) -> BodyId {
    let body = Body::dynamic().position(at).mass(mass).shape(Shape::circle(radius).sensor(true));
    world.add_body(body.velocity(perp(at) * spin).angular_velocity(spin)).unwrap()
}

fn energy(world: &World) -> Real {
    world.bodies().map(|body| body.kinetic_energy() - body.mass() * world.gravity().dot(&body.center_of_mass())).sum()
}

/// The most by which the energy exceeds its start in the next four seconds.
fn gain(world: &mut World) -> Real {
    let (start, end, mut most) = (energy(world), world.time() + 4.0, 0.0);
    while world.time() < end {
        world.step();
        assert!(energy(world).is_finite());
        most = Real::max(energy(world) - start, most);
    }
    most
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Hinge,
    StoppedHinge,
    Rod,
    Weld,
    Slider,
    Strut { stiffness: Real, damping: Real },
}

fn join(world: &mut World, kind: Kind, [a, b]: [BodyId; 2]) {
    let [from, to] = [a, b].map(|body| world.body(body).unwrap().position());
    let (middle, axis) = (0.5 * (from + to), to - from);
    match kind {
        Kind::Hinge => _ = world.add_constraint(Revolute::at(middle).between(a, b)).unwrap(),
        Kind::StoppedHinge => _ = world.add_constraint(Revolute::at(middle).limits(-0.1, 0.1).between(a, b)).unwrap(),
        Kind::Rod => _ = world.add_constraint(Distance::local([0.0; 2], [0.0; 2]).between(a, b)).unwrap(),
        Kind::Weld => _ = world.add_constraint(Lock::at(middle).between(a, b)).unwrap(),
        Kind::Slider => _ = world.add_constraint(Prismatic::at(to, axis).limits(-0.2, 0.2).between(a, b)).unwrap(),
        Kind::Strut { stiffness, damping } => {
            let strut = Wheel::at(to, axis).suspension(Softness::new(stiffness, damping));
            world.add_constraint(strut.between(a, b)).unwrap();
        }
    }
}

/// Discs 1 m apart in a random tree, whose root is the body at the origin. They turn about it as one.
fn grow_tree(world: &mut World, root: BodyId, dice: &mut Dice, kinds: &[Kind], ratios: [Real; 2], spin: Real) {
    let mut last = [root; 2];
    for _ in 0..dice.pick(&[2, 3, 6, 12]) {
        let parent = dice.pick(&last);
        let at = world.body(parent).unwrap().position() + Rotation::new(TAU * dice.share()) * Vector::x();
        let mass = dice.pick(&[1.0, 1.0, ratios[0].sqrt(), ratios[0]]);
        let radius = 0.5 / dice.pick(&[1.0, ratios[1].sqrt(), ratios[1]]).sqrt();
        let disc = add_disc(world, at, mass, radius, spin);
        join(world, dice.pick(kinds), [parent, disc]);
        last = [last[1], disc];
    }
}

/// Trees of each kind of joint and of all kinds, by ratio of mass and of inertia. `run` gives the share of energy gained.
fn sweep(run: impl Fn(&mut Dice, &[Kind], [Real; 2], Real) -> Real) {
    let mut failures = Vec::new();
    for ratios in [[1.0, 1.0], [100.0, 1.0], [1.0, 100.0], [1e4, 1.0], [1.0, 1e4], [1e4, 1e4]] {
        let strut = Kind::Strut { stiffness: 2000.0 * ratios[0], damping: 0.0 };
        let all = [Kind::Hinge, Kind::StoppedHinge, Kind::Rod, Kind::Weld, Kind::Slider, strut];
        for (kinds, seed) in all.chunks(1).chain([&all[..]]).flat_map(|kinds| (0..6).map(move |seed| (kinds, seed))) {
            let gain = run(&mut Dice(seed as u64), kinds, ratios, RATES[seed % RATES.len()]);
            if gain > 0.03 {
                failures.push(format!("{kinds:?}, {ratios:?}, seed {seed}: {gain}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn hanging_linkages_gain_no_energy() {
    sweep(|dice, kinds, ratios, rate| {
        let mut world = world(GRAVITY, rate);
        let root = world.add_body(Body::fixed()).unwrap();
        grow_tree(&mut world, root, dice, kinds, ratios, 0.0);
        // Against a fall of one link's length.
        gain(&mut world) / (GRAVITY * world.bodies().map(|body| body.mass()).sum::<Real>())
    });
}

#[test]
fn free_and_pinned_spinners_gain_no_energy() {
    for is_pinned in [false, true] {
        sweep(|dice, kinds, ratios, rate| {
            let mut world = world(0.0, rate);
            let root = add_disc(&mut world, Vector::zeros(), 1.0, 0.5, 3.0);
            if is_pinned {
                world.add_constraint(Revolute::at([0.0; 2]).to_world(root)).unwrap();
            }
            grow_tree(&mut world, root, dice, kinds, ratios, 3.0);
            let start = energy(&world);
            gain(&mut world) / start
        });
    }
}

#[test]
fn a_light_hub_with_many_spokes_gains_no_energy() {
    let struts = [0.0, 40.0].map(|damping| Kind::Strut { stiffness: 2000.0, damping });
    let mut failures = Vec::new();
    for kind in [Kind::Hinge, Kind::Rod, Kind::Weld, Kind::Slider].into_iter().chain(struts) {
        for (mass, spokes) in [1.0, 0.05, 1e-3].into_iter().flat_map(|mass| [3u8, 5, 8, 16].map(|count| (mass, count)))
        {
            for rate in RATES {
                let mut world = world(0.0, rate);
                let hub = add_disc(&mut world, Vector::zeros(), mass, 0.3, 5.0);
                world.add_constraint(Revolute::at([0.0; 2]).to_world(hub)).unwrap();
                for index in 0..spokes {
                    let at = Rotation::new(TAU * Real::from(index) / Real::from(spokes)) * Vector::x();
                    let wheel = add_disc(&mut world, at, 1.0, 0.3, 5.0);
                    join(&mut world, kind, [hub, wheel]);
                }
                let start = energy(&world);
                let gain = gain(&mut world) / start;
                // A hub on hinges can rattle, which lifts the energy by up to 4.9%.
                if gain > if matches!(kind, Kind::Hinge) { 0.06 } else { 0.03 } {
                    failures.push(format!("{spokes} of {kind:?} on {mass} kg at {rate} Hz: {gain}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_tiny_bob_keeps_its_period_and_its_energy() {
    for (radius, rate) in [0.5, 0.05, 0.005].into_iter().flat_map(|radius| RATES.map(|rate| (radius, rate))) {
        let (mut world, start) = (world(GRAVITY, rate), 0.1);
        let bob = add_disc(&mut world, Rotation::new(start) * -Vector::y(), 1.0, radius, 0.0);
        world.add_constraint(Revolute::at([0.0; 2]).to_world(bob)).unwrap();
        let frequency = (GRAVITY / (1.0 + 0.5 * radius * radius)).sqrt() * (1.0 - start * start / 16.0);
        while world.time() < 10.0 {
            world.step();
            let angle = start + world.body(bob).unwrap().angle() as Real;
            let expected = start * (frequency * world.time() as Real).cos();
            assert!((angle - expected).abs() < 0.04 * start, "{radius} m at {rate} Hz: {angle}, not {expected}");
        }
    }
}

#[test]
fn taut_springs_do_not_spin_their_body_up() {
    for (stiffness, rate) in [1e2, 1e3, 1e4, 1e5, 1e7].into_iter().flat_map(|k| RATES.map(|rate| (k, rate))) {
        let mut world = world(0.0, rate);
        let body = Body::dynamic().mass(1.0).angle(0.05).shape(Shape::rectangle(1.0, 1.0));
        let body = world.add_body(body).unwrap();
        for side in [-1.0, 1.0] {
            let spring = LinearSpring::local([3.0 * side, 0.0], [0.5 * side, 0.0], stiffness).rest_length(1.0);
            world.add_constraint(spring.to_world(body)).unwrap();
        }
        while world.time() < 4.0 {
            world.step();
            // A symplectic step with (hω)² = 0.3 swings 4% wider than it starts.
            assert!(world.body(body).unwrap().angle().abs() < 0.05 * 1.05, "{stiffness} N/m at {rate} Hz");
        }
    }
}
