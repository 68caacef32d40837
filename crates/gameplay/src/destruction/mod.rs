//! Taking bodies apart: slicing, shattering and carving.

mod blade;
mod chunks;
mod flood;
mod fragment;
mod joints;
mod loose;
mod shatter;
mod split;
mod stencil;
mod voronoi;

pub use self::blade::Blade;
pub use self::shatter::Shatter;
pub use self::stencil::Stencil;
