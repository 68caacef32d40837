//! The constraint graph: bodies, the contacts and joints that link them, and the islands that those make.
//!
//! Waking one body reaches into all of these, so whatever may wake a body or end a link borrows them as one [`Graph`].

mod contacts;
mod joints;
mod waking;

use jostle2d_collision::internal::Space;
use jostle2d_dynamics::Islands;

pub(crate) use self::waking::dynamic_ends;
use crate::body::Bodies;
use crate::breakage::Breakage;
use crate::builder::Settings;
use crate::clock::Clock;
use crate::constraint::Constraints;
use crate::contacts::Contacts;
use crate::erased::AnySolver;
use crate::events::{EventQueue, Reporter};
use crate::material_table::MaterialTable;
use crate::shape::Shapes;
use crate::spare_lists::SpareLists;

#[derive(Debug)]
pub(crate) struct Graph<'w> {
    pub(crate) bodies: &'w mut Bodies,
    pub(crate) contacts: &'w mut Contacts,
    pub(crate) constraints: &'w mut Constraints,
    pub(crate) breakage: &'w mut Breakage,
    pub(crate) islands: &'w mut Islands,
    pub(crate) space: &'w mut Space,
    pub(crate) events: &'w mut EventQueue,
    pub(crate) spare_lists: &'w mut SpareLists,
    pub(crate) settings: &'w Settings,
    pub(crate) clock: &'w Clock,
    pub(crate) shapes: &'w Shapes,
    pub(crate) materials: &'w MaterialTable,
    /// A link that falls asleep keeps the forces that this has found for it.
    pub(crate) solver: &'w dyn AnySolver,
}

/// Borrows a world's graph, and leaves its other fields free.
macro_rules! graph_of {
    ($world:expr) => {
        $crate::graph::Graph {
            bodies: &mut $world.bodies,
            contacts: &mut $world.contacts,
            constraints: &mut $world.constraints,
            breakage: &mut $world.breakage,
            islands: &mut $world.islands,
            space: &mut $world.space,
            events: &mut $world.events,
            spare_lists: &mut $world.spare_lists,
            settings: &$world.settings,
            clock: &$world.clock,
            shapes: &$world.shapes,
            materials: &$world.materials,
            solver: &*$world.solver,
        }
    };
}
pub(crate) use graph_of;

impl Graph<'_> {
    #[inline]
    pub(crate) fn with_list<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<u32>) -> T) -> T {
        let mut list = self.spare_lists.take();
        let result = work(self, &mut list);
        self.spare_lists.put_back(list);
        result
    }

    #[inline]
    pub(crate) fn reporter(&mut self) -> Reporter<'_> {
        self.events.reporter(self.clock, self.bodies, self.shapes)
    }
}
