//! A character on ice, and under contact materials and hooks.

use jostle2d_dynamics::ContactMaterial;
use jostle2d_math::Real;
use jostle2d_world::{Body, ContactEdit, Hooks, ShapeRef};

use crate::support::{GRAVITY, assert_near, character_stages, run};

#[test]
fn on_ice_it_starts_and_stops_as_coulomb_says() {
    for (friction, rate, by_table) in [(0.03, 60, false), (0.01, 240, true), (0.06, 30, true)] {
        for mut stage in character_stages() {
            stage.world.set_dt(1.0 / rate as Real).unwrap();
            // Two frictions mix as the root of their product.
            let own = if by_table { 1.0 } else { friction * friction / 0.3 };
            stage.block_of(Body::fixed(), [-9.0, -1.0], [90.0, 0.0], |shape| shape.friction(own).material("ice"));
            if by_table {
                stage
                    .world
                    .set_contact_material("ice", "character", ContactMaterial::new().friction(friction))
                    .unwrap();
            }
            let (mut hero, most) = (stage.hero([0.0, 0.0]), friction * GRAVITY);
            stage.walk(&mut hero, 9.0, 2 * rate);
            assert_near(stage.meters(hero.velocity()).x, 2.0 * most, 0.02 * most);
            stage.walk(&mut hero, 0.0, 3 * rate);
            assert_near(stage.feet(&hero).x, 4.0 * most, 0.1 * most);
        }
    }
}

#[test]
fn it_slides_down_an_icy_slope_unless_its_boots_grip() {
    for (least, expected) in [(0.0, 0.5 * GRAVITY * 0.6 * 0.8), (0.25, 0.0)] {
        for mut stage in character_stages() {
            let slope = stage.points(&[[-20.0, 15.0], [20.0, -15.0], [-20.0, -15.0]]);
            stage.fixed(jostle2d_world::Shape::convex(slope).friction(0.0));
            let lift = if stage.is_round { 0.075 } else { 0.225 };
            let mut hero = stage.hero_with([0.0, lift], |hero| hero.least_friction(least));
            stage.walk(&mut hero, 0.0, 60);
            assert_near(stage.feet(&hero).x, expected, 0.06);
        }
    }
}

/// Shapes are known by their user data.
struct Rules;

const GHOST: u64 = 1;
const SWITCHED_OFF: u64 = 2;
const BELT: u64 = 3;

impl Hooks for Rules {
    fn allow_pair(&mut self, a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
        a.user_data() != GHOST && b.user_data() != GHOST
    }

    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        let shapes = contact.shapes();
        match shapes[0].user_data() + shapes[1].user_data() {
            SWITCHED_OFF => contact.disable(),
            BELT => contact.set_surface_velocity(2.0 * shapes[0].aabb().size().max() / 40.0).unwrap(),
            _ => {}
        }
    }
}

#[test]
fn hooks_let_it_through_walls_and_floors() {
    for mut stage in character_stages() {
        stage.floor();
        for (x, kind) in [(2.0, GHOST), (4.0, SWITCHED_OFF), (6.0, 0)] {
            stage.block_of(Body::fixed(), [x, 0.0], [x + 0.5, 9.0], |shape| shape.hooked(true).user_data(kind));
        }
        stage.block_of(Body::fixed(), [-1.0, 2.0], [1.0, 2.5], |shape| shape.hooked(true).user_data(GHOST));
        let mut hero = stage.hero([0.0, 3.0]);
        run(&mut stage.world, 60, &mut (&mut hero, &mut Rules));
        assert_near(stage.feet(&hero).y, 0.0, 1e-3);
        hero.walk(4.0 * stage.scale).unwrap();
        run(&mut stage.world, 120, &mut (&mut hero, &mut Rules));
        assert_near(stage.feet(&hero).x, 5.7, 0.01);
    }
}

#[test]
fn a_hooks_conveyor_carries_it_as_it_does_a_crate() {
    for mut stage in character_stages() {
        stage.block_of(Body::fixed(), [-20.0, -1.0], [20.0, 0.0], |shape| shape.hooked(true).user_data(BELT));
        let load = stage.block_of(Body::dynamic(), [8.0, 0.0], [9.0, 1.0], |shape| shape);
        let mut hero = stage.hero([0.0, 0.0]);
        run(&mut stage.world, 120, &mut (&mut hero, &mut Rules));
        let [own, loads] = [hero.body(), load].map(|body| stage.meters(stage.body(body).velocity()).x);
        assert_near(loads.abs(), 2.0, 0.01);
        assert_near(own, loads, 0.01);
    }
}
