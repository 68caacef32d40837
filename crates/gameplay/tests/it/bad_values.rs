use jostle2d_base::{Error, Result};
use jostle2d_gameplay::assemblies::{Bridge, Car, Chain, Cradle, Mesh, Ragdoll, Stack};
use jostle2d_gameplay::{Blade, Character, DragTool, Explosion, GroundFriction, PointGravity, Vehicle, Water, Wind};
use jostle2d_math::{Aabb, Real};
use jostle2d_world::{Body, Connect, Shape, World};

use crate::support::{GRAVITY, world};

const NAN: Real = Real::NAN;

#[test]
fn a_bad_value_is_named_and_changes_nothing() {
    let mut room = world([0.0, -GRAVITY]);
    let ball = Body::dynamic().shape(Shape::circle(1.0));
    let sleeper = room.add_body(ball.clone().asleep(true)).unwrap();
    let doll = Ragdoll::new([9.0, 0.0], 1.8).add_to(&mut room).unwrap();
    let area = Aabb::new([0.0; 2], [1.0; 2]);
    type Attempt<'a> = &'a dyn Fn(&mut World) -> Result<()>;
    let attempts: [(&str, Attempt<'_>); _] = [
        ("width", &|world| Character::capsule(0.0, 1.0).add_to(world).map(drop)),
        ("height", &|world| Character::capsule(2.0, 1.0).add_to(world).map(drop)),
        ("max slope", &|world| Character::rectangle(1.0, 1.0).max_slope(45.0).add_to(world).map(drop)),
        ("up", &|world| Character::rectangle(1.0, 1.0).up([0.0; 2]).add_to(world).map(drop)),
        ("forward", &|world| Vehicle::new(world, sleeper, [0.0; 2]).map(drop)),
        ("deceleration", &|world| world.add_constraint(GroundFriction::new(-1.0).to_world(sleeper)).map(drop)),
        ("max force", &|world| DragTool::new().max_force(NAN).grab(world, [0.0; 2]).map(drop)),
        ("radius", &|world| Explosion::new([0.0; 2], 0.0, 1.0).apply(world).map(drop)),
        ("acceleration", &|_| PointGravity::new([0.0; 2], 1.0, NAN).map(drop)),
        ("area", &|_| Wind::new([0.0; 2])?.area(Aabb::EMPTY).map(drop)),
        ("drag", &|_| Water::new(area, 1.0)?.drag(-1.0).map(drop)),
        ("a line", &|world| Blade::line([0.0; 2], [0.0; 2]).slice_all(world).map(drop)),
        ("rows", &|world| Stack::new(ball.clone(), 2, usize::MAX).add_to(world).map(drop)),
        ("the body of a stack", &|world| Stack::pyramid(Body::fixed(), 3).add_to(world).map(drop)),
        ("links", &|world| Chain::new([0.0; 2], [1.0; 2], 0).add_to(world).map(drop)),
        ("density", &|world| Bridge::new([0.0; 2], [1.0; 2], 3).density(-1.0).add_to(world).map(drop)),
        ("position", &|world| Mesh::new([9.99999e17, 0.0], 300, 1, 1e10).density(1e-25).add_to(world).map(drop)),
        ("length", &|world| Car::at([0.0; 2], NAN).add_to(world).map(drop)),
        ("radius", &|world| Cradle::new([0.0; 2], 5, -1.0, 1.0).add_to(world).map(drop)),
        ("angle", &|world| doll.rotate(world, NAN, [0.0; 2])),
        ("mass", &|world| doll.scale(world, 5e-6, [0.0; 2])),
    ];
    let before = (room.state_hash(), room.constraints().count());
    for (expected, attempt) in attempts {
        let result = attempt(&mut room);
        assert!(matches!(result, Err(Error::Invalid { name, .. }) if name == expected), "{expected}: {result:?}");
        assert_eq!((room.state_hash(), room.constraints().count()), before, "{expected}");
    }
}

#[test]
fn a_stale_id_is_an_error() {
    let mut room = world([0.0, -GRAVITY]);
    let gone = room.add_body(Body::dynamic().shape(Shape::circle(1.0))).unwrap();
    let vehicle = Vehicle::new(&mut room, gone, [1.0, 0.0]).unwrap();
    let (mut hero, car) =
        (Character::capsule(1.0, 2.0).add_to(&mut room).unwrap(), Car::at([0.0; 2], 4.0).add_to(&mut room).unwrap());
    room.clear();
    room.step_with(&mut hero);
    let results = [
        hero.update(&mut room),
        vehicle.set_steering(&mut room, 0.1),
        car.drive(&mut room, 1.0),
        Blade::line([0.0; 2], [1.0; 2]).slice(&mut room, gone).map(drop),
        Chain::new([0.0; 2], [1.0; 2], 3).tie_end(gone).add_to(&mut room).map(drop),
    ];
    assert!(results.iter().all(|result| matches!(result, Err(Error::NotFound { .. }))), "{results:?}");
    assert_eq!(room.body_count(), 0);
}

#[test]
fn a_force_too_great_for_one_body_is_given_to_none() {
    let mut world = world([0.0, 0.0]);
    for (x, mass) in [(-3.0, 1e3), (3.0, 1e-9), (0.0, 1e9)] {
        world.add_body(Body::dynamic().mass(mass).position([x, 5.0]).shape(Shape::rectangle(1.0, 1.0))).unwrap();
    }
    (0..60).for_each(|_| world.step());
    let before = world.state_hash();
    assert!(PointGravity::new([0.0, 1e9], 1e9, 1e11).unwrap().apply(&mut world).is_err());
    assert!(Explosion::new([0.0, 0.0], 20.0, 1e12).apply(&mut world).is_err());
    assert_eq!((world.state_hash(), world.stats().awake_bodies), (before, 0));
}
