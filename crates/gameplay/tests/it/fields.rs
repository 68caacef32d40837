use jostle2d_gameplay::{Explosion, PointGravity, Wind};
use jostle2d_math::{Aabb, Real, Vector};
use jostle2d_world::{Body, Shape};

use crate::support::{GRAVITY, assert_near, run, stages, world};

#[test]
fn an_orbit_keeps_its_radius_and_period() {
    let (mut space, mut planet) = (world([0.0; 2]), PointGravity::new([0.0; 2], 2.0, 10.0).unwrap());
    // GM is 40, so 10 m out the speed is 2 m/s, and a lap takes 10π s.
    let moon =
        space.add_body(Body::dynamic().position([10.0, 0.0]).velocity([0.0, 2.0]).shape(Shape::circle(0.1))).unwrap();
    for _ in 0..9425 {
        space.step_with(&mut planet);
        assert_near(space.body(moon).unwrap().position().norm(), 10.0, 0.01);
    }
    assert!((space.body(moon).unwrap().position() - Vector::new(10.0, 0.0)).norm() < 0.1);
}

#[test]
fn bodies_sleep_on_a_planet_and_none_is_flung_from_a_strong_one() {
    let (mut space, mut planet) =
        (world([0.0; 2]), PointGravity::new([0.0; 2], 5.0, 10.0).unwrap().range(9.0).unwrap());
    space.add_body(Body::fixed().shape(Shape::circle(5.0))).unwrap();
    let [near, far] = [-7.0, 9.5]
        .map(|x| space.add_body(Body::dynamic().position([x, 0.0]).shape(Shape::rectangle(1.0, 1.0))).unwrap());
    run(&mut space, 200, &mut planet);
    assert!(space.body(near).unwrap().is_asleep());
    assert_near(space.body(near).unwrap().position().x, -5.5, 0.01);
    assert_eq!(space.body(far).unwrap().position().x, 9.5);
    planet.set_acceleration(-10.0).unwrap();
    run(&mut space, 60, &mut planet);
    assert!(space.body(near).unwrap().position().x < -8.0);

    for acceleration in [10.0, 1e4, 1e9] {
        let (mut space, mut hole) =
            (world([0.0; 2]), PointGravity::new([0.0; 2], 1.0, acceleration).unwrap().uniform());
        let dust = space.add_body(Body::dynamic().position([3.0, 0.0]).shape(Shape::circle(0.1))).unwrap();
        for _ in 0..600 {
            space.step_with(&mut hole);
            assert!(space.body(dust).unwrap().position().norm() < 4.5, "{acceleration}");
        }
    }
}

#[test]
fn air_gives_a_terminal_speed_and_never_blows_a_body_faster_than_itself() {
    for mut stage in stages() {
        let mut air = Wind::new([0.0; 2]).unwrap().density(2.0).unwrap();
        let plate = stage.block_of(Body::dynamic(), [0.0, 0.0], [2.0, 0.5], |shape| shape);
        run(&mut stage.world, 180, &mut air);
        assert_near(stage.meters(stage.body(plate).velocity()).y, -Real::sqrt(GRAVITY / 2.0), 0.01);
    }
    let (mut space, mut gale) = (world([0.0; 2]), Wind::new([30.0, 0.0]).unwrap().density(1e6).unwrap());
    let leaf = space.add_body(Body::dynamic().shape(Shape::circle(0.01))).unwrap();
    for _ in 0..60 {
        space.step_with(&mut gale);
        assert_near(space.body(leaf).unwrap().velocity().x, 30.0, 0.01);
    }
}

#[test]
fn a_breeze_lets_a_crate_sleep_and_a_gust_wakes_only_what_is_in_its_area() {
    for mut stage in stages() {
        stage.floor();
        let [inside, outside] =
            [0.0, -9.0].map(|x| stage.block_of(Body::dynamic(), [x, 0.0], [x + 1.0, 1.0], |shape| shape));
        let mut wind =
            Wind::new(stage.at(5.0, 0.0)).unwrap().area(Aabb::new(stage.at(-2.0, 0.0), stage.at(90.0, 9.0))).unwrap();
        run(&mut stage.world, 60, &mut wind);
        assert!(stage.body(inside).is_asleep());
        wind.set_velocity(stage.at(12.0, 0.0)).unwrap();
        run(&mut stage.world, 480, &mut wind);
        // The drag of what is left of the wind then equals the friction.
        assert_near(stage.meters(stage.body(inside).velocity()).x, 12.0 - Real::sqrt(0.3 * GRAVITY / 0.05), 0.03);
        assert!(stage.body(outside).is_asleep());
    }
}

#[test]
fn an_explosion_fades_with_distance_and_walls_give_cover() {
    for mut stage in stages() {
        let mut ball = |x, y| {
            stage.add(Body::dynamic().mass(1.0).position(stage.at(x, y)).shape(Shape::circle(0.5 * stage.scale)))
        };
        let [open, hidden, half_hidden, far] = [ball(0.0, 3.0), ball(-5.5, 0.0), ball(5.5, 0.0), ball(0.0, -10.6)];
        stage.block([-3.1, -2.0], [-3.0, 2.0]);
        stage.block([3.0, -2.0], [3.1, 0.0]);
        let bomb = Explosion::new([0.0; 2], 10.0 * stage.scale, 8.0 * stage.scale);
        let mut unblocked = stage.clone();
        assert_eq!(bomb.apply(&mut stage.world).unwrap().len(), 2);
        let velocity = |id| stage.meters(stage.body(id).velocity());
        assert!((velocity(open) - Vector::new(0.0, 6.0)).norm() < 1e-3);
        assert_near(velocity(half_hidden).norm(), 2.0, 0.01);
        assert_eq!([velocity(hidden), velocity(far)], [Vector::zeros(); 2]);
        bomb.blocked_by(0).apply(&mut unblocked.world).unwrap();
        assert_near(unblocked.body(hidden).velocity().x / stage.scale, -4.0, 1e-3);
    }
}

#[test]
fn a_rocket_that_hits_a_wall_blasts_only_its_own_side_and_tells_of_characters() {
    for depth in [-0.001, 0.0, 0.03] {
        for mut stage in stages() {
            stage.floor();
            stage.block([0.0, 0.0], [0.5, 5.0]);
            let front = stage.block_of(Body::dynamic(), [-2.0, 0.0], [-1.0, 1.0], |shape| shape);
            stage.block_of(Body::dynamic(), [0.5, 0.0], [1.5, 1.0], |shape| shape);
            let hero = stage.hero([-3.0, 0.0]);
            let blasts = Explosion::new(stage.at(depth, 0.5), 4.0 * stage.scale, 1.0).apply(&mut stage.world).unwrap();
            assert_eq!(blasts.iter().map(|blast| blast.body).collect::<Vec<_>>(), [front, hero.body()]);
            assert_near(blasts[0].impulse.x, -0.75, 0.01);
        }
    }
}
