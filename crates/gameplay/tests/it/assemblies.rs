use jostle2d_gameplay::assemblies::{Bridge, Car, Chain, Cradle, Mesh, Ragdoll, Stack};
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, Shape};

use crate::support::{GRAVITY, assert_near, run, stages};

#[test]
fn stacks_and_pyramids_stand_where_they_are_put() {
    for mut stage in stages() {
        stage.floor();
        let brick = Body::dynamic().shape(stage.rectangle(1.0, 0.5).position(stage.at(0.2, 0.7)));
        let wall = Stack::new(brick.clone(), 3, 4).gap(0.5 * stage.scale, 0.0).add_to(&mut stage.world).unwrap();
        let pyramid = Stack::pyramid(brick, 6).at(stage.at(20.0, 0.0)).add_to(&mut stage.world).unwrap();
        run(&mut stage.world, 120, &mut ());
        for (group, count, middle, size) in [(wall, 12, [0.0, 1.0], [4.0, 2.0]), (pyramid, 21, [20.0, 1.5], [6.0, 3.0])]
        {
            let bounds = group.aabb(&stage.world);
            assert_eq!(group.bodies().len(), count);
            assert!((stage.meters(bounds.center()) - Vector::from(middle)).norm() < 0.02);
            assert!((bounds.size() / stage.scale - Vector::from(size)).norm() < 0.03);
            assert!(group.bodies().iter().all(|&id| stage.body(id).is_asleep()));
        }
    }
}

#[test]
fn a_chain_bears_its_load_and_a_bridge_keeps_its_sag() {
    for mut stage in stages() {
        let load = stage.block_of(Body::dynamic(), [-0.5, 0.0], [0.5, 1.0], |shape| shape.density(20.0));
        let chain =
            Chain::new(stage.at(0.0, 6.0), stage.at(0.0, 1.0), 20).tie_end(load).add_to(&mut stage.world).unwrap();
        let bridge =
            Bridge::new(stage.at(5.0, 0.0), stage.at(15.0, 0.0), 15).sag(stage.scale).add_to(&mut stage.world).unwrap();
        run(&mut stage.world, 300, &mut ());
        assert_near(stage.place(load).y, 0.5, 0.01);
        let weight: Real =
            chain.bodies().iter().chain([&load]).map(|&id| stage.body(id).mass() * GRAVITY * stage.scale).sum();
        assert_near(
            stage.world.constraint(chain.constraints()[0]).unwrap().reaction_force().norm() / weight,
            1.0,
            0.01,
        );
        assert!((stage.place(bridge.bodies()[7]) - Vector::new(10.0, -1.0)).norm() < 0.04);
        assert!(stage.world.bodies().all(|body| body.is_asleep()));
    }
}

#[test]
fn a_pinned_mesh_hangs_and_a_braced_one_stands() {
    for mut stage in stages() {
        stage.floor();
        let net = Mesh::new(stage.at(0.0, 5.0), 5, 4, 0.5 * stage.scale).pin_top().add_to(&mut stage.world).unwrap();
        let jelly = Mesh::new(stage.at(9.0, 3.0), 4, 4, 0.5 * stage.scale).braced().add_to(&mut stage.world).unwrap();
        assert_eq!((net.constraints().len(), jelly.constraints().len()), (5 + 15 + 12, 24 + 18));
        run(&mut stage.world, 180, &mut ());
        assert!((stage.place(net.bodies()[19]) - Vector::new(2.0, 3.5)).norm() < 0.01);
        let bounds = jelly.aabb(&stage.world);
        assert!((bounds.size() / stage.scale - Vector::new(1.8, 1.8)).norm() < 0.02);
        assert_near(stage.meters(bounds.center()).y, 0.9, 0.01);
    }
}

#[test]
fn a_car_drives_at_its_speed_climbs_and_brakes() {
    for mut stage in stages() {
        stage.fixed(Shape::chain(stage.points(&[[-9.0, 0.0], [40.0, 0.0], [140.0, 30.0]])));
        let car = Car::at([0.0; 2], 4.0 * stage.scale).add_to(&mut stage.world).unwrap();
        car.drive(&mut stage.world, 8.0 * stage.scale).unwrap();
        run(&mut stage.world, 240, &mut ());
        assert_near(stage.body(car.chassis()).velocity().x / stage.scale, 8.0, 0.05);
        run(&mut stage.world, 300, &mut ());
        assert_near(stage.body(car.chassis()).angle() * stage.flip, Real::atan(0.3), 0.03);
        car.drive(&mut stage.world, 0.0).unwrap();
        run(&mut stage.world, 240, &mut ());
        assert!(stage.place(car.chassis()).y > 7.0 && stage.body(car.chassis()).is_asleep());
        car.coast(&mut stage.world).unwrap();
        run(&mut stage.world, 60, &mut ());
        assert!(stage.body(car.chassis()).velocity().x < -1.5 * stage.scale);
    }
}

#[test]
fn a_ragdoll_has_its_height_falls_in_one_piece_and_sleeps() {
    for mut stage in stages() {
        stage.floor();
        let doll = Ragdoll::new([0.0; 2], 1.8 * stage.scale).add_to(&mut stage.world).unwrap();
        assert_near(stage.meters(doll.aabb(&stage.world).center()).y, 0.9, 1e-3);
        assert_near(doll.aabb(&stage.world).size().y / stage.scale, 1.8, 1e-3);
        let overlaps = doll.bodies().iter().flat_map(|&id| stage.body(id).contacts());
        assert!(
            overlaps.flat_map(|contact| contact.patch.points().to_vec()).all(|point| point.gap > -1e-3 * stage.scale)
        );
        let lift = stage.at(0.0, 3.0);
        doll.rotate(&mut stage.world, 1.0, [0.0; 2]).and(doll.translate(&mut stage.world, lift)).unwrap();
        run(&mut stage.world, 400, &mut ());
        assert!(doll.aabb(&stage.world).size().y < 0.9 * stage.scale);
        assert!(stage.world.constraints().all(|joint| joint.equation_value("point").unwrap() < 5e-3 * stage.scale));
        assert!(doll.bodies().iter().all(|&id| stage.body(id).is_asleep()));
    }
}

#[test]
fn a_cradle_passes_the_swing_to_its_last_ball() {
    for mut stage in stages() {
        let cradle = Cradle::new([0.0; 2], 5, 0.2 * stage.scale, 2.0 * stage.scale)
            .lift_first(0.6)
            .add_to(&mut stage.world)
            .unwrap();
        let (mut peaks, drop) = ([0.0; 5], 2.0 * (1.0 - Real::cos(0.6)));
        run(&mut stage.world, 50, &mut ());
        for _ in 0..70 {
            stage.world.step();
            peaks = std::array::from_fn(|i| (stage.place(cradle.bodies()[i]).y + 2.0).max(peaks[i]));
        }
        assert_near(peaks[4], drop, 0.03 * drop);
        assert!(peaks[..4].iter().all(|&peak| peak < 0.01 * drop));
    }
}
