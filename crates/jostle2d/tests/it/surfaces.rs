//! One-way shapes, conveyors, teams and the hooks within a step.

use std::f32::consts::PI;

use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d::{ContactEdit, ShapeRef};

use crate::support::{GRAVITY, Shorthands, assert_at, assert_near, ball, grounded, kinds, unit_box, weightless};

/// Its top is at y = 2.
fn ledges() -> [Shape; 4] {
    [
        Shape::rectangle(12.0, 0.2).position([0.0, 1.9]).one_way([0.0, 1.0]),
        Shape::rectangle(12.0, 0.2).position([0.0, 1.9]).angle(PI).one_way([0.0, -3.0]),
        Shape::line(12.0).position([0.0, 2.0]).one_way([0.0, 1.0]),
        Shape::grid(24, 1, [0.5, 0.5], |_, _| true).position([-6.0, 1.5]).one_way([0.0, 1.0]),
    ]
}

#[test]
fn a_jump_lands_on_a_one_way_ledge_only_if_it_clears_it() {
    for (ledge, jumper) in
        ledges().into_iter().flat_map(|ledge| [(ledge.clone(), unit_box(0.1, 0.5)), (ledge, ball(0.1, 0.5))])
    {
        for (height, rest) in [(1.3, 0.5), (1.9, 0.5), (2.1, 2.5), (60.0, 2.5)] {
            let (mut world, _) = grounded();
            world.add(Body::fixed().shape(ledge.clone()));
            let body = world.add(jumper.clone().velocity([0.0, (2.0 * GRAVITY * height).sqrt()]));
            let top = (0..500).map(|_| (world.step(), world.get(body).position().y).1).fold(0.0, Real::max);
            assert_near(top, 0.5 + height, 0.01 * height + 0.02);
            assert_at(world.get(body).position(), [0.1, rest], 0.01);
        }
    }
}

#[test]
fn a_one_way_ledge_blocks_nothing_from_the_side() {
    for (ledge, speed) in ledges().into_iter().flat_map(|ledge| [(ledge.clone(), 5.0), (ledge, 200.0)]) {
        let mut world = weightless();
        world.add(Body::fixed().shape(ledge));
        let body = world.add(unit_box(-8.0, 2.2).velocity([speed, 0.0]));
        assert!(world.run(200).is_empty());
        assert_at(world.get(body).position() / speed, [200.0 / 60.0 - 8.0 / speed, 2.2 / speed], 1e-3);
    }
}

#[test]
fn one_step_of_dropping_goes_through_one_ledge_and_lands_on_the_next() {
    for ledge in ledges() {
        let (mut world, _) = grounded();
        for y in [0.0, 2.0] {
            world.add(Body::fixed().position([0.0, y]).shape(ledge.clone()));
        }
        let body = world.add(unit_box(0.0, 4.5));
        world.run(60);
        world.edit_shape(body).set_drops_through(true);
        world.step();
        world.edit_shape(body).set_drops_through(false);
        world.run(120);
        assert_at(world.get(body).position(), [0.0, 2.5], 0.01);
    }
}

#[test]
fn a_hanging_one_way_plank_catches_a_faller() {
    let (mut world, _) = grounded();
    let plank = Body::dynamic().locks(Locks::all()).shape(Shape::rectangle(4.0, 0.5).one_way([0.0, 1.0]));
    world.add(plank.position([0.0, 1.75]));
    let body = world.add(unit_box(0.0, 5.0));
    world.run(180);
    assert_near(world.get(body).position().y, 2.5, 0.01);
}

#[test]
fn a_conveyor_pulls_with_coulombs_force_up_to_the_sum_of_the_speeds_on_every_solver() {
    let builders = [
        jostle2d::world(),
        World::builder(Spook::default()),
        World::builder(Direct::around(Soft::default()).taking_all()),
    ];
    for (builder, (belt, own)) in builders.iter().flat_map(|b| [(b, (2.0, 0.0)), (b, (-3.0, 1.0)), (b, (0.0, 2.0))]) {
        let mut world = builder.clone().gravity([0.0, -GRAVITY]).build().unwrap();
        world.add(Body::fixed().shape(Shape::plane().friction(0.4).surface_velocity(belt)));
        let shape = Shape::rectangle(2.0, 1.0).friction(0.4).surface_velocity(own);
        let body = world.add(Body::dynamic().position([0.0, 0.5]).shape(shape));
        world.run(15);
        assert_near(world.get(body).velocity().x, 0.5 * (belt + own), 0.08);
        world.run(100);
        assert_near(world.get(body).velocity().x, belt + own, 0.01);
    }
}

#[test]
fn a_contact_materials_conveyor_starts_a_sleeper_and_keeps_it_awake_however_slow() {
    let (mut world, _) = grounded();
    let body = world.add(unit_box(0.0, 0.5));
    world.run(60);
    world.set_default_contact_material(ContactMaterial::new().surface_velocity(0.01)).unwrap();
    world.run(600);
    assert_near(world.get(body).position().x, 0.1, 0.002);
}

#[test]
fn a_team_overrules_groups_and_masks() {
    for (mask, teams, collide) in [(0, [3, 3], true), (1, [-3, -3], false), (1, [-3, -4], true), (0, [3, 4], false)] {
        let mut world = weightless();
        let disc = |team: i32| Shape::circle(0.5).filter(Filter::new(1, mask).with_team(team));
        world.add(Body::fixed().shape(disc(teams[0])));
        let body = world.add(Body::dynamic().position([-2.0, 0.0]).velocity([40.0, 0.0]).shape(disc(teams[1])));
        world.run(10);
        assert_eq!(world.get(body).position().x < 0.0, collide);
    }
}

