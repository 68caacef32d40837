//! The tools on offer.

/// What a press of the pointer does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    /// Pulls a body or a particle about.
    #[default]
    Drag,
    /// Pours random shapes.
    Drop,
    /// Draws a circle.
    Circle,
    /// Draws a box.
    Box,
    /// Draws a polygon.
    Polygon,
    /// Slices bodies, ropes and cloth.
    Cut,
    /// Sets off an explosion.
    Blast,
    /// Joins bodies.
    Joint,
    /// Hangs a rope of particles.
    Rope,
    /// Fills a box with water.
    Water,
}

impl Tool {
    /// All of them, in the order of their keys.
    pub const ALL: [Self; 10] = [
        Self::Drag,
        Self::Drop,
        Self::Circle,
        Self::Box,
        Self::Polygon,
        Self::Cut,
        Self::Blast,
        Self::Joint,
        Self::Rope,
        Self::Water,
    ];

    /// A word for its button.
    pub fn name(self) -> &'static str {
        match self {
            Self::Drag => "Drag",
            Self::Drop => "Drop",
            Self::Circle => "Circle",
            Self::Box => "Box",
            Self::Polygon => "Polygon",
            Self::Cut => "Cut",
            Self::Blast => "Blast",
            Self::Joint => "Joint",
            Self::Rope => "Rope",
            Self::Water => "Water",
        }
    }

    /// Whether it draws a shape, which may be static.
    pub fn draws(self) -> bool {
        matches!(self, Self::Circle | Self::Box | Self::Polygon)
    }

    /// A line on how to use it.
    pub fn help(self) -> &'static str {
        match self {
            Self::Drag => "Drag a body or a particle, or the background to pan. Click a body or a joint to inspect it.",
            Self::Drop => "Click to drop a shape, or hold to pour. Bodies can still be dragged.",
            Self::Circle => "Drag from the centre to the rim.",
            Self::Box => "Drag from corner to corner.",
            Self::Polygon => "Click the corners and then the first again, or draw an outline.",
            Self::Cut => "Drag a line right across bodies, ropes or cloth.",
            Self::Blast => "Click to set off an explosion.",
            Self::Joint => "Choose a kind of joint, spring or cable, and then click or drag on the bodies.",
            Self::Rope => "Drag from where it hangs. Each end is tied to the body that it is on.",
            Self::Water => "Drag out a box to fill.",
        }
    }
}
