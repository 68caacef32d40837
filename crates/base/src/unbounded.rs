//! For `serde(with)`: a bound that is infinite is written as none, since JSON has no such number.

/// A greatest value.
pub mod cap {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(cap: &f32, serializer: S) -> Result<S::Ok, S::Error> {
        Some(*cap).filter(|&cap| cap != f32::INFINITY).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
        Ok(Option::deserialize(deserializer)?.unwrap_or(f32::INFINITY))
    }
}

/// A lower and an upper limit, if there are any.
pub mod limits {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    const NONE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

    pub fn serialize<S: Serializer>(limits: &Option<[f32; 2]>, serializer: S) -> Result<S::Ok, S::Error> {
        limits
            .map(|limits| [0, 1].map(|side| Some(limits[side]).filter(|&limit| limit != NONE[side])))
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[f32; 2]>, D::Error> {
        let limits = Option::<[Option<f32>; 2]>::deserialize(deserializer)?;
        Ok(limits.map(|limits| [0, 1].map(|side| limits[side].unwrap_or(NONE[side]))))
    }
}
