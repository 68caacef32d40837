//! The poses of the awake bodies, side by side.

use jostle2d_base::{BodyId, Key, Result, require};
use jostle2d_dynamics::RigidBody;
use jostle2d_math::{Pose, Vector};
use jostle2d_parallel::Executor;

use super::Bodies;
use crate::World;

/// A few microseconds of work.
const POSES_PER_TASK: usize = 1024;

/// Where a body is; see [`World::awake_poses`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct BodyPose {
    /// The body's frame.
    pub pose: Pose,
    /// The body.
    pub body: BodyId,
    local_center: Vector,
}

impl BodyPose {
    #[inline]
    fn follow(&mut self, state: &RigidBody) {
        let origin = state.center + -(state.rotation() * self.local_center);
        self.pose = Pose { position: origin.rounded(), rotation: state.rotation() };
    }
}

impl World {
    /// The [pose](crate::BodyRef::pose) of every awake body, as the world itself keeps them: this call costs nothing.
    ///
    /// They are right straight after any edit. Their order changes as bodies wake and fall asleep. Those that have just
    /// fallen asleep are not among them, but are among the [`moved_bodies`](World::moved_bodies).
    ///
    /// ```
    /// # use jostle2d::prelude::*;
    /// let mut world = jostle2d::world().build()?;
    /// let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
    /// world.step();
    /// let [awake] = world.awake_poses() else { panic!("one body is awake") };
    /// assert!(awake.body == ball && awake.pose.position.y < 0.0);
    /// # Ok::<(), jostle2d::Error>(())
    /// ```
    pub fn awake_poses(&self) -> &[BodyPose] {
        &self.bodies.poses
    }
}

impl Bodies {
    fn pose_of(&self, body: u32) -> BodyPose {
        let (body_id, local_center) = (self.records.id(body), self.records[body].mass.center);
        let mut pose = BodyPose { pose: Pose::IDENTITY, body: body_id, local_center };
        pose.follow(&self.states[body as usize]);
        pose
    }

    /// Puts a body on the active list or takes it off, and its pose with it.
    pub(crate) fn set_active(&mut self, body: u32, is_active: bool) {
        match (self.active_list.place_of(body), is_active) {
            (None, true) => self.poses.push(self.pose_of(body)),
            (Some(place), false) => _ = self.poses.swap_remove(place),
            _ => {}
        }
        self.active_list.set_active(body, is_active);
    }

    /// After an edit has moved a body or its centre of mass.
    pub(crate) fn renew_pose(&mut self, body: u32) {
        if let Some(place) = self.active_list.place_of(body) {
            self.poses[place] = self.pose_of(body);
        }
    }

    /// After the step has moved the bodies.
    pub(crate) fn follow_poses(&mut self, executor: &Executor) {
        executor.for_each(self.poses.all_mut().chunks_mut(POSES_PER_TASK), |poses| {
            poses.iter_mut().for_each(|pose| pose.follow(&self.states[pose.body.slot() as usize]));
        });
    }

    /// After the active list has been read from a file.
    pub(crate) fn list_poses(&mut self) {
        self.poses = Vec::from_iter(self.active_list.active().iter().map(|&body| self.pose_of(body))).into();
    }

    pub(crate) fn check_poses(&self) -> Result<()> {
        let are_right = self.active_list.active().iter().map(|&body| self.pose_of(body)).eq(self.poses.iter().copied());
        require(are_right, "the awake poses", "must be those of the awake bodies")
    }
}
