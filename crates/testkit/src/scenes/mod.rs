//! The standard scenes: workloads that each stress another part of a physics engine.
//!
//! A scene is built at any size, as the text of a scene file, so that any engine that reads those files can run it.
//! It comes with a measure of the *defect* in its final state, since a time means little without the accuracy that it
//! bought. The same scene and size give the same text on every platform.
//!
//! ```
//! use jostle2d_testkit::scenes::{self, BodyState};
//!
//! let pyramid = scenes::find("large_pyramid").expect("a standard scene").build(1);
//! assert!(pyramid.json().contains("\"bodies\""));
//!
//! // Run `pyramid.json()` for `pyramid.steps()` steps. Say that its only box ends 1 cm into the floor:
//! let defect = pyramid.defect(&[BodyState::new("0_0_0", [0.0, 0.49], 0.0, [0.0, 0.0])]);
//! assert!((defect - 0.01).abs() < 1e-6 && defect < pyramid.harmless_defect());
//! ```

mod churn;
mod heaps;
mod jointed;
mod levels;
mod loads;
mod measure;
mod parts;
mod stacks;
mod workload;

pub use measure::BodyState;
pub use workload::Workload;

/// In bodies. A scene file takes some 200 bytes a body, and building it ten times that.
const LARGEST_SIZE: u32 = 1_000_000;

const ALL: &[StandardScene] = &[
    StandardScene {
        name: "large_pyramid",
        description: "One pyramid of boxes: a single island of resting contacts",
        full_size: 5050,
        build: stacks::large_pyramid,
    },
    StandardScene {
        name: "many_pyramids",
        description: "Shelves of small pyramids: many islands, all awake",
        full_size: 22_000,
        build: stacks::many_pyramids,
    },
    StandardScene {
        name: "joint_grid",
        description: "A net of hinged balls hanging from its top edge: joints without contacts",
        full_size: 10_000,
        build: jointed::joint_grid,
    },
    StandardScene {
        name: "tumbler",
        description: "Small boxes in a drum that a motor turns: contacts that come and go",
        full_size: 2025,
        build: heaps::tumbler,
    },
    StandardScene {
        name: "mixer",
        description: "Circles, capsules, boxes and polygons churned in a bowl: every kind of pair",
        full_size: 4000,
        build: heaps::mixer,
    },
    StandardScene {
        name: "ball_pit",
        description: "Balls poured into a bin: contacts of one point",
        full_size: 10_000,
        build: heaps::ball_pit,
    },
    StandardScene {
        name: "smash",
        description: "A heavy block rams a sleeping wall: everything wakes and scatters",
        full_size: 9600,
        build: stacks::smash,
    },
    StandardScene {
        name: "ragdolls",
        description: "A heap of ragdolls: limits, motors and contacts together",
        full_size: 5280,
        build: jointed::ragdolls,
    },
    StandardScene {
        name: "debris",
        description: "Compound bodies rain on a tiled floor and vanish: bodies added and removed all the time",
        full_size: 2400,
        build: levels::debris,
    },
    StandardScene {
        name: "quiet_level",
        description: "A large sleeping level with a little action: the cost should follow the action",
        full_size: 16_000,
        build: levels::quiet_level,
    },
    StandardScene {
        name: "small_game",
        description: "A room of bodies kicked about, the size of most games: the fixed costs of a step",
        full_size: 150,
        build: levels::small_game,
    },
    StandardScene {
        name: "heavy_ball",
        description: "A ball of 500 kg ploughs into a pyramid of 1 kg boxes: one heavy body in a light pile",
        full_size: 529,
        build: loads::heavy_ball,
    },
    StandardScene {
        name: "lifelike_ragdolls",
        description: "A heap of ragdolls with a person's masses: uneven joints and contacts together",
        full_size: 200,
        build: loads::lifelike_ragdolls,
    },
    StandardScene {
        name: "demolition",
        description: "A wrecking ball of 1,000 kg on links of 1 kg swings into a wall: a great load on light joints",
        full_size: 231,
        build: loads::demolition,
    },
    StandardScene {
        name: "spinner",
        description: "A long blade flings small things round a bowl at up to 100 m/s: fast pairs that come and go",
        full_size: 6076,
        build: churn::spinner,
    },
    StandardScene {
        name: "compounds",
        description: "Crosses, angles and dumb-bells fall into a bin: bodies of several pieces",
        full_size: 3072,
        build: churn::compounds,
    },
    StandardScene {
        name: "drum",
        description: "Gravel cascades in a round drum with vanes: a moving wall of many pieces",
        full_size: 3025,
        build: churn::drum,
    },
    StandardScene {
        name: "plough",
        description: "A blade is driven through a bed of gravel: a wave of motion in a pile",
        full_size: 4000,
        build: churn::plough,
    },
    StandardScene {
        name: "shelves",
        description: "Ragdolls rain on shelves of tiles: small islands on ground of many pieces",
        full_size: 3960,
        build: churn::shelves,
    },
];

/// Every standard scene. Later releases may add more.
pub fn all() -> &'static [StandardScene] {
    ALL
}

/// The standard scene with this name.
pub fn find(name: &str) -> Option<&'static StandardScene> {
    ALL.iter().find(|scene| scene.name == name)
}

/// A kind of scene, which can be built at any size.
#[derive(Clone, Copy, Debug)]
pub struct StandardScene {
    name: &'static str,
    description: &'static str,
    full_size: u32,
    build: fn(u32) -> parts::Draft,
}

impl StandardScene {
    /// A name in `snake_case`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what happens and what that stresses.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// The size at which benchmarks run it.
    pub fn full_size(&self) -> u32 {
        self.full_size
    }

    /// The scene with about `size` moving bodies at a time.
    ///
    /// The count is rounded to fit the scene's pattern. It is never less than the pattern needs, nor much above a
    /// million.
    pub fn build(&self, size: u32) -> Workload {
        Workload::new((self.build)(size.clamp(1, LARGEST_SIZE)), self.description)
    }
}
