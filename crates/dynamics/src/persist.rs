use jostle2d_math::{Error, Real, Result, Vector};

pub(crate) const DAMAGED: Error = Error::invalid("saved data", "must be whole and undamaged");

/// Something that can be written as bytes and read back, so that a world that holds it can be saved.
///
/// It is implemented for numbers, vectors, options and pairs. [`persist!`](crate::persist) implements it for a struct.
pub trait Persist: Sized {
    /// Appends this value to `bytes`.
    fn save(&self, bytes: &mut Vec<u8>);

    /// Takes a value from the front of `bytes`.
    fn load(bytes: &mut &[u8]) -> Result<Self>;
}

/// Implements [`Persist`] for a struct, by the fields listed. Fields after `..` are not saved, and load as their
/// defaults.
///
/// ```
/// use jostle2d_dynamics::{Persist, persist};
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
    ($type:ty { $($field:ident),* $(,)? $(.. $($skipped:ident),+)? }) => {
        impl $crate::Persist for $type {
            fn save(&self, _bytes: &mut Vec<u8>) {
                $($crate::Persist::save(&self.$field, _bytes);)*
            }

            fn load(_bytes: &mut &[u8]) -> ::core::result::Result<Self, $crate::internal::Error> {
                Ok(Self { $($field: $crate::Persist::load(_bytes)?,)* $($($skipped: Default::default(),)+)? })
            }
        }
    };
}

macro_rules! little_endian {
    ($($type:ty),*) => {$(
        impl Persist for $type {
            fn save(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn load(bytes: &mut &[u8]) -> Result<Self> {
                let (own, rest) = bytes.split_first_chunk().ok_or(DAMAGED)?;
                *bytes = rest;
                Ok(Self::from_le_bytes(*own))
            }
        }
    )*};
}

little_endian!(u8, u16, u32, u64, i32, i64, f32, f64);

impl Persist for bool {
    fn save(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        u8::load(bytes).and_then(|byte| if byte < 2 { Ok(byte == 1) } else { Err(DAMAGED) })
    }
}

impl Persist for Vector {
    fn save(&self, bytes: &mut Vec<u8>) {
        [self.x, self.y].save(bytes);
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        <[Real; 2]>::load(bytes).map(Self::from)
    }
}

impl<T: Persist> Persist for [T; 2] {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.save(bytes));
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        Ok([T::load(bytes)?, T::load(bytes)?])
    }
}

impl<T: Persist> Persist for Option<T> {
    fn save(&self, bytes: &mut Vec<u8>) {
        self.is_some().save(bytes);
        self.iter().for_each(|item| item.save(bytes));
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        bool::load(bytes)?.then(|| T::load(bytes)).transpose()
    }
}
