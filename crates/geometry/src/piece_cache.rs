//! Pieces as bytes, for the caches of a saved world.

use jostle2d_base::{DAMAGED, Persist, Result, persist_variants};
use jostle2d_math::Vector;

use crate::parry::{Vec2, from_parry, to_parry};
use crate::piece::{Behind, Core, Role};

persist_variants!(Role { Whole, Part, Interior });

fn load<const N: usize>(bytes: &mut &[u8]) -> Result<[Vec2; N]> {
    <[Vector; N]>::load(bytes).map(|all| all.map(to_parry))
}

impl Persist for Core {
    fn save(&self, bytes: &mut Vec<u8>) {
        match *self {
            Self::Point => 0u8.save(bytes),
            Self::Small { count, corners, normals } => {
                (1u8, count, [corners, normals].map(|all| all.map(from_parry))).save(bytes)
            }
            Self::Large(ref both) => (2u8, both.iter().copied().map(from_parry).collect::<Vec<_>>()).save(bytes),
            Self::Link { corners, normals, onward, behind } => {
                let (kind, down, depth) = match behind {
                    Behind::Wall => (3u8, Vec2::ZERO, 0.0),
                    Behind::Nothing => (4, Vec2::ZERO, 0.0),
                    Behind::Ground { down, depth } => (5, down, depth),
                };
                (kind, [corners, normals, onward].map(|all| all.map(from_parry)), (from_parry(down), depth))
                    .save(bytes);
            }
            Self::Plane { normal } => (6u8, from_parry(normal)).save(bytes),
        }
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        Ok(match u8::load(bytes)? {
            0 => Self::Point,
            1 => Self::Small { count: u8::load(bytes)?, corners: load(bytes)?, normals: load(bytes)? },
            2 => Self::Large(Vec::load(bytes)?.into_iter().map(to_parry).collect()),
            kind @ 3..=5 => {
                let (corners, normals, onward, [down]) = (load(bytes)?, load(bytes)?, load(bytes)?, load(bytes)?);
                let ground = Behind::Ground { down, depth: Persist::load(bytes)? };
                Self::Link {
                    corners,
                    normals,
                    onward,
                    behind: [Behind::Wall, Behind::Nothing, ground][usize::from(kind - 3)],
                }
            }
            6 => Self::Plane { normal: to_parry(Vector::load(bytes)?) },
            _ => return Err(DAMAGED),
        })
    }
}
