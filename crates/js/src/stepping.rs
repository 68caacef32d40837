//! Steps, with JavaScript's listeners as the hooks.

use std::cell::{Cell, RefMut};

use jostle2d::prelude::*;
use jostle2d::{AdvanceWarning, ContactEdit, ShapeRef};
use wasm_bindgen::JsValue;

use crate::bridge::{self, Fault, Result};
use crate::engine::{Engine, Host};
use crate::events;
use crate::options::Options;
use crate::value::{list, object};

thread_local! {
    /// An empty world, which stands in the host while the real one is being stepped.
    static STAND_IN: Cell<Option<World>> = const { Cell::new(None) };
}

struct Listeners<'a> {
    engine: &'a Engine,
    /// Held but for when a listener may use the world, so that none sees the stand-in.
    host: Option<RefMut<'a, Host>>,
}

pub(crate) fn advance(engine: &Engine, seconds: Option<f64>) -> Result<u32> {
    let mut listeners = Listeners { engine, host: Some(engine.host()?) };
    let mut world = STAND_IN.take().map_or_else(|| jostle2d::world().build(), Ok)?;
    listeners.swap(&mut world);
    let advance = match seconds {
        Some(seconds) => Some(world.advance_with(seconds as Real, &mut listeners)),
        None => {
            world.step_with(&mut listeners);
            None
        }
    };
    listeners.swap(&mut world);
    STAND_IN.set(Some(world));
    match advance.and_then(|advance| advance.warning) {
        Some(warning @ AdvanceWarning::NotATime) => Err(Fault::new(&warning.to_string())),
        _ => Ok(advance.map_or(1, |advance| advance.steps)),
    }
}

/// A fault in the middle of a step is thrown once that is over.
fn defer(outcome: Result<()>) {
    if let Err(Fault(error)) = outcome {
        bridge::defer(&error);
    }
}

impl Listeners<'_> {
    fn swap(&mut self, world: &mut World) {
        if let Some(host) = &mut self.host {
            std::mem::swap(host.world(), world);
        }
    }

    /// Puts the world back in its host, for as long as listeners may use it.
    fn lend(&mut self, world: &mut World, to_listeners: &dyn Fn(&Engine) -> Result<()>) {
        self.swap(world);
        self.host = None;
        defer(to_listeners(self.engine));
        self.host = self.engine.host().ok();
        self.swap(world);
    }
}

impl Hooks for Listeners<'_> {
    fn before_step(&mut self, world: &mut World) {
        self.lend(world, &|engine| {
            defer(engine.host()?.act());
            bridge::emit("beforeStep", &JsValue::UNDEFINED);
            Ok(())
        });
    }

    fn allow_pair(&mut self, a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
        let pair = || object! { shapeA: a.id(), shapeB: b.id(), bodyA: a.body().id(), bodyB: b.body().id() };
        !bridge::listens("filterPair") || bridge::emit("filterPair", &pair()).as_bool() != Some(false)
    }

    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        if !bridge::listens("preSolve") {
            return;
        }
        let ([a, b], patch) = (contact.shapes(), contact.patch());
        let details = object! {
            shapeA: a.id(), shapeB: b.id(), bodyA: a.body().id(), bodyB: b.body().id(),
            velocityA: a.body().velocity(), velocityB: b.body().velocity(),
            normal: patch.normal(), points: list(patch.points().iter().map(|point| point.position)),
            friction: contact.friction(), restitution: contact.restitution(), surfaceVelocity: contact.surface_velocity(),
        };
        let answer = bridge::emit("preSolve", &details);
        defer(obey(contact, &answer).map_err(|fault| fault.at("preSolve")));
    }

    fn after_step(&mut self, world: &mut World) {
        let events = world.take_events();
        self.lend(world, &|_| {
            events.iter().for_each(events::emit);
            bridge::emit("afterStep", &JsValue::UNDEFINED);
            Ok(())
        });
    }
}

/// A listener answers with nothing, `false`, or the values to change.
fn obey(contact: &mut ContactEdit<'_>, answer: &JsValue) -> Result<()> {
    if let Some(is_kept) = answer.as_bool() {
        if !is_kept {
            contact.disable();
        }
        return Ok(());
    }
    let [friction, restitution, surface_velocity] = Options::parse(answer, |options| {
        Ok([options.take("friction")?, options.take("restitution")?, options.take("surfaceVelocity")?])
    })?;
    friction.map(|friction| contact.set_friction(friction)).transpose()?;
    restitution.map(|restitution| contact.set_restitution(restitution)).transpose()?;
    surface_velocity.map(|speed| contact.set_surface_velocity(speed)).transpose()?;
    Ok(())
}
