//! Macros for state that is rolled back and saved. Each lists every field, so a new one cannot be left out of a rollback unnoticed.

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which the derived one does not. Fields after
/// `..` are scratch: they mean nothing between calls, and are not copied. [`cached!`](crate::cached) has an example.
#[macro_export]
macro_rules! copied {
    ($type:ty $(where [$($generics:tt)*])? { $($field:ident),* $(,)? $(.. $($scratch:ident),+)? }) => {
        impl $(<$($generics)*>)? Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* $($($scratch: Default::default(),)+)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}

/// Both `copied!` and `persist!`, for a part of a cache.
///
/// ```
/// #[derive(Default)]
/// struct Impulses {
///     by_slot: Vec<f32>,
///     scratch: Vec<u32>,
/// }
/// jostle2d_base::state!(Impulses { by_slot, ..scratch });
///
/// let copy = Impulses { by_slot: vec![2.0], scratch: vec![7] }.clone();
/// assert_eq!((copy.by_slot, copy.scratch), (vec![2.0], vec![]));
/// ```
#[macro_export]
macro_rules! state {
    ($type:ty { $($fields:tt)* }) => {
        $crate::copied!($type { $($fields)* });
        $crate::persist!($type { $($fields)* });
    };
}

/// Implements `Persist` for an enum without fields, by each variant's place in this list.
#[macro_export]
macro_rules! persist_variants {
    ($type:ty { $($variant:ident),+ }) => {
        #[doc(hidden)]
        impl $crate::Persist for $type {
            fn save(&self, bytes: &mut Vec<u8>) {
                let ($(Self::$variant)|+) = self;
                bytes.push([$(matches!(self, Self::$variant)),+].iter().take_while(|is_it| !**is_it).count() as u8);
            }

            fn load(bytes: &mut &[u8]) -> $crate::Result<Self> {
                let place = <u8 as $crate::Persist>::load(bytes)?;
                [$(Self::$variant),+].into_iter().nth(place.into()).ok_or($crate::DAMAGED)
            }
        }
    };
}

/// Implements `Persist` for a set of flags, by its bits.
#[macro_export]
macro_rules! persist_flags {
    ($type:ty) => {
        #[doc(hidden)]
        impl $crate::Persist for $type {
            fn save(&self, bytes: &mut Vec<u8>) {
                $crate::Persist::save(&self.bits(), bytes);
            }

            fn load(bytes: &mut &[u8]) -> $crate::Result<Self> {
                Self::from_bits($crate::Persist::load(bytes)?).ok_or($crate::DAMAGED)
            }
        }
    };
}

/// Gives a struct `save_cache` and `load_cache`, for the fields listed. Those after `..` are left as they are.
///
/// A solver copies its settings and its cache, and saves the two apart:
///
/// ```
/// use jostle2d_base::{cached, copied, persist};
///
/// #[derive(Default)]
/// struct Toy {
///     iterations: u32,
///     impulses: Vec<f32>,
///     scratch: Vec<u32>,
/// }
/// copied!(Toy { iterations, impulses, ..scratch });
/// persist!(Toy { iterations, ..impulses, scratch });
/// cached!(Toy { impulses, ..iterations, scratch });
///
/// let (mut bytes, mut loaded) = (Vec::new(), Toy::default());
/// Toy { iterations: 4, impulses: vec![2.0], scratch: vec![7] }.save_cache(&mut bytes);
/// loaded.load_cache(&mut &bytes[..])?;
/// assert_eq!((loaded.iterations, loaded.impulses), (0, vec![2.0]));
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[macro_export]
macro_rules! cached {
    ($type:ty { $($field:ident),+, .. $($other:ident),+ }) => {
        #[allow(unreachable_pub, reason = "only some of the types are public")]
        #[doc(hidden)]
        impl $type {
            /// Appends all that can be worked out again from a world's description, but not bit for bit.
            pub fn save_cache(&self, bytes: &mut Vec<u8>) {
                let Self { $($field,)+ $($other: _),+ } = self;
                $($crate::Persist::save($field, bytes);)+
            }

            /// Takes that in. After an error, this is in no state to be used.
            pub fn load_cache(&mut self, bytes: &mut &[u8]) -> $crate::Result<()> {
                $(self.$field = $crate::Persist::load(bytes)?;)+
                Ok(())
            }
        }
    };
}

/// Implements [`Persist`](crate::Persist) for an enum whose variants each hold one value, which is saved after the variant's tag.
#[macro_export]
macro_rules! persist_tagged {
    ($type:ty { $($tag:literal $variant:ident),+ }) => {
        #[doc(hidden)]
        impl $crate::Persist for $type {
            fn save(&self, bytes: &mut Vec<u8>) {
                match *self {
                    $(Self::$variant(value) => $crate::Persist::save(&($tag, value), bytes),)+
                }
            }

            fn load(bytes: &mut &[u8]) -> $crate::Result<Self> {
                match <u8 as $crate::Persist>::load(bytes)? {
                    $($tag => $crate::Persist::load(bytes).map(Self::$variant),)+
                    _ => Err($crate::DAMAGED),
                }
            }
        }
    };
}
