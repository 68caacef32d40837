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
}

impl Tool {
    /// All of them, in the order of their keys.
    pub const ALL: [Self; 7] = [Self::Drag, Self::Drop, Self::Circle, Self::Box, Self::Polygon, Self::Cut, Self::Blast];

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
        }
    }

    /// A line on how to use it.
    pub fn help(self) -> &'static str {
        match self {
            Self::Drag => "Drag a body or a particle, or the background to pan. Scroll to zoom.",
            Self::Drop => "Click to drop a shape, or hold to pour. Bodies can still be dragged.",
            Self::Circle => "Drag from the centre to the rim. With Shift it is static.",
            Self::Box => "Drag from corner to corner. With Shift it is static.",
            Self::Polygon => "Click the corners and then the first again, or draw an outline. With Shift it is static.",
            Self::Cut => "Drag a line right across bodies, ropes or cloth.",
            Self::Blast => "Click to set off an explosion.",
        }
    }
}
