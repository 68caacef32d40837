//! Rollback.

use jostle2d_parallel::Executor;

use crate::World;

/// All the state of a [`World`] at one moment, to go back to. It shares geometry and constraints with the world.
///
/// Keep a ring of them, and reuse each with [`World::save_into`]: that copies only what has changed since the
/// snapshot was last written, and allocates only when the world has outgrown it.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// let (snapshot, hash) = (world.snapshot(), world.state_hash());
/// world.step();
/// world.restore(&snapshot);
/// assert_eq!(world.state_hash(), hash);
/// # Ok::<(), jostle2d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot(Box<World>);

impl Snapshot {
    /// How many steps the world had taken.
    pub fn steps(&self) -> u64 {
        self.0.steps()
    }

    /// The [hash](World::state_hash) that the world had.
    pub fn state_hash(&self) -> u64 {
        self.0.state_hash()
    }
}

impl World {
    /// A new snapshot of the world as it stands.
    pub fn snapshot(&self) -> Snapshot {
        let mut world = Box::new(self.clone());
        // A snapshot must not keep worker threads alive.
        world.set_executor(Executor::serial());
        Snapshot(world)
    }

    /// Overwrites a snapshot, of this world or of any other, with the world as it stands.
    pub fn save_into(&self, snapshot: &mut Snapshot) {
        snapshot.0.restore_from(self);
    }

    /// Goes back to a snapshot. Given the same calls, every later state, event, id and query result is then the same
    /// as it was the first time, bit for bit. Only the [executor](World::executor) stays as it is.
    ///
    /// The [events](World::events) become those that were unread at the snapshot, and nothing reports the jump.
    /// Ids that were handed out after the snapshot must be forgotten: the same ones will be handed out again.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.restore_from(&snapshot.0);
    }

    fn restore_from(&mut self, source: &Self) {
        let executor = self.executor().clone();
        self.clone_from(source);
        self.set_executor(executor);
    }
}
