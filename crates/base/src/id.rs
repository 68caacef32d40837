//! Generational ids. A slot is used again after a removal, under a new generation, so a stale id finds nothing.

/// The index that stands for no slot.
pub const NONE: u32 = u32::MAX;

/// An id of a slot in an [`Arena`](crate::Arena).
pub trait Key: Copy {
    /// The id of this slot in this generation.
    fn from_parts(slot: u32, generation: u32) -> Self;
    /// The slot.
    fn slot(self) -> u32;
    /// How often the slot had been filled or emptied when this id was made.
    fn generation(self) -> u32;
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            slot: u32,
            generation: u32,
        }

        impl $name {
            /// The id as one number, to store or send.
            pub const fn to_bits(self) -> u64 {
                (self.generation as u64) << 32 | self.slot as u64
            }

            /// The id that gave these bits. Any number is safe: one that names nothing finds nothing.
            pub const fn from_bits(bits: u64) -> Self {
                Self { slot: bits as u32, generation: (bits >> 32) as u32 }
            }
        }

        impl Key for $name {
            #[inline]
            fn from_parts(slot: u32, generation: u32) -> Self {
                Self { slot, generation }
            }

            #[inline]
            fn slot(self) -> u32 {
                self.slot
            }

            #[inline]
            fn generation(self) -> u32 {
                self.generation
            }
        }

        crate::persist!($name { slot, generation });

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.slot, self.generation)
            }
        }
    };
}

id! {
    /// Names a body. Once the body is removed, it names nothing.
    BodyId
}
id! {
    /// Names a shape. Once the shape is removed, it names nothing.
    ShapeId
}
id! {
    /// Names a constraint or a spring. Once that is removed, it names nothing.
    ConstraintId
}
id! {
    /// Names a system of particles in a world. Once that is removed, it names nothing.
    ParticlesId
}
id! {
    /// Names a point within its system of particles. Once the point is removed, it names nothing.
    PointId
}
id! {
    /// Names a link within its system of particles. Once the link is removed or torn, it names nothing.
    LinkId
}
/// A point or a link of a system of particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Part {
    Point(PointId),
    Link(LinkId),
}

crate::persist_tagged!(Part { 0u8 Point, 1u8 Link });

id! {
    /// Names an area that a ring of particles keeps. Once that is removed or burst, it names nothing.
    AreaId
}
id! {
    /// Names an emitter of a fluid. Once that is removed, it names nothing.
    EmitterId
}
id! {
    /// Names a drain within its system of particles. Once that is removed, it names nothing.
    DrainId
}
id! {
    /// Names a controller of a world, such as a field.
    ControllerId
}
