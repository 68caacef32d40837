//! Edits one cell of a tile grid, at a cost that does not depend on the grid's size.

use jostle2d_base::Result;
use jostle2d_geometry::internal::{Piece, set_cell};
use smallvec::SmallVec;

use super::ShapeRecord;
use crate::World;

impl World {
    pub(super) fn set_cell(&mut self, shape: u32, cell: [u32; 2], is_solid: bool) -> Result<()> {
        let rules = self.rules_of(shape);
        let ShapeRecord { geometry, offset, body, .. } = &mut self.shapes[shape];
        let (body, mut changes) = (*body, SmallVec::<[(Piece, bool); 9]>::new());
        // A body with a grid is not dynamic, so its centre of mass is its origin.
        set_cell(geometry, cell, is_solid, *offset, |piece, is_new| changes.push((piece, is_new)))?;
        if !self.bodies.records[body].is_enabled {
            return Ok(());
        }
        if let Some(interior) =
            self.space.find_interior(body, shape, self.shapes[shape].geometry.aabb(self.shapes[shape].offset).center())
        {
            self.space.expire_pairs_of(interior);
        }
        for (piece, is_new) in changes {
            let center = piece.center();
            let bounds = piece.aabb(&self.bodies.states[body as usize].pose());
            self.particles.wake_in(&bounds.padded(self.space.tolerances().contact));
            if is_new {
                self.space.add_piece(body, shape, piece, &rules);
            }
            let Some(proxy) = self.space.find_piece(body, shape, center) else { continue };
            self.wake_found(|space, found| space.neighbors_of_piece(proxy, space.tolerances().contact, found));
            if !is_new {
                self.graph().edit_space(|space, ended| space.remove_piece(proxy, ended));
            }
        }
        Ok(())
    }
}
