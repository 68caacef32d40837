//! Each measure and each goal, solved directly, against its closed form.

use jostle2d::constraints::{Constraint, Ends};
use jostle2d::dynamics::{Equation, Goal, Measure, Row, persist};
use jostle2d::prelude::*;

use crate::rigs::disc;
use crate::support::{GRAVITY, Shorthands, assert_below, assert_near, direct, joint_error};

/// A world with one disc at the origin, of 2 kg and 1 kg·m².
fn one_disc() -> (World, BodyId) {
    let mut world = direct();
    let body = world.add(disc([0.0, 0.0], 1.0, 2.0));
    (world, body)
}

fn run_directly(world: &mut World, steps: usize) {
    world.run(steps);
    assert_eq!(world.split(), [1, 0, 0]);
}

#[test]
fn points_with_a_capped_force_give_way_along_the_pull() {
    let (mut world, body) = one_disc();
    world.set_gravity([6.0, -8.0]).unwrap();
    world.add_constraint(Revolute::at([0.0, 0.0]).to_world(body).max_force(5.0)).unwrap();
    run_directly(&mut world, 60);
    assert_below("the velocity's error", (world.get(body).velocity() - Vector::new(4.5, -6.0)).norm(), 0.05);
}

#[test]
fn an_offset_slides_down_its_axis_to_its_limit() {
    let (mut world, body) = one_disc();
    let slider = world.join(Prismatic::at([0.0, 0.0], [0.8, -0.6]).limits(-1.0, 5.0), None, body);
    run_directly(&mut world, 60);
    assert_near("the speed", world.get(body).velocity().norm(), 0.6 * GRAVITY, 0.001);
    assert_below("the error", world.worst(60, joint_error), 0.001);
    assert_near("the travel", world.constraint(slider).unwrap().translation().unwrap(), 5.0, 0.001);
}

#[test]
fn a_rope_lets_a_body_fall_and_then_stops_it() {
    let (mut world, body) = one_disc();
    let rope = world.join(Distance::at([0.0, 1.0], [0.0, 0.0]).rope(3.0), None, body);
    run_directly(&mut world, 30);
    assert_near("the speed", world.get(body).velocity().y, -0.5 * GRAVITY, 0.001);
    assert_below("the error", world.worst(60, joint_error), 0.001);
    assert_near("the force", world.constraint(rope).unwrap().reaction_force().y, 2.0 * GRAVITY, 0.01);
}

#[test]
fn a_motor_feels_the_inertia_behind_a_gear() {
    let (mut world, driver) = one_disc();
    let driven = world.add(disc([3.0, 0.0], 1.0, 2.0));
    world.join(Revolute::at([0.0, 0.0]).motor(Motor::speed(100.0, 5.0)), None, driver);
    world.join(Revolute::at([3.0, 0.0]), None, driven);
    world.join(Gear::new(-2.0), driver, driven);
    run_directly(&mut world, 120);
    assert_near("the driver's spin", world.get(driver).angular_velocity(), 2.0, 0.002);
    assert_near("the driven spin", world.get(driven).angular_velocity(), -4.0, 0.004);
}

#[test]
fn a_pulley_makes_an_atwood_machine() {
    let (mut world, light) = one_disc();
    let heavy = world.add(disc([3.0, 0.0], 1.0, 6.0));
    world.join(Pulley::new([0.0, 10.0], [3.0, 10.0]), light, heavy);
    run_directly(&mut world, 60);
    assert_near("the speed", world.get(light).velocity().y, 0.5 * GRAVITY, 0.005);
}

#[test]
fn a_soft_hinge_sags_by_weight_over_stiffness() {
    let (mut world, body) = one_disc();
    world.add_constraint(Revolute::at([0.0, 0.0]).to_world(body).softness(Softness::new(200.0, 40.0))).unwrap();
    run_directly(&mut world, 180);
    assert_near("the sag", -world.get(body).position().y, 2.0 * GRAVITY / 200.0, 0.0001);
}

#[test]
fn an_undamped_spring_keeps_its_swing() {
    let (mut world, body) = one_disc();
    world.join(LinearSpring::at([0.0, 5.0], [0.0, 0.0], 40.0), None, body);
    run_directly(&mut world, 600);
    assert_near("the depth", world.worst(120, |world| -world.get(body).position().y), 4.0 * GRAVITY / 40.0, 0.01);
}

/// Keeps B on the line y = −steepness · x.
#[derive(Clone, Debug)]
struct Diagonal {
    steepness: Real,
}

persist!(Diagonal { steepness });

impl Constraint for Diagonal {
    const NAME: &'static str = "diagonal";

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let normal = Vector::new(self.steepness, 1.0);
        let row = Row::new([Vector::zeros(), normal], [0.0; 2], normal.dot(&ends.b.body.center.rounded()));
        [Equation::new("line", Measure::Raw(row), Goal::Hold(0.0))]
    }

    fn is_renewed_each_step(&self) -> bool {
        true
    }
}

#[test]
fn a_raw_row_holds() {
    let (mut world, body) = one_disc();
    world.join(Diagonal { steepness: 1.0 }, None, body);
    run_directly(&mut world, 60);
    assert_near("the speed", world.get(body).velocity().x, 0.5 * GRAVITY, 0.005);
    assert_near("x + y", world.get(body).position().sum(), 0.0, 0.001);
}
