//! The scene files that come with jostle2d, embedded in the program.
//!
//! The crate has no dependencies. Read a scene with `jostle2d_scene::Scene::from_json`.
//!
//! ```
//! let demo = jostle2d_demos::find("pyramid").unwrap();
//! assert!(demo.json().contains(demo.description()));
//! assert!(jostle2d_demos::all().iter().any(|demo| demo.name() == "falling_ball"));
//! ```

/// A bundled scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demo {
    name: &'static str,
    json: &'static str,
}

macro_rules! embed {
    ($($name:ident)*) => {
        &[$(Demo { name: stringify!($name), json: include_str!(concat!("../scenes/", stringify!($name), ".json")) }),*]
    };
}

const ALL: &[Demo] = embed! {
    arch
    boat
    bounces
    bridge
    bullets
    cart_and_hoist
    conveyors
    dam_break
    dominoes
    falling_ball
    filters
    galton_board
    gears_and_piston
    hammock
    ice_and_rubber
    newtons_cradle
    oil_and_water
    outlines
    paddle_wheel
    pendulum_wave
    pulleys
    pyramid
    ramps
    ropes
    spring_chain
    water_wheel
    welded_beams
    wrecking_ball
};

/// Every bundled scene, in the order of their names.
pub fn all() -> &'static [Demo] {
    ALL
}

/// The bundled scene with this name.
pub fn find(name: &str) -> Option<&'static Demo> {
    ALL.iter().find(|demo| demo.name == name)
}

impl Demo {
    /// The name of its file, without `.json`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what happens in it.
    pub fn description(&self) -> &'static str {
        // A bundled description has no escapes, so no JSON parser is needed. A test compares this with what one reads.
        let rest = self.json.split_once(r#""description": ""#).map_or("", |(_, rest)| rest);
        rest.split_once('"').map_or("", |(description, _)| description)
    }

    /// The text of the file.
    pub fn json(&self) -> &'static str {
        self.json
    }
}
