use bevy_app::FixedMainScheduleOrder;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor};
use bevy_time::{Fixed, Time};
use bevy_transform::TransformSystems;
use jostle2d::{Executor, WorldBuilder};

use crate::faults::Logged;
use crate::rollback::{Timeline, is_replaced, reconcile};
use crate::show::{Shown, end_interpolation, fresh_tick, interpolate, show_step};
use crate::step::{show_characters, step};
use crate::threads::ComputeThreads;
use crate::{PhysicsWorld, Respawned, events, sync};

/// Steps the physics once in each run of the fixed schedule, by the timestep of `Time<Fixed>`.
#[derive(Clone, Debug)]
#[must_use]
pub struct PhysicsPlugin {
    builder: WorldBuilder,
    schedule: Option<InternedScheduleLabel>,
    interpolates: bool,
}

/// The plugin's systems, in their order. A game's own usually go in `FixedUpdate`, between the first two.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PhysicsSystems {
    /// Before `FixedFirst`: each `Transform` goes from where it was drawn to where its body is.
    Prepare,
    /// In `FixedPostUpdate`: the engine's world takes what has changed in the components.
    Sync,
    /// In `FixedPostUpdate`: forces, orders and one step.
    Step,
    /// In `FixedPostUpdate`: the components follow the step, and then its events are sent.
    Writeback,
    /// After `FixedLast`, and in `PostUpdate` and `PostStartup`: syncs again, so that the [`PhysicsWorld`] is whole between steps.
    Finish,
    /// After the fixed schedule, in each frame: each `Transform` shows the moment that is to be drawn.
    Interpolate,
}

impl Default for PhysicsPlugin {
    fn default() -> Self {
        Self::new(jostle2d::world())
    }
}

impl PhysicsPlugin {
    /// With any of the engine's settings, and any solver. Unless it is given threads of its own, it runs on Bevy's.
    pub fn new(builder: WorldBuilder) -> Self {
        Self { builder, schedule: None, interpolates: true }
    }

    /// For a game in which all lengths are in pixels. This scales gravity and the engine's tolerances.
    pub fn pixels_per_meter(pixels: f32) -> Self {
        Self::new(jostle2d::world().units_per_meter(pixels))
    }

    /// Each `Transform` shows the last step, and not a moment within it.
    pub fn without_interpolation(self) -> Self {
        Self { interpolates: false, ..self }
    }

    /// Puts all of a step's [sets](PhysicsSystems) in a schedule that the game runs itself, as rollback libraries do. There is
    /// then no interpolation.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: Some(schedule.intern()), ..self.without_interpolation() }
    }
}

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        use PhysicsSystems::{Finish, Interpolate, Prepare, Step, Sync, Writeback};

        let mut engine = self.builder.clone().build().unwrap_or_else(|error| {
            log::error!("the settings of the `PhysicsPlugin` are refused, and the defaults are used: {error}");
            jostle2d::world().build().expect("the defaults are sound")
        });
        if engine.executor().threads() == 1 {
            engine.set_executor(Executor::on(ComputeThreads));
        }
        app.insert_resource(PhysicsWorld { engine, links: Default::default(), stamp: Some(0) });
        app.init_resource::<Time<Fixed>>()
            .init_resource::<Timeline>()
            .init_resource::<Shown>()
            .init_resource::<Logged>();
        app.add_message::<Respawned>();
        events::register(app);
        sync::watch(app);

        let [first, middle, last] = self.schedule.map_or_else(|| fixed_schedules(app), |schedule| [schedule; 3]);
        let writeback = (
            fresh_tick.pipe(show_step).pipe(show_characters).pipe(sync::follow_joints),
            events::report.run_if(events::are_due),
        )
            .chain();
        // Each of these takes a `NonSendMarker`, to stay on the main thread with the interpolation. Waking other threads, and moving
        // the tables between their caches, would cost as much as the syncing itself.
        app.configure_sets(middle, (Prepare, Sync, Step, Writeback, Finish).chain())
            .add_systems(
                first,
                (reconcile.run_if(is_replaced), fresh_tick.pipe(end_interpolation)).chain().in_set(Prepare),
            )
            .add_systems(middle, (sync::systems().in_set(Sync), step.in_set(Step), writeback.in_set(Writeback)))
            .add_systems(last, sync::systems().in_set(Finish));
        for schedule in [PostStartup.intern(), PostUpdate.intern()] {
            app.add_systems(schedule, sync::systems().in_set(Finish).before(TransformSystems::Propagate));
        }
        if self.interpolates {
            let systems = (reconcile.run_if(is_replaced), fresh_tick.pipe(interpolate)).chain().in_set(Interpolate);
            app.add_systems(RunFixedMainLoop, systems.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        }
    }
}

/// The first and the last are the plugin's own, so that all of a game's fixed systems come between them.
fn fixed_schedules(app: &mut App) -> [InternedScheduleLabel; 3] {
    #[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
    enum Physics {
        First,
        Last,
    }

    for label in [Physics::First, Physics::Last] {
        // Their systems form a chain, and waking a thread would take longer than they do.
        app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    }
    let mut order = app.world_mut().get_resource_or_init::<FixedMainScheduleOrder>();
    order.insert_before(FixedFirst, Physics::First);
    order.insert_after(FixedLast, Physics::Last);
    [Physics::First.intern(), FixedPostUpdate.intern(), Physics::Last.intern()]
}
