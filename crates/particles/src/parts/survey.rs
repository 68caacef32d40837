//! What is worked out about a system when somebody asks, and lasts until it changes. So a system that nobody asks about
//! pays nothing, and one that sleeps pays once.

use std::sync::{Mutex, OnceLock, PoisonError};

use jostle2d_base::{Part, Persist, Result, persist};
use jostle2d_collision::internal::BoxTree;
use jostle2d_math::{Aabb, Vector};

#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    pub(crate) columns: Lazy<Columns>,
    pub(crate) index: Lazy<Index>,
}

persist!(Survey { columns, index });

impl Survey {
    pub(crate) fn clear(&mut self) {
        self.columns.clear();
        self.index.clear();
    }
}

#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub(crate) positions: Vec<Vector>,
    pub(crate) velocities: Vec<Vector>,
}

/// The parts that collide. Each one's box holds its way through the last step.
#[derive(Debug, Default)]
pub(crate) struct Index {
    pub(crate) parts: Vec<Part>,
    pub(crate) boxes: Vec<Aabb>,
    pub(crate) tree: BoxTree,
}

/// A value that any thread may ask for. When it is cleared, its memory is kept for the next. A copy starts empty.
#[derive(Debug, Default)]
pub(crate) struct Lazy<T> {
    value: OnceLock<T>,
    spare: Mutex<Option<T>>,
}

impl<T: Default> Lazy<T> {
    pub(crate) fn get(&self, renew: impl FnOnce(&mut T)) -> &T {
        self.value.get_or_init(|| {
            let mut value = self.spare.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
            renew(&mut value);
            value
        })
    }

    fn clear(&mut self) {
        if let Some(value) = self.value.take() {
            self.spare = Mutex::new(Some(value));
        }
    }
}

impl<T: Default> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Default> Persist for Lazy<T> {
    fn save(&self, _: &mut Vec<u8>) {}

    fn load(_: &mut &[u8]) -> Result<Self> {
        Ok(Self::default())
    }
}
