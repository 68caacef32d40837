//! Shows the bodies that have moved in their `Transform` and `Velocity`.

use std::slice::from_mut;

use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ContiguousQueryData;
use bevy_ecs::system::{NonSendMarker, SystemChangeTick, SystemParam};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use crate::mirror::{Course, Follows, Mirror};
use crate::threads::pool;
use crate::{PhysicsWorld, Velocity};

/// Entities to a task: a tenth of a millisecond of work, which is a few times what it takes to wake a thread.
const BATCH: usize = 16_384;

/// When the plugin last wrote. What has been changed at such a tick holds no edit, and needs no comparing.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct Shown {
    /// After the last step, unless nothing moved in that or it has been rolled back.
    pub(crate) step: Option<Tick>,
    /// Any transforms.
    pub(crate) last: Option<Tick>,
    /// The share of that step which they have yet to show.
    pub(crate) lag: f32,
}

/// To be piped into a system that notes its tick. An exclusive system's writes have the tick of the next system to run, and must
/// not pass for the plugin's.
pub(crate) fn fresh_tick() {}

/// A run of entities, each component with the ticks of its last changes. A loop over slices is twice as fast as one over a query.
struct Rows<'a> {
    follows: &'a mut [Follows],
    courses: &'a mut [Course],
    mirrors: &'a mut [Mirror],
    transforms: (&'a mut [Transform], &'a mut [Tick]),
    velocities: Option<(&'a mut [Velocity], &'a mut [Tick])>,
}

type Columns = (
    &'static mut Follows,
    &'static mut Course,
    &'static mut Mirror,
    &'static mut Transform,
    Option<&'static mut Velocity>,
);
type Table<'a> = <Columns as ContiguousQueryData>::Contiguous<'a, 'a>;

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    shown: ResMut<'w, Shown>,
    now: SystemChangeTick,
    query: Query<'w, 's, Columns>,
    _main_thread: NonSendMarker,
}

impl Bodies<'_, '_> {
    fn each(&mut self, work: impl Fn(Rows<'_>) + Send + Sync) {
        let each_table = |(mut follows, mut courses, mut mirrors, transforms, velocities): Table<'_>| {
            let (transforms, mut ticks) = ContiguousMut::bypass_change_detection_split(transforms);
            let mut velocities = velocities.map(ContiguousMut::bypass_change_detection_split);
            work(Rows {
                follows: follows.bypass_change_detection(),
                courses: courses.bypass_change_detection(),
                mirrors: mirrors.bypass_change_detection(),
                transforms: (transforms, ticks.changed_mut()),
                velocities: velocities.as_mut().map(|(own, ticks)| (&mut **own, ticks.changed_mut())),
            });
        };
        if pool().thread_num() > 1
            && self.query.count() > BATCH
            && let Ok(tables) = self.query.contiguous_par_iter_mut()
        {
            return tables.batching_strategy(BatchingStrategy::new().min_batch_size(BATCH)).for_each(each_table);
        } else if let Ok(tables) = self.query.contiguous_iter_mut() {
            return tables.for_each(each_table);
        }
        // Only a game's own sparse components for disabling entities can split the tables up.
        for (mut follows, mut course, mut mirror, mut transform, mut velocity) in &mut self.query {
            let (mut moved, mut sped) = (transform.last_changed(), velocity.as_ref().map(Mut::last_changed));
            work(Rows {
                follows: from_mut(&mut follows),
                courses: from_mut(&mut course),
                mirrors: from_mut(&mut mirror),
                transforms: (from_mut(transform.bypass_change_detection()), from_mut(&mut moved)),
                velocities: velocity
                    .as_mut()
                    .map(|own| from_mut(own.bypass_change_detection()))
                    .zip(sped.as_mut().map(from_mut)),
            });
            transform.set_last_changed(moved);
            velocity.zip(sped).into_iter().for_each(|(mut own, tick)| own.set_last_changed(tick));
        }
    }

    fn show_with_lag(&mut self, lag: f32) {
        let (Shown { step, last, lag: before }, now) = (*self.shown, self.now.this_run());
        if step.is_none() || lag == before {
            return;
        }
        *self.shown = Shown { step, last: Some(now), lag };
        self.each(|mut rows| {
            for row in 0..rows.follows.len() {
                if rows.follows[row].moved == step {
                    let is_edited = rows.is_edited(row, last);
                    rows.show(row, lag, is_edited, now);
                }
            }
        });
    }
}

impl Rows<'_> {
    /// Whether a transform holds an edit that is yet to be synced.
    #[inline(always)]
    fn is_edited(&mut self, row: usize, last_shown: Option<Tick>) -> bool {
        Some(self.transforms.1[row]) != last_shown && {
            self.courses[row].catch_up(&mut self.mirrors[row]);
            self.mirrors[row].is_edited(&self.transforms.0[row])
        }
    }

    /// One that is edited keeps the game's tick.
    #[inline(always)]
    fn show(&mut self, row: usize, lag: f32, is_edited: bool, now: Tick) {
        let (course, transform) = (&mut self.courses[row], &mut self.transforms.0[row]);
        if is_edited {
            self.mirrors[row].show_around_edits(course, lag, transform);
        } else {
            course.show(lag, transform);
            self.transforms.1[row] = now;
        }
    }
}

pub(crate) fn show_step(physics: Res<PhysicsWorld>, mut bodies: Bodies) {
    let (last, now, engine) = (bodies.shown.last, bodies.now.this_run(), &physics.engine);
    *bodies.shown = Shown { step: engine.moved_bodies().next().map(|_| now), last: Some(now), lag: 0.0 };
    if bodies.shown.step.is_none() {
        return;
    }
    bodies.each(|mut rows| {
        for row in 0..rows.follows.len() {
            let id = rows.follows[row].body.filter(|&id| engine.has_moved(id));
            let Some(body) = id.and_then(|id| engine.body(id)) else { continue };
            let is_edited = rows.is_edited(row, last);
            rows.follows[row].moved = Some(now);
            rows.courses[row].follow(body);
            rows.show(row, 0.0, is_edited, now);
            if let Some((velocities, ticks)) = &mut rows.velocities
                && rows.courses[row].velocity_edits(&velocities[row]) == [false; 2]
            {
                let own = Velocity { linear: body.velocity().into(), angular: body.angular_velocity() };
                (rows.courses[row].velocity, velocities[row], ticks[row]) = (own, own, now);
            }
        }
    });
}

pub(crate) fn interpolate(time: Res<Time<Fixed>>, mut bodies: Bodies) {
    bodies.show_with_lag(1.0 - time.overstep_fraction());
}

/// What a game does in the fixed schedule must not depend on the frame rate.
pub(crate) fn end_interpolation(mut bodies: Bodies) {
    bodies.show_with_lag(0.0);
}
