//! The `solver` of a file's `world`.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::count;
use crate::fault::Result;
use crate::json::{Object, boolean, non_negative, string};

/// The solver that a scene asks for. This crate knows no solver, so it is for the caller to make one from this.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
#[non_exhaustive]
pub struct SolverSettings {
    /// The solver's name.
    pub name: Option<String>,
    /// Into how many parts a step is cut.
    pub substeps: Option<u32>,
    /// The most iterations in a step.
    pub iterations: Option<u32>,
    /// The change of speed below which iterating stops.
    pub tolerance: Option<Real>,
    /// Whether each island is iterated by itself.
    pub island_splitting: Option<bool>,
}

impl SolverSettings {
    pub(super) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            name: keys.optional("name", string)?,
            substeps: keys.optional("substeps", count)?,
            iterations: keys.optional("iterations", count)?,
            tolerance: keys.optional("tolerance", non_negative)?,
            island_splitting: keys.optional("island_splitting", boolean)?,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
