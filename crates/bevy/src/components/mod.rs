//! What a game puts on its entities.

mod body;
mod character;
mod collider;
mod field;
mod joint;

pub use self::body::{Forces, RigidBody, Velocity};
pub use self::character::{Character, CharacterState, Orders, Surface};
pub use self::collider::Collider;
pub use self::field::Field;
pub use self::joint::{AnyConstraint, Joint};
