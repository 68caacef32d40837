use jostle2d_collision::Filter;
use jostle2d_particles::{Emitter, Fluid, Integrator, Link};

use crate::{assert_near, assert_refused, load, play};

#[test]
fn every_key_reaches_the_system() {
    let text = r#"{"bodies": [{"name": "post", "position": [0, -2]}], "particles": [{"points": []}, {"name": "rope",
        "integrator": "euler", "points": [[0, 0], [0, -1], [1, -1]], "velocities": [[0, 0], [0, 0], [3, 4]], "mass": 0.1,
        "radius": 0.05, "drag": 2, "friction": 0.2, "restitution": 0.4, "material": "steel", "group": 2, "mask": 5,
        "team": -3, "pinned": [0], "links": [[0, 1]], "stiffness": 400, "damping": 8, "self_collision": true,
        "attachments": [{"point": 1, "body": "post"}]}]}"#;
    let player = load(text).unwrap();
    let systems: Vec<_> = player.particle_systems().collect();
    assert_eq!([systems[0].0, systems[1].0], ["0", "rope"]);
    let (rope, settings) = (systems[1].1, systems[1].1.settings());
    assert_eq!((settings.integrator, settings.drag, settings.self_collision), (Integrator::Euler, 2.0, true));
    assert_eq!((settings.friction, settings.restitution, settings.material.as_deref()), (0.2, 0.4, Some("steel")));
    assert_eq!(settings.filter, Filter::new(2, 5).with_team(-3));
    let (ids, points): (Vec<_>, Vec<_>) = rope.points().unzip();
    assert_eq!((points[0].pinned, points[2].pinned, points[2].mass, points[2].radius), (true, false, 0.1, 0.05));
    assert_eq!(points[2].velocity.norm(), 5.0);
    let (_, ends, link) = rope.links().next().unwrap();
    assert_eq!((ends, link), ([ids[0], ids[1]], Link::spring(400.0, 8.0).length(1.0)));
    let attachment = rope.attachments().next().unwrap();
    assert_eq!((attachment.point, attachment.body), (ids[1], player.body("post").unwrap().id()));
    assert_eq!(attachment.local_anchor.y, 1.0);
}

#[test]
fn a_point_falls_once_its_body_is_removed() {
    let text = r#"{"world": {"gravity": [0, -10]}, "bodies": [{"name": "post"}],
        "particles": [{"points": [[0, 0]], "attachments": [{"point": 0, "body": "post"}]}],
        "actions": [{"step": 60, "do": "remove_body", "body": "post"}]}"#;
    let mut player = load(text).unwrap();
    play(&mut player, 120);
    let (_, point) = player.particle_systems().next().unwrap().1.points().next().unwrap();
    assert_near(point.velocity.y, -10.0 - 10.0 / 480.0);
}

#[test]
fn a_mass_that_the_engine_cannot_take_is_named() {
    assert_refused(r#"{"particles": [{"points": [[0, 0]], "mass": 1e15}]}"#, "particles[0].mass", "1e12");
}

#[test]
fn a_fluid_fills_a_polygon_round_the_shapes_in_it() {
    let text = r#"{"bodies": [{"type": "static", "position": [1, 0.5], "shapes": [{"type": "box", "width": 0.4, "height": 0.4}]}],
        "particles": [{"radius": 0.05, "fluid": {"viscosity": 0.1, "surface_tension": 2}, "events": true,
        "fills": [{"vertices": [[0, 0], [2, 0], [2, 1], [0, 1]]}], "drains": [[[6, 1], [5, 0]]],
        "emitters": [{"position": [3, 4], "velocity": [1, 0], "width": 0.2}]}]}"#;
    let player = load(text).unwrap();
    let pool = player.particle_systems().next().unwrap().1;
    assert_eq!(pool.settings().fluid, Some(Fluid::new(0.05, 1000.0).viscosity(0.1).surface_tension(2.0)));
    assert_eq!((pool.point_count(), pool.settings().events, pool.drains().count()), (200 - 16, true, 1));
    assert_eq!(pool.emitters().next().unwrap().1, Emitter::new([3.0, 4.0], [1.0, 0.0], 0.2));
}

#[test]
fn what_is_wrong_with_a_fluid_is_named() {
    for (keys, path, reason) in [
        (r#""fluid": {}"#, "particles[0].fluid", "radius"),
        (r#""fluid": {}, "radius": 0"#, "particles[0].fluid", "1e-6"),
        (r#""fluid": {}, "radius": 0.1, "mass": 2"#, "particles[0].mass", "density"),
        (r#""fills": [{"vertices": []}]"#, "particles[0].fills", "fluid"),
        (
            r#""fluid": {}, "radius": 0.01, "fills": [{"vertices": [[0, 0], [999, 0], [0, 999]]}]"#,
            "particles[0].fills[0]",
            "1,000,000",
        ),
    ] {
        assert_refused(&format!(r#"{{"particles": [{{{keys}}}]}}"#), path, reason);
    }
}
