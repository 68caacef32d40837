use std::sync::Arc;

use smallvec::{Array, SmallVec};

use crate::{Error, Real, Result, Vector};

/// What is wrong with bytes that cannot be read.
pub const DAMAGED: Error = Error::invalid("saved data", "must be whole and undamaged");

/// Something that can be written as bytes and read back, so that a world that holds it can be saved.
///
/// It is implemented for numbers, vectors, strings, options, lists and short tuples.
/// [`persist!`](crate::persist) implements it for a struct.
pub trait Persist: Sized {
    /// Appends this value to `bytes`.
    fn save(&self, bytes: &mut Vec<u8>);

    /// Takes a value from the front of `bytes`.
    fn load(bytes: &mut &[u8]) -> Result<Self>;

    /// Whether each float that this saves passes a test. [`persist!`](crate::persist) asks every field, so the check
    /// of a cache cannot miss one.
    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        let _ = passes;
        true
    }
}

/// Whether all the floats in a value are finite.
pub fn is_finite(value: &impl Persist) -> bool {
    value.all_floats(Real::is_finite)
}

/// Whether all the floats in a value are numbers, if perhaps infinite ones.
pub fn is_numeric(value: &impl Persist) -> bool {
    value.all_floats(|float| !float.is_nan())
}

/// Implements [`Persist`] for a struct, by the fields listed. Fields after `..` are not saved, and load as their
/// defaults. A generic type names its parameters as in `persist!(Pair<T> where [T: Persist] { first, second })`.
///
/// ```
/// use jostle2d_base::{Persist, persist};
///
/// #[derive(Debug, PartialEq)]
/// struct Winch {
///     radius: f32,
///     brake: Option<f32>,
///     cache: Vec<f32>,
/// }
/// persist!(Winch { radius, brake, ..cache });
///
/// let (winch, mut bytes) = (Winch { radius: 0.5, brake: Some(9.0), cache: Vec::new() }, Vec::new());
/// winch.save(&mut bytes);
/// assert_eq!(Winch::load(&mut &bytes[..]), Ok(winch));
/// assert!(Winch::load(&mut &bytes[..6]).is_err());
/// ```
#[macro_export]
macro_rules! persist {
    ($type:ty $(where [$($generics:tt)*])? { $($field:ident),* $(,)? $(.. $($skipped:ident),+)? }) => {
        #[doc(hidden)]
        impl $(<$($generics)*>)? $crate::Persist for $type {
            #[inline]
            fn save(&self, _bytes: &mut Vec<u8>) {
                $($crate::Persist::save(&self.$field, _bytes);)*
            }

            fn load(_bytes: &mut &[u8]) -> $crate::Result<Self> {
                Ok(Self { $($field: $crate::Persist::load(_bytes)?,)* $($($skipped: Default::default(),)+)? })
            }

            fn all_floats(&self, _passes: fn(f32) -> bool) -> bool {
                true $(&& $crate::Persist::all_floats(&self.$field, _passes))*
            }
        }
    };
}

macro_rules! little_endian {
    ($($type:ty $(as $float:ty)?),*) => {$(
        impl Persist for $type {
            #[inline]
            fn save(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn load(bytes: &mut &[u8]) -> Result<Self> {
                let (own, rest) = bytes.split_first_chunk().ok_or(DAMAGED)?;
                *bytes = rest;
                Ok(Self::from_le_bytes(*own))
            }

            $(fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
                passes(*self as $float)
            })?
        }
    )*};
}

little_endian!(u8, u16, u32, u64, i32, i64, f32 as Real, f64 as Real);

impl Persist for bool {
    #[inline]
    fn save(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        u8::load(bytes).and_then(|byte| if byte < 2 { Ok(byte == 1) } else { Err(DAMAGED) })
    }
}

impl Persist for Vector {
    #[inline]
    fn save(&self, bytes: &mut Vec<u8>) {
        [self.x, self.y].save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        <[Real; 2]>::load(bytes).map(Self::from)
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        passes(self.x) && passes(self.y)
    }
}

impl Persist for usize {
    #[inline]
    fn save(&self, bytes: &mut Vec<u8>) {
        (*self as u64).save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        u64::load(bytes)?.try_into().or(Err(DAMAGED))
    }
}

impl<T: Persist, const N: usize> Persist for [T; N] {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.save(bytes));
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let items: SmallVec<[T; N]> = (0..N).map(|_| T::load(bytes)).collect::<Result<_>>()?;
        items.into_inner().or(Err(DAMAGED))
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.iter().all(|item| item.all_floats(passes))
    }
}

pub(crate) fn save_list<T: Persist>(items: &[T], bytes: &mut Vec<u8>) {
    items.len().save(bytes);
    items.iter().for_each(|item| item.save(bytes));
}

/// The list grows only as its items are read, so a false count cannot make it allocate.
fn load_list<T: Persist, L: FromIterator<T>>(bytes: &mut &[u8]) -> Result<L> {
    let count = usize::load(bytes).and_then(|count| if count <= bytes.len() { Ok(count) } else { Err(DAMAGED) })?;
    (0..count).map(|_| T::load(bytes)).collect()
}

macro_rules! lists {
    ($($(#[$doc:meta])* [$($generics:tt)*] $type:ty;)*) => {$(
        $(#[$doc])*
        impl<$($generics)*> Persist for $type {
            fn save(&self, bytes: &mut Vec<u8>) {
                save_list(self, bytes);
            }

            fn load(bytes: &mut &[u8]) -> Result<Self> {
                load_list(bytes)
            }

            fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
                self.iter().all(|item| item.all_floats(passes))
            }
        }
    )*};
}

lists! {
    [T: Persist] Vec<T>;
    [T: Persist] Arc<[T]>;
    #[doc(hidden)]
    [A: Array<Item: Persist>] SmallVec<A>;
}

impl Persist for String {
    fn save(&self, bytes: &mut Vec<u8>) {
        save_list(self.as_bytes(), bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        Self::from_utf8(Vec::load(bytes)?).or(Err(DAMAGED))
    }
}

impl Persist for Arc<str> {
    fn save(&self, bytes: &mut Vec<u8>) {
        save_list(self.as_bytes(), bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        String::load(bytes).map(Self::from)
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Persist),*> Persist for ($($type,)*) {
            fn save(&self, _bytes: &mut Vec<u8>) {
                $(self.$index.save(_bytes);)*
            }

            fn load(_bytes: &mut &[u8]) -> Result<Self> {
                Ok(($($type::load(_bytes)?,)*))
            }

            fn all_floats(&self, _passes: fn(Real) -> bool) -> bool {
                true $(&& self.$index.all_floats(_passes))*
            }
        }
    )*};
}

tuples!(() (A 0, B 1) (A 0, B 1, C 2));

impl<T: Persist> Persist for Option<T> {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.is_some().save(bytes);
        self.iter().for_each(|item| item.save(bytes));
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        bool::load(bytes)?.then(|| T::load(bytes)).transpose()
    }

    fn all_floats(&self, passes: fn(Real) -> bool) -> bool {
        self.iter().all(|item| item.all_floats(passes))
    }
}
