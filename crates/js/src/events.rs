//! The engine's events, as objects for listeners.

use jostle2d::prelude::*;
use jostle2d::{ContactEvent, Impact, ParticleEvent};
use wasm_bindgen::JsValue;

use crate::bridge;
use crate::value::{Within, list, object};

/// An object with the shapes and bodies of a contact, and more.
macro_rules! pair {
    ($contact:expr $(, $key:ident: $value:expr)*) => {{
        let ContactEvent { bodies: [body_a, body_b], shapes: [shape_a, shape_b], .. } = $contact;
        object! { bodyA: body_a, bodyB: body_b, shapeA: shape_a, shapeB: shape_b $(, $key: $value)* }
    }};
}

fn touch(contact: &ContactEvent) -> JsValue {
    pair!(*contact)
}

fn blow(hit: &Impact) -> JsValue {
    pair!(hit.contact, point: hit.point, normal: hit.normal, speed: hit.approach_speed, impulse: hit.impulse)
}

fn particle(event: &ParticleEvent) -> JsValue {
    object! { particles: event.system, part: Within(event.system, event.part), body: event.body, shape: event.shape }
}

pub(crate) fn emit(event: &Event) {
    let (name, details): (_, &dyn Fn() -> JsValue) = match event {
        Event::BeginContact(contact) => ("beginContact", &|| touch(contact)),
        Event::EndContact(contact) => ("endContact", &|| touch(contact)),
        Event::BeginSensor(contact) => ("beginSensor", &|| touch(contact)),
        Event::EndSensor(contact) => ("endSensor", &|| touch(contact)),
        Event::Impact(hit) => ("impact", &|| blow(hit)),
        Event::ContactBroken(hit) => ("contactBroken", &|| blow(hit)),
        Event::ContactForce(load) => {
            ("contactForce", &|| pair!(load.contact, point: load.point, normal: load.normal, force: load.force))
        }
        Event::Sleep(event) => ("sleep", &|| object! { body: event.body }),
        Event::Wake(event) => ("wake", &|| object! { body: event.body }),
        Event::SetAside(event) => ("setAside", &|| object! { body: event.body }),
        Event::ConstraintBroken(event) => ("constraintBroken", &|| {
            object! {
                constraint: event.constraint, bodyA: event.body_a, bodyB: event.body_b,
                force: event.force, torque: event.torque,
            }
        }),
        Event::LinkTorn(tear) => ("linkTorn", &|| {
            let points = list(tear.points.map(|point| Within(tear.system, point)));
            object! { particles: tear.system, link: Within(tear.system, tear.link), points: points, position: tear.position }
        }),
        Event::BeginParticleContact(event) => ("beginParticleContact", &|| particle(event)),
        Event::EndParticleContact(event) => ("endParticleContact", &|| particle(event)),
        Event::BeginParticleSensor(event) => ("beginParticleSensor", &|| particle(event)),
        Event::EndParticleSensor(event) => ("endParticleSensor", &|| particle(event)),
        _ => return,
    };
    if bridge::listens(name) {
        bridge::emit(name, &details());
    }
}
