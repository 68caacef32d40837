//! Copies of machines go on as their originals do, wherever they are put.

use jostle2d::constraints::{Constraint, Ends};
use jostle2d::dynamics::{Equation, persist};
use jostle2d::prelude::*;

use crate::support::{Shorthands, assert_at, ball, open_air};

/// A pair of lopsided bodies for each kind of constraint, and a box on a conveyor.
fn machine(world: &mut World) -> Vec<BodyId> {
    let (motor, mut bodies) = (Motor::speed(1.5, 8.0), Vec::new());
    for kind in 0..10u8 {
        let x = 8.0 * Real::from(kind);
        let wedge = Shape::convex([[-0.3, -0.2], [0.5, -0.1], [0.0, 0.3]]).position([0.1, 0.0]).angle(0.2);
        let (here, there) = ([x, 0.0], [x + 2.0, -1.0]);
        let [a, b] = [here, there].map(|place| {
            world.add(
                Body::dynamic()
                    .mass(1.0)
                    .position(place)
                    .angle(0.3)
                    .velocity([0.5, 0.0])
                    .angular_velocity(1.0)
                    .shape(wedge.clone()),
            )
        });
        world.add_constraint(Revolute::at([x - 0.2, 0.1]).limits(-0.9, 0.2).to_world(a)).unwrap();
        let added = match kind {
            0 => world.add_constraint(Revolute::at(there).motor(motor).limits(-0.1, 0.6).between(a, b)),
            1 => world.add_constraint(Prismatic::at(there, [1.0, 0.5]).motor(motor).limits(-0.1, 0.6).between(a, b)),
            2 => world.add_constraint(Distance::at(here, there).between(a, b)),
            3 => world.add_constraint(Lock::at(there).between(a, b)),
            4 => world.add_constraint(Gear::new(2.0).between(a, b)),
            5 => world.add_constraint(Wheel::at(there, [0.3, 1.0]).motor(motor).between(a, b)),
            6 => world.add_constraint(Pulley::new([x, 3.0], [x + 2.0, 3.0]).between(a, b)),
            7 => world.add_constraint(LinearSpring::at(here, there, 30.0).between(a, b)),
            8 => world.add_constraint(RotationalSpring::new(3.0).between(a, b)),
            _ => {
                bodies.push(world.add(Body::fixed().position([x + 1.0, 2.0]).shape(Shape::circle(0.5))));
                world.add_constraint(Cable::at(here, there).via([[x + 1.0, 4.0]]).between(a, b))
            }
        };
        added.unwrap();
        bodies.extend([a, b]);
    }
    bodies.push(world.add(Body::fixed().position([-9.0, 0.0]).shape(Shape::rectangle(6.0, 1.0).surface_velocity(1.0))));
    bodies.push(world.add(Body::dynamic().position([-9.0, 0.75]).shape(Shape::rectangle(1.0, 0.5))));
    bodies
}

#[test]
fn a_copy_in_another_world_moves_as_its_original_turned_or_mirrored() {
    for (is_mirrored, angle, head_start) in
        [(false, 0.0, 0), (true, 0.0, 0), (false, 1.0, 0), (false, 0.0, 10), (true, -2.0, 10)]
    {
        let mut world = open_air();
        let originals = machine(&mut world);
        world.run(head_start);
        // A copy does not have what the solver remembers of the last step.
        let mut world = jostle2d::loader().use_cache(false).load(&world.to_bytes()).unwrap();
        let prefab = world.prefab(&originals, [1.0, 2.0]).unwrap();
        let prefab = if is_mirrored { prefab.mirrored().unwrap() } else { prefab };
        let mut other = jostle2d::world().gravity(Rotation::new(angle) * world.gravity()).build().unwrap();
        let copies = other.add_prefab(&prefab, [-20.0, 30.0], angle).unwrap();
        assert_eq!(copies.constraints.len(), 20);

        world.run(30);
        other.run(30);
        let flip = Vector::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0);
        for (index, (&original, copy)) in originals.iter().zip(copies.bodies).enumerate() {
            println!("body {index}, mirrored: {is_mirrored}, angle {angle}");
            let tip = (world.get(original).to_world([1.0, 0.0]) - Vector::new(1.0, 2.0)).component_mul(&flip);
            assert_at(other.get(copy).to_world([flip.x, 0.0]), Pose::new([-20.0, 30.0], angle).to_world(tip), 0.02);
        }
    }
}

/// Of a user's own kind.
#[derive(Clone, Debug, PartialEq)]
struct Tether {
    rod: Distance,
}

persist!(Tether { rod });

impl Constraint for Tether {
    const NAME: &'static str = "tether";

    fn attach(&mut self, ends: &Ends<'_>) -> jostle2d::Result<()> {
        self.rod.attach(ends)
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        self.rod.equations(ends)
    }
}

#[test]
fn a_users_own_constraint_is_copied_and_one_to_an_outsider_is_not() {
    let mut world = open_air();
    let [post, bob, outsider] = [Body::fixed(), ball(0.0, -2.0), ball(0.0, -4.0)].map(|body| world.add(body));
    world.add_constraint(Tether { rod: Distance::at([0.0, 0.0], [0.0, -2.0]) }.between(post, bob)).unwrap();
    world.add_constraint(Lock::at([0.0, -3.0]).between(bob, outsider)).unwrap();
    let prefab = world.prefab(&[post, bob], [0.0, 0.0]).unwrap();
    let copies = world.add_prefab(&prefab, [5.0, 0.0], 0.0).unwrap();
    world.run(60);
    assert_at(world.get(copies.bodies[1]).position(), [5.0, -2.0], 0.005);
    assert_eq!(copies.constraints.len(), 1);

    let before = world.state_hash();
    assert!(prefab.mirrored().is_err() && world.prefab(&[bob, bob], [0.0, 0.0]).is_err());
    assert!(world.add_prefab(&prefab, [Real::NAN, 0.0], 0.0).is_err() && world.state_hash() == before);
}
