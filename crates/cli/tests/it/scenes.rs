//! The bundled scenes do what their descriptions say.

use crate::{bundled, number, trace};

#[test]
fn the_ball_comes_to_rest() {
    let (frames, _) = trace(&bundled("falling_ball.json"), "");
    assert!((number(&frames[0], "ball", "/position/1") - 1.0).abs() < 0.01);
    assert_eq!(frames[0]["bodies"][1]["asleep"], true);
}

#[test]
fn the_pyramid_stands_until_it_is_hit() {
    let (frames, _) = trace(&bundled("pyramid.json"), "--every 120");
    assert!((number(&frames[0], "crate_4_0", "/position/1") - 4.5).abs() < 0.02);
    assert!(number(&frames[4], "crate_4_0", "/position/1") < 4.0);
}

#[test]
fn one_puck_glides_and_one_stops() {
    let (frames, _) = trace(&bundled("ice_and_rubber.json"), "");
    assert!((number(&frames[0], "puck_on_ice", "/velocity/0") - (4.0 - 0.03 * 9.82 * 3.0)).abs() < 0.02);
    assert!((number(&frames[0], "puck_on_rubber", "/position/0") - 16.0 / (2.0 * 0.8 * 9.82)).abs() < 0.05);
}

#[test]
fn the_wheel_reverses_and_the_flap_hangs_at_its_limit() {
    let (frames, _) = trace(&bundled("paddle_wheel.json"), "--every 300");
    assert!((number(&frames[0], "wheel", "/angular_velocity") - 1.5).abs() < 0.05);
    assert!((number(&frames[1], "wheel", "/angular_velocity") + 1.5).abs() < 0.05);
    assert!((number(&frames[1], "flap", "/angle") + 0.8).abs() < 0.01);
}

#[test]
fn the_cart_drives_and_reverses_and_the_counterweight_lifts_the_crate() {
    for solver in ["auto", "spook"] {
        let (frames, _) = trace(&bundled("cart_and_hoist.json"), &format!("--every 300 --solver {solver}"));
        assert!((number(&frames[0], "cart", "/velocity/0") - 2.0).abs() < 0.05);
        assert!((number(&frames[1], "cart", "/velocity/0") + 2.0).abs() < 0.05);
        assert!((number(&frames[1], "crate", "/position/1") - 3.0).abs() < 0.02);
    }
}
