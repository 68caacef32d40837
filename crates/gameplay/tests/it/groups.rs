use jostle2d_constraints::{
    Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring, Target, Wheel,
};
use jostle2d_dynamics::{Goal, Measure};
use jostle2d_gameplay::Group;
use jostle2d_gameplay::assemblies::{Chain, Ragdoll};
use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::{Body, Connect, Shape, World};

use crate::support::{GRAVITY, assert_near, run, world};

/// One of every kind of constraint, each to the world and between two bodies, after they have moved for a while.
fn machine(world: &mut World) -> Group {
    let mut group = Group::new();
    for index in 0..20 {
        let at = Vector::new(5.0 * index as Real, 1.0);
        let [a, b] = [-1.0, 1.0].map(|x| {
            let body = Body::dynamic().position(at + Vector::x() * x).angle(0.3 * x).angular_velocity(x);
            world
                .add_body(body.shape(Shape::rectangle(0.5, 0.3).position([0.1, 0.2])))
                .inspect(|&id| group.add_body(id))
                .unwrap()
        });
        macro_rules! add {
            ($kind:expr) => {
                world.add_constraint(if index < 10 { $kind.to_world(b) } else { $kind.between(a, b) })
            };
        }
        let above = at + Vector::y();
        let joint = match index % 10 {
            0 => add!(Revolute::at(at).limits(-0.2, 0.4)),
            1 => add!(Prismatic::at(at, [1.0, 1.0]).limits(-0.5, 0.5).motor(Motor::speed(0.0, 0.1))),
            2 => add!(Distance::at(above, at)),
            3 => add!(Lock::at(at)),
            4 => add!(Gear::new(2.0)),
            5 => add!(Wheel::at(at, [0.0, 1.0])),
            6 => add!(Pulley::new(above, above + Vector::x())),
            7 => add!(Target::at(at, 100.0)),
            8 => add!(LinearSpring::at(above, at, 3.0)),
            _ => add!(RotationalSpring::new(0.01)),
        };
        group.add_constraint(joint.unwrap());
    }
    run(world, 20, &mut ());
    // A target's equation is a step old until it is edited.
    world.constraint_mut(group.constraints()[17]).unwrap().edit(|_: &mut Target| {}).unwrap();
    group
}

#[test]
fn every_kind_of_constraint_measures_the_same_after_a_move_a_turn_and_a_scaling() {
    let mut before = world([0.0, -GRAVITY]);
    let group = machine(&mut before);
    let mut after = before.clone();
    group.rotate(&mut after, 2.0, [3.0, 1.0]).and(group.scale(&mut after, 1.5, [3.0, 1.0])).unwrap();
    group.translate(&mut after, [-7.0, 4.0]).unwrap();

    for &id in group.bodies() {
        let (old, new) = (before.body(id).unwrap(), after.body(id).unwrap());
        let expected = Vector::new(-4.0, 5.0) + Rotation::new(2.0) * (old.position() - Vector::new(3.0, 1.0)) * 1.5;
        assert!((new.position() - expected).norm() < 1e-4);
        assert_near(new.mass() / old.mass(), 2.25, 1e-5);
    }
    for &id in group.constraints() {
        let (old, new) = (before.constraint(id).unwrap(), after.constraint(id).unwrap());
        assert_near(new.angle(), old.angle(), 1e-5);
        for (was, is) in old.equations().zip(new.equations()) {
            let factor = if matches!(was.measure, Measure::Angle { .. }) { 1.0 } else { 1.5 };
            assert_near(new.equation_value(was.name).unwrap(), factor * old.equation_value(was.name).unwrap(), 2e-4);
            match (was.goal, is.goal) {
                (Goal::Hold(was), Goal::Hold(is))
                | (Goal::Spring(was), Goal::Spring(is))
                | (Goal::Range(_, was), Goal::Range(_, is)) => assert_eq!(is, was * factor),
                (was, is) => assert_eq!(was, is),
            }
        }
    }
}

#[test]
fn nested_groups_move_once_and_are_removed_together() {
    let mut world = world([0.0, -GRAVITY]);
    let bystander = world.add_body(Body::fixed()).unwrap();
    let (rope, doll) = (
        Chain::new([0.0, 5.0], [0.0, 3.0], 4).add_to(&mut world).unwrap(),
        Ragdoll::new([5.0, 0.0], 1.8).add_to(&mut world).unwrap(),
    );
    let mut all = Group::new();
    [&rope, &doll, &rope].into_iter().for_each(|group| all.add_group(group.clone()));
    world.remove_body(doll.bodies()[2]);
    all.translate(&mut world, [10.0, 0.0]).unwrap();
    run(&mut world, 30, &mut ());
    assert!((all.groups()[0].aabb(&world).center() - Vector::new(10.0, 4.0)).norm() < 0.01);
    all.remove(&mut world);
    assert_eq!(
        (world.bodies().map(|body| body.id()).collect::<Vec<_>>(), world.constraints().count()),
        (vec![bystander], 0)
    );
}
