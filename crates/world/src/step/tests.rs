//! Single stages, on the sets of a small world. The whole step is tested in the facade, where there are solvers.

use jostle2d_base::{Key, persist};
use jostle2d_constraints::Revolute;
use jostle2d_dynamics::{ContactForces, Motion, Problem, Solver};
use jostle2d_math::{Real, Vector};

use super::*;
use crate::{Body, Connect, Event, Shape};

/// Moves nothing, and says that every contact has borne this impulse and every equation this force.
#[derive(Clone, Debug)]
struct Steady {
    load: Real,
}

persist!(Steady { load });

impl Solver for Steady {
    fn name(&self) -> &'static str {
        "steady"
    }

    fn solve(&mut self, _: &Problem<'_>, _: &mut [Motion]) {}

    fn contact_forces(&self, _: u32) -> ContactForces {
        ContactForces::new([0.0; 2], 0.0, self.load)
    }

    fn equation_force(&self, _: u32, _: usize) -> Vector {
        Vector::new(self.load, 0.0)
    }
}

/// A ball of 2 kg and 0.5 m on a plane, and its slot.
fn ball_on_plane(dress: fn(Shape) -> Shape) -> (World, usize) {
    let mut world = World::builder(Steady { load: 3.0 }).gravity([0.0, -10.0]).dt(0.01).build().unwrap();
    world.add_body(Body::fixed().shape(dress(Shape::plane()))).unwrap();
    let ball = Body::dynamic().mass(2.0).position([0.0, 0.5]).shape(dress(Shape::circle(0.5)));
    let ball = world.add_body(ball).unwrap();
    (world, ball.slot() as usize)
}

#[test]
fn a_force_is_an_acceleration_for_one_step() {
    let (mut world, ball) = ball_on_plane(|shape| shape);
    world.body_mut(world.bodies.records.id(ball as u32)).unwrap().apply_force([6.0, 0.0]).unwrap();
    for expected in [3.0, 0.0] {
        forces::apply_forces(&mut world.graph(), 0.0);
        assert_eq!(world.bodies.states[ball].acceleration, Vector::new(expected, -10.0));
    }
}

#[test]
fn the_narrow_phase_makes_a_contact_and_its_speed_picks_the_friction() {
    let (mut world, ball) = ball_on_plane(|shape| shape.friction(0.25).static_friction(1.0));
    world.space.find_pairs();
    update_contacts(&mut HookedGraph::new(&mut world, &mut ()));
    assert_eq!(world.contacts.active.count(), 1);
    for (speed, friction) in [(0.0, 1.0), (1.0, 0.25), (0.001, 1.0)] {
        world.bodies.states[ball].velocity.x = speed;
        friction::choose_friction(&mut world.contacts, &world.bodies.states, &world.settings);
        assert_eq!(world.contacts.all[0].friction, friction);
    }
}

#[test]
fn rolling_resistance_is_bounded_by_the_load() {
    let (mut world, ball) = ball_on_plane(|shape| shape.rolling_resistance(0.1));
    world.step();
    world.bodies.states[ball].angular_velocity = 100.0;
    friction::resist_rolling(&mut world.contacts, &mut world.bodies, &*world.solver, 0.01);
    assert!((world.bodies.loads[ball as u32].applied.z + 0.1 * 0.5 * 3.0 / 0.01).abs() < 1e-4);
}

#[test]
fn a_motion_is_carried_out_within_the_cap_on_speed() {
    let (mut world, ball) = ball_on_plane(|shape| shape);
    world.bodies.motions[ball] = Motion::steady(Vector::x(), 2.0, 0.25);
    world.bodies.motions[ball].velocity.x = 1e6;
    motion::move_bodies(&mut world.bodies, &mut world.space, &world.settings);
    let state = world.bodies.states[ball];
    assert_eq!((state.center.rounded(), state.angle()), (Vector::new(0.25, 0.5), 0.5));
    assert!((state.velocity.x / world.settings.max_speed - 1.0).abs() < 1e-6);
}

#[test]
fn a_bounce_is_withheld_from_the_solver_and_bends_the_motion() {
    let (mut world, ball) = ball_on_plane(|shape| shape.restitution(0.5));
    world.set_gravity_enabled(false);
    world.body_mut(world.bodies.records.id(ball as u32)).unwrap().set_velocity([0.0, -4.0]).unwrap();
    world.space.find_pairs();
    update_contacts(&mut HookedGraph::new(&mut world, &mut ()));
    let mut impacts = Impacts::default();
    impacts.withhold(&mut world.graph());
    assert!(!world.contacts.active_list.is_active(0));

    world.bodies.motions[ball] = Motion::steady(Vector::new(0.0, -4.0), 0.0, 0.01);
    impacts.give_back(&mut world.contacts);
    impacts.resolve(&mut HookedGraph::new(&mut world, &mut ()));
    let Motion { velocity, shift, .. } = world.bodies.motions[ball];
    assert!((velocity.y - 2.0).abs() < 1e-4 && (shift.y - 0.02).abs() < 1e-4, "{velocity:?} {shift:?}");
}

#[test]
fn a_touch_and_an_overlap_are_each_reported_once() {
    let (mut world, _) = ball_on_plane(|shape| shape);
    world.add_body(Body::fixed().position([0.0, 1.2]).shape(Shape::circle(0.5).sensor(true))).unwrap();
    world.space.find_pairs();
    update_contacts(&mut HookedGraph::new(&mut world, &mut ()));
    for _ in 0..2 {
        touching::report_touches(&mut world.graph());
        sense(&mut world.graph());
    }
    assert!(matches!(world.events(), [Event::BeginContact(_), Event::BeginSensor(_)]), "{:?}", world.events());
}

#[test]
fn a_joint_breaks_only_above_its_force() {
    for (break_force, is_left) in [(3.1, true), (2.9, false)] {
        let (mut world, ball) = ball_on_plane(|shape| shape);
        let hinge = Revolute::at([0.0, 0.5]).to_world(world.bodies.records.id(ball as u32));
        let hinge = world.add_constraint(hinge).unwrap();
        world.step();
        world.constraint_mut(hinge).unwrap().set_break_force(break_force).unwrap();
        joints::break_overloaded(&mut world.graph());
        assert_eq!(world.constraint(hinge).is_some(), is_left);
    }
}

#[test]
fn an_island_sleeps_once_its_bodies_are_tired_and_wakes_as_one() {
    let (mut world, ball) = ball_on_plane(|shape| shape);
    let rider = world.add_body(Body::dynamic().position([0.0, 1.5]).shape(Shape::circle(0.5))).unwrap().slot();
    world.step();
    world.clock.steps = 3;
    for (tired, awake) in [(ball, 2), (rider as usize, 0)] {
        world.bodies.sleep_states[tired].still_time = world.settings.sleep_time;
        world.bodies.trends[tired as u32] = crate::body::Trend::AT_REST;
        sleep::put_resting_islands_to_sleep(&mut graph_of!(world), &mut world.particles);
        assert_eq!([world.bodies.awake.count(), world.contacts.active.count()], [awake; 2]);
    }
    world.graph().wake(rider);
    assert_eq!([world.bodies.awake.count(), world.contacts.active.count()], [2; 2]);
    world.validate().unwrap();
}