#[derive(Default)]
struct Rules {
    vetoes: bool,
    disables: bool,
    friction: Option<Real>,
    restitution: Option<Real>,
    asked: usize,
}

impl Hooks for Rules {
    fn allow_pair(&mut self, a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
        assert!(a.is_hooked() || b.is_hooked());
        self.asked += 1;
        !self.vetoes
    }

    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        assert_eq!((contact.shapes()[0].is_hooked(), contact.patch().normal().y.round()), (true, 1.0));
        assert!(contact.set_friction(-1.0).is_err());
        contact.set_friction(self.friction.unwrap_or(contact.friction())).unwrap();
        contact.set_restitution(self.restitution.unwrap_or(contact.restitution())).unwrap();
        if self.disables {
            contact.disable();
        }
    }
}

/// A floor whose top is at y = 0.
fn hooked_floor(is_hooked: bool) -> World {
    let mut world = crate::support::open_air();
    world.add(Body::fixed().position([0.0, -0.05]).shape(Shape::rectangle(100.0, 0.1).hooked(is_hooked)));
    world
}

#[test]
fn a_vetoed_pair_passes_silently_at_any_speed_and_only_hooked_shapes_are_asked() {
    for (speed, is_hooked) in [(0.0, true), (200.0, true), (200.0, false)] {
        let (mut world, mut rules) = (hooked_floor(is_hooked), Rules { vetoes: true, ..Rules::default() });
        let body = world.add(unit_box(0.0, 1.0).velocity([0.0, -speed]));
        let events: usize = (0..60).map(|_| (world.step_with(&mut rules), world.events().len()).1).sum();
        assert_eq!((events == 0, rules.asked > 0), (is_hooked, is_hooked));
        assert_near(world.get(body).position().y, if is_hooked { -4.0 - speed } else { 0.5 }, 0.05);
    }
}

#[test]
fn a_disabled_contact_ends_and_begins_again() {
    let (mut world, mut rules) = (hooked_floor(true), Rules { disables: true, ..Rules::default() });
    let body = world.add(unit_box(0.0, 0.5));
    world.run(10);
    world.step_with(&mut rules);
    assert_eq!(kinds(&world.take_events()), ["end"]);
    assert_near(world.get(body).velocity().y, -GRAVITY / 60.0, 1e-3);
    assert_eq!(kinds(&world.run(10)), ["begin"]);
}

#[test]
fn an_edit_of_friction_lasts_for_its_step() {
    let (mut world, mut rules) = (hooked_floor(true), Rules { friction: Some(0.1), ..Rules::default() });
    let body = world.add(unit_box(0.0, 0.5).velocity([10.0, 0.0]));
    (0..60).for_each(|_| world.step_with(&mut rules));
    assert_near(world.get(body).velocity().x, 9.0, 0.02);
    world.run(60);
    assert_near(world.get(body).velocity().x, 6.0, 0.04);
}

#[test]
fn an_edit_of_restitution_makes_a_bounce() {
    let (mut world, mut rules) = (hooked_floor(true), Rules { restitution: Some(0.5), ..Rules::default() });
    let body = world.add(ball(0.0, 2.0).gravity_scale(0.0).velocity([0.0, -8.0]));
    (0..30).for_each(|_| world.step_with(&mut rules));
    assert_near(world.get(body).velocity().y, 4.0, 0.01);
}

/// Notes the normal of each contact.
struct Normals(Vec<Vector>);

impl Hooks for Normals {
    fn allow_pair(&mut self, a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
        a.is_hooked() && !b.is_hooked()
    }

    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        assert_eq!(contact.shapes().map(|shape| shape.is_hooked()), [true, false]);
        self.0.push(contact.patch().normal());
    }
}

#[test]
fn the_hooked_shape_comes_first_whichever_face_the_contact_is_on() {
    let (slab, point) = (Shape::rectangle(2.0, 1.0), Shape::regular_polygon(4, 0.5));
    for [below, above] in [[&slab, &point], [&point, &slab]] {
        for is_above in [false, true] {
            let (mut world, mut normals) = (crate::support::open_air(), Normals(Vec::new()));
            let upright =
                |shape: &Shape, y| Body::dynamic().position([0.0, y]).shape(shape.clone()).locks(Locks::all());
            let bodies = [world.add(upright(below, 0.0)), world.add(upright(above, 0.85).locks(Locks::X))];
            world.edit_shape(bodies[usize::from(is_above)]).set_hooked(true);
            world.step_with(&mut normals);
            assert_eq!(normals.0, [Vector::new(0.0, if is_above { -1.0 } else { 1.0 })]);
        }
    }
}

struct Belt(Real);

impl Hooks for Belt {
    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        contact.set_surface_velocity(self.0).unwrap();
    }
}

#[test]
fn a_floor_becomes_a_belt_by_an_edit_or_by_a_hook() {
    for is_hooked in [false, true] {
        let mut world = hooked_floor(is_hooked);
        let floor = world.bodies().next().unwrap().id();
        let body = world.add(unit_box(0.0, 0.5));
        world.run(5);
        world.edit_shape(floor).set_surface_velocity(if is_hooked { 0.0 } else { 2.0 }).unwrap();
        (0..90).for_each(|_| world.step_with(&mut Belt(2.0)));
        assert_near(world.get(body).velocity().x, 2.0, 0.01);
    }
}
