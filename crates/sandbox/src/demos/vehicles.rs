//! A car from the side, and one from above.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use jostle2d::Result;
use jostle2d::gameplay::assemblies::{Car, Stack};
use jostle2d::gameplay::{GroundFriction, Shatter, Vehicle};
use jostle2d::prelude::*;

use super::parts::{draw_flag, has_passed, loose, paint, scenery, slab};
use crate::script::{Controls, Script, Sight};
use crate::{Canvas, Color, Stage};

/// In metres: where the hills begin and end, and the distance between two heights.
const HILLS: (Real, Real) = (-30.0, 600.0);
const ELEMENT: Real = 0.5;

/// In m/s.
const HILL_SPEED: Real = 14.0;

/// In the frame of the chassis.
const COACHWORK: [[Real; 2]; 8] =
    [[-1.8, 0.1], [1.8, 0.1], [1.8, 0.55], [1.0, 0.75], [0.45, 1.35], [-0.9, 1.35], [-1.35, 0.78], [-1.8, 0.72]];
const WINDOW: [[Real; 2]; 4] = [[-1.1, 0.8], [0.72, 0.8], [0.37, 1.2], [-0.8, 1.2]];

#[derive(Clone, Debug)]
struct Hills(Car);

/// The groups of the car and of whole crates. Splinters pass through the car, or it would plough them into a heap and stick.
const CAR: u32 = 2;
const CRATES: u32 = 4;

fn flag() -> [Real; 2] {
    [HILLS.1 - 20.0, height_at(HILLS.1 - 20.0)]
}

/// Breaks the crates that the car has run into.
fn smash(world: &mut World) -> Result<()> {
    for event in world.take_events() {
        let Event::BeginContact(contact) = event else { continue };
        let in_group = |group| {
            contact.shapes.iter().filter_map(|&id| world.shape(id)).find(|shape| shape.filter().group() == group)
        };
        let Some((_, crate_)) = in_group(CAR).zip(in_group(CRATES)) else { continue };
        for splinter in Shatter::new(crate_.pose().position, 5).apply(world, crate_.body().id())? {
            let shapes: Vec<_> =
                world.body(splinter).into_iter().flat_map(|body| body.shapes()).map(|shape| shape.id()).collect();
            shapes
                .into_iter()
                .try_for_each(|id| world.shape_mut(id).map(|mut shape| shape.set_filter(Filter::new(1, !CAR))))?;
        }
    }
    Ok(())
}

/// Flat at the start, and wilder further on.
fn height_at(x: Real) -> Real {
    let wave = |length: Real| Rotation::new(TAU * x / length).sin();
    let wildness = ((x - 4.0) / 25.0).clamp(0.0, 1.0) * (1.0 + x / HILLS.1);
    wildness * (1.8 * wave(61.0) + 0.5 * wave(23.0) + 0.06 * wave(6.3))
}

pub(super) fn hills() -> Result<Stage> {
    let mut world = jostle2d::world().build()?;
    let heights = (0..=((HILLS.1 - HILLS.0) / ELEMENT) as u32).map(|i| height_at(HILLS.0 + ELEMENT * i as Real));
    let ground = Shape::heightfield(heights, ELEMENT).position([HILLS.0, 0.0]).friction(0.9);
    world.add_body(Body::fixed().shape(ground).user_data(Color::hex(0x27443c).tint()))?;
    scenery(&mut world, [HILLS.0, HILLS.1 - 1.0].map(|x| slab([x, -10.0], [x + 1.0, 20.0])))?;
    let crate_ = loose(
        Shape::rectangle(1.0, 1.0).density(0.6).friction(0.9).filter(Filter::new(CRATES, !0)),
        [0.0, 0.0],
        Color::WOOD,
    );
    for x in [7.0, 66.0, 150.0, 260.0, 400.0] {
        Stack::pyramid(crate_.clone(), 3).at([x, height_at(x) + 0.3]).add_to(&mut world)?;
    }

    let car =
        Car::at([0.0, 0.0], 3.6).wheel_radius(0.55).density(30.0).filter(Filter::new(CAR, !0)).add_to(&mut world)?;
    paint(&mut world, car.group(), Color::STEEL)?;
    let mut chassis = world.body_mut(car.chassis())?;
    chassis.set_user_data(Color::RED.tint());
    // Or else the wheels, spinning up in a jump, would turn it over.
    chassis.set_angular_damping(4.0)?;
    chassis.add_shape(Shape::polygon(COACHWORK, &[WINDOW.to_vec()]).density(2.0).filter(Filter::new(CAR, !CAR)))?;
    Ok(Stage::new(world, Hills(car)))
}

/// Whether the user has left all of these in the world.
fn is_whole(world: &World, constraints: &[ConstraintId]) -> bool {
    constraints.iter().all(|&id| world.constraint(id).is_some())
}

impl Script for Hills {
    fn step(&mut self, world: &mut World, Controls { keys, .. }: &Controls) -> Result<()> {
        let car = &self.0;
        if let Some(chassis) = world.body(car.chassis()).filter(|_| is_whole(world, car.group().constraints())) {
            let (pose, place) = (chassis.pose(), chassis.position());
            if keys.up && pose.rotation.cos() < 0.3 {
                car.group().rotate(world, -pose.angle(), place)?;
                car.group().translate(world, [0.0, 1.5])?;
            }
            match keys.left != keys.right || keys.down {
                true => car.drive(world, if keys.down { 0.0 } else { HILL_SPEED * keys.sideways() })?,
                false => car.coast(world)?,
            }
        }
        world.step();
        smash(world)
    }

