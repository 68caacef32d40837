//! The objects that the TypeScript layer holds: a world, and a snapshot of one.

use std::alloc::System;
use std::cell::{RefCell, RefMut};

use cap::Cap;
use jostle2d::prelude::*;
use wasm_bindgen::prelude::*;

use crate::api;
use crate::bridge::{self, Fault, Result};
use crate::member::Call;
use crate::value::{Write, list, object};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// A world, and the script of its scene if it has one.
#[derive(Debug)]
pub(crate) enum Host {
    Plain(Box<World>),
    Scene(Box<crate::scenes::Play>),
}

impl Host {
    pub(crate) fn world(&mut self) -> &mut World {
        match self {
            Self::Plain(world) => world,
            Self::Scene(play) => play.player.world_mut(),
        }
    }

    /// Applies the scene's actions that are due.
    pub(crate) fn act(&mut self) -> Result<()> {
        if let Self::Scene(play) = self { play.act() } else { Ok(()) }
    }

    fn copy(&self) -> Self {
        match self {
            Self::Plain(world) => Self::Plain(world.clone()),
            Self::Scene(play) => Self::Scene(play.clone()),
        }
    }

    /// Copies only what differs.
    fn copy_from(&mut self, other: &Self) {
        match (self, other) {
            (Self::Plain(own), Self::Plain(other)) => own.clone_from(other),
            (Self::Scene(own), Self::Scene(other)) => own.clone_from(other),
            (own, other) => *own = other.copy(),
        }
    }
}

/// Its methods all take `&self`, since a listener calls them while a step is under way.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Engine {
    host: RefCell<Host>,
}

impl Engine {
    pub(crate) fn of(host: Host) -> Self {
        Self { host: host.into() }
    }

    pub(crate) fn host(&self) -> Result<RefMut<'_, Host>> {
        self.host.try_borrow_mut().map_err(|_| Fault::new("the world cannot be used in the middle of a step or a call"))
    }
}

pub(crate) type Thrown<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
impl Engine {
    /// The bytes that all worlds and snapshots hold.
    pub fn allocated() -> usize {
        HEAP.allocated()
    }

    /// For each member: its class, its role and its name. Its place in the list is its index for `invoke`.
    pub fn members() -> JsValue {
        list(api::MEMBERS.iter().map(|&(class, member)| {
            object! { owner: class as u32, role: member.role as u32, name: member.name }
        }))
    }

    /// An empty world.
    pub fn create(options: &JsValue) -> Thrown<Self> {
        Ok(Self::of(Host::Plain(api::new_world(options)?.into())))
    }

    /// A saved world.
    pub fn load(bytes: &[u8]) -> Thrown<Self> {
        Ok(Self::of(Host::Plain(jostle2d::loader().load(bytes).map_err(Fault::from)?.into())))
    }

    /// The bytes of a saved world.
    pub fn save(&self) -> Thrown<JsValue> {
        Ok(bridge::bytes(&self.host()?.world().to_bytes()))
    }

    /// A snapshot, which is a world that nobody steps.
    pub fn copy(&self) -> Thrown<Self> {
        Ok(Self::of(self.host()?.copy()))
    }

    /// Becomes as another is.
    #[wasm_bindgen(js_name = copyFrom)]
    pub fn copy_from(&self, other: &Self) -> Thrown<()> {
        self.host()?.copy_from(&*other.host()?);
        Ok(())
    }

    /// Uses a member, on the object with these ids.
    pub fn invoke(&self, index: usize, id: f64, owner: f64, a: JsValue, b: JsValue, c: JsValue) -> Thrown<JsValue> {
        let (member, mut host) = (api::MEMBERS[index].1, self.host()?);
        Ok((member.run)(&mut Call { world: host.world(), name: member.name, ids: [id, owner], arguments: &[a, b, c] })?)
    }

    /// Takes one step, or with some `seconds` the steps that are due in them. Returns how many that was.
    pub fn advance(&self, seconds: Option<f64>) -> Thrown<JsValue> {
        Ok(crate::stepping::advance(self, seconds)?.write())
    }
}
