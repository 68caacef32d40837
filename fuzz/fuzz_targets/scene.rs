//! Any bytes are refused, or make a scene that writes back, builds and steps.

#![no_main]

use jostle2d_scene::{Player, Scene};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(scene) = Scene::from_bytes(bytes) else { return };
    assert_eq!(Scene::from_json(&scene.to_json()).as_ref(), Ok(&scene));
    let Ok(mut player) = Player::new(&scene, jostle2d::world()) else { return };
    if (0..2).all(|_| player.step().is_ok()) {
        assert!(player.world().bodies().all(|body| body.position().iter().all(|number| number.is_finite())));
    }
});
