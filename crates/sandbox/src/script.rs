//! The code that makes a demo more than a scene.

use std::fmt::Debug;

use jostle2d::{BodyId, Real, Result, Vector, World};
pub use jostle2d_games::Keys;

use crate::Canvas;

/// What the user is doing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Controls {
    pub keys: Keys,
    /// Where the pointer is, or last was.
    pub pointer: Option<Vector>,
    pub is_pressed: bool,
    /// The body that is being dragged.
    pub held: Option<BodyId>,
}

/// A world at the moment that is being drawn, which lies between its last two steps.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub world: &'a World,
    pub alpha: Real,
    pub pointer: Option<Vector>,
}

impl Sight<'_> {
    pub(crate) fn pose(&self, body: BodyId) -> Option<jostle2d::Pose> {
        self.world.body(body).map(|body| body.pose_at(self.alpha))
    }
}

/// A demo's rules. It is cloned along with its world, so it goes back in time too.
///
/// The user may remove any body, so a script must get along without it.
pub(crate) trait Script: Debug + CloneScript {
    /// Takes one step of the world.
    fn step(&mut self, world: &mut World, _: &Controls) -> Result<()> {
        world.step();
        Ok(())
    }

    /// Says whether it takes a press of the drag tool for itself.
    fn press(&mut self, _: &World, _point: Vector) -> bool {
        false
    }

    /// Ends a press that it took.
    fn release(&mut self, _: &mut World, _point: Vector) -> Result<()> {
        Ok(())
    }

    fn draw_behind(&self, _: Sight<'_>, _: &mut dyn Canvas) {}

    fn draw_in_front(&self, _: Sight<'_>, _: &mut dyn Canvas) {}

    /// A score or a reading, to show above the picture.
    fn status(&self, _: &World) -> Option<String> {
        None
    }

    /// Whether its goal has been reached.
    fn is_finished(&self, _: &World) -> bool {
        false
    }

    /// Whether the arrow keys do anything.
    fn takes_keys(&self) -> bool {
        self.hero().is_some()
    }

    /// The body that the camera follows.
    fn hero(&self) -> Option<BodyId> {
        None
    }
}

/// No rules.
impl Script for () {}

pub(crate) trait CloneScript {
    fn boxed_clone(&self) -> Box<dyn Script>;
}

impl<S: Script + Clone + 'static> CloneScript for S {
    fn boxed_clone(&self) -> Box<dyn Script> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Script> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}
