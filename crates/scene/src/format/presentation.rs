//! The `presentation` of a file.

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Xy, xy};
use crate::fault::Result;
use crate::json::{Object, pair, string};

/// How a viewer, such as the playground, shows a scene. It changes nothing in the world.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
#[non_exhaustive]
pub struct Presentation {
    /// The scene's name.
    pub title: Option<String>,
    /// Two opposite corners of what to show at first.
    pub view: Option<[Xy; 2]>,
    /// The names of what to draw besides the shapes, separated by spaces.
    pub overlays: Option<String>,
}

impl Presentation {
    pub(super) fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            title: keys.optional("title", string)?,
            view: keys.optional("view", |value| pair(value, "two corners [[x, y], [x, y]]", xy))?,
            overlays: keys.optional("overlays", string)?,
        })
    }
}
