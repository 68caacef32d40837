//! The file format as data. Each type reads itself, and refuses whatever is impossible without a look at the others.
//!
//! A key that the file leaves out stays `None`, so that writing gives back the keys that were read.

mod action;
mod body;
mod document;
mod joint;
mod particles;
mod shape;
mod softness;
mod solver;

pub(crate) use action::Command;
pub(crate) use body::{Body, BodyType};
pub(crate) use document::Document;
pub(crate) use joint::{Joint, JointKind, Motor};
pub(crate) use particles::{Integrator, Particles};
pub(crate) use shape::{Bits, Geometry, Shape};
pub(crate) use softness::{Softness, Surface};
pub use solver::SolverSettings;

use jostle2d_math::Real;

use crate::fault::Result;
use crate::json::{Value, number, pair};

/// A point or a direction.
pub(crate) type Xy = [Real; 2];

fn xy(value: Value) -> Result<Xy> {
    pair(value, "a vector [x, y]", number)
}
