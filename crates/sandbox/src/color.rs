//! The playground's colours.

use jostle2d::Real;

/// Red, green, blue and opacity, in sRGB and not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

/// Marks user data that holds a colour.
const TINTED: u64 = 1 << 63;

impl Color {
    /// What lies behind everything.
    pub const BACKGROUND: Self = Self::hex(0x151a26);
    /// Marks and labels that must stand out.
    pub const CHALK: Self = Self::hex(0xeef2fa);
    pub(crate) const STEEL: Self = Self::hex(0x9aa8c4);
    pub(crate) const GROUND: Self = Self::hex(0x2b3449);
    pub(crate) const RED: Self = Self::hex(0xf4706b);
    pub(crate) const ORANGE: Self = Self::hex(0xf9a05c);
    pub(crate) const YELLOW: Self = Self::hex(0xf7d36b);
    pub(crate) const GREEN: Self = Self::hex(0x8fd68a);
    pub(crate) const TEAL: Self = Self::hex(0x4fd0c0);
    pub(crate) const BLUE: Self = Self::hex(0x62aef7);
    pub(crate) const VIOLET: Self = Self::hex(0x9f8ff7);
    pub(crate) const PINK: Self = Self::hex(0xee8bc6);
    pub(crate) const WOOD: Self = Self::hex(0xd9a873);

    const WHEEL: [Self; 8] =
        [Self::RED, Self::ORANGE, Self::YELLOW, Self::GREEN, Self::TEAL, Self::BLUE, Self::VIOLET, Self::PINK];

    pub(crate) const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// How many hues there are.
    pub const HUES: usize = Self::WHEEL.len();

    /// One of eight hues that go well together. They repeat.
    pub fn nth(index: usize) -> Self {
        Self::WHEEL[index % Self::WHEEL.len()]
    }

    /// Blends between the hues of [`Color::nth`].
    pub(crate) fn on_wheel(place: Real) -> Self {
        Self::nth(place as usize).mix(Self::nth(place as usize + 1), place.fract())
    }

    pub(crate) fn mix(self, other: Self, share: Real) -> Self {
        Self(std::array::from_fn(|i| (Real::from(self.0[i]) * (1.0 - share) + Real::from(other.0[i]) * share) as u8))
    }

    pub(crate) fn faded(self, opacity: Real) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }

    /// The edge of a thing of this colour.
    pub(crate) fn rim(self) -> Self {
        self.mix(Self::BACKGROUND, 0.55)
    }

    /// User data for a body that is to have this colour. The pieces of a sliced body inherit it.
    pub(crate) fn tint(self) -> u64 {
        TINTED | u64::from(u32::from_be_bytes(self.0))
    }

    pub(crate) fn of_tint(user_data: u64) -> Option<Self> {
        (user_data >> 32 == TINTED >> 32).then(|| Self((user_data as u32).to_be_bytes()))
    }
}