    fn is_finished(&self, world: &World) -> bool {
        has_passed(world, self.0.chassis(), flag())
    }

    fn draw_behind(&self, _: Sight<'_>, canvas: &mut dyn Canvas) {
        draw_flag(flag(), canvas);
    }

    fn status(&self, world: &World) -> Option<String> {
        let chassis = world.body(self.0.chassis())?;
        Some(format!("{:.0} km/h    {:.0} m", 3.6 * chassis.velocity().norm(), chassis.position().x.max(0.0)))
    }

    fn hero(&self) -> Option<BodyId> {
        Some(self.0.chassis())
    }
}

/// In newtons, for a car of a tonne.
const ENGINE: Real = 8000.0;
const BRAKES: Real = 12_000.0;

/// In radians, and radians a second: the wheels' full lock, and how fast they get there.
const LOCK: Real = 0.5;
const STEERING_RATE: Real = 3.0;

/// In m/s: a wheel that slips sideways faster than this leaves marks.
const SKID_SPEED: Real = 1.0;
const MOST_MARKS: usize = 800;

#[derive(Clone, Debug)]
struct TopDown {
    car: Vehicle,
    steering: Real,
    marks: VecDeque<[Vector; 2]>,
}

pub(super) fn top_down() -> Result<Stage> {
    let mut world = jostle2d::world().gravity([0.0, 0.0]).build()?;
    let fence = Shape::closed_chain(Aabb::new([-34.0, -22.0], [34.0, 22.0]).corners()).restitution(0.3);
    let island = Body::fixed().shape(Shape::capsule(26.0, 4.5).restitution(0.3));
    world.add_body(island.user_data(Color::hex(0x27443c).tint()))?;
    scenery(&mut world, [fence])?;
    let cones = (0..7u8).map(|i| loose(Shape::circle(0.5), [7.0 * Real::from(i) - 21.0, 13.0], Color::ORANGE));
    let crate_at = |i: u8| [14.0 + 1.5 * Real::from(i % 4), -16.0 + 1.5 * Real::from(i / 4)];
    let crates = (0..20).map(|i| loose(Shape::rectangle(1.4, 1.4), crate_at(i), Color::WOOD));
    for body in cones.chain(crates) {
        let body = world.add_body(body.mass(20.0))?;
        world.add_constraint(GroundFriction::new(6.0).to_world(body))?;
    }

    let chassis = loose(Shape::rounded_rectangle(4.2, 2.0, 0.5), [-18.0, -13.0], Color::RED).mass(1000.0);
    let chassis = world.add_body(chassis.linear_damping(0.25))?;
    let car = Vehicle::new(&mut world, chassis, [1.0, 0.0])?;
    Ok(Stage::new(world, TopDown { car, steering: 0.0, marks: VecDeque::new() }))
}

impl TopDown {
    fn wheels(&self, chassis: Pose) -> impl Iterator<Item = Pose> + use<> {
        let axles = [(-1.3, 0.0), (1.3, self.steering)].into_iter();
        axles.flat_map(move |(x, angle)| [-1.0, 1.0].map(|y| chassis * Pose::new([x, y], angle)))
    }
}

impl Script for TopDown {
    fn step(&mut self, world: &mut World, Controls { keys, .. }: &Controls) -> Result<()> {
        if is_whole(world, &self.car.tires()) {
            let turn = STEERING_RATE * world.dt();
            self.steering += (-LOCK * keys.sideways() - self.steering).clamp(-turn, turn);
            let is_braking = keys.down && self.car.speed(world)? > 0.5;
            let throttle = if keys.down && !is_braking { -0.5 } else { Real::from(u8::from(keys.up)) };
            self.car.set_steering(world, self.steering)?;
            self.car.set_engine_force(world, ENGINE * throttle)?;
            self.car.set_brake_force(world, if is_braking { BRAKES } else { 0.0 })?;
        }
        world.step();
        let Some(chassis) = world.body(self.car.chassis()) else { return Ok(()) };
        for Pose { position: wheel, rotation } in self.wheels(chassis.pose()) {
            let velocity = chassis.velocity_at(wheel);
            if (rotation.inverse() * velocity).y.abs() > SKID_SPEED {
                self.marks.push_back([wheel - velocity * world.dt(), wheel]);
            }
        }
        self.marks.drain(..self.marks.len().saturating_sub(MOST_MARKS));
        Ok(())
    }

    fn draw_behind(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let width = 0.35 / canvas.pixel();
        self.marks
            .iter()
            .for_each(|&[from, to]| canvas.line(from, to, width, Color::STEEL.mix(Color::BACKGROUND, 0.6)));
        let Some(chassis) = sight.pose(self.car.chassis()) else { return };
        for wheel in self.wheels(chassis) {
            canvas.line(wheel.to_world([-0.45, 0.0]), wheel.to_world([0.45, 0.0]), width, Color::STEEL);
        }
    }

    fn takes_keys(&self) -> bool {
        true
    }

    fn draw_in_front(&self, sight: Sight<'_>, canvas: &mut dyn Canvas) {
        let Some(chassis) = sight.pose(self.car.chassis()) else { return };
        let windscreen = [[0.3, -0.65], [1.0, -0.8], [1.0, 0.8], [0.3, 0.65]].map(|corner| chassis.to_world(corner));
        canvas.fill(&windscreen, Color::GROUND);
        canvas.stroke(&windscreen, true, 1.0, Color::GROUND);
    }

    fn status(&self, world: &World) -> Option<String> {
        self.car.speed(world).ok().map(|speed| format!("{:.0} km/h", 3.6 * speed.abs()))
    }
}
