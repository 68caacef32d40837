//! Code and state that live in a world and act on each of its steps: characters, fields, and a game's own.

use std::any::Any;
use std::fmt::Debug;

use jostle2d_base::{
    Arena, BodyId, ControllerId, Digest, Error, FlatMap, Key, Persist, Result, copied, persist, require,
};
use jostle2d_constraints::Similarity;

use crate::erased::AnyController;
use crate::saved::{ensure, save_section, take_section};
use crate::{ContactEdit, Hooks, Loader, World};

/// Something that acts on every step, and is part of the world: it is in snapshots, saved worlds and the hash.
///
/// Controllers act after the game's [hooks](Hooks::before_step), in the order of [`World::controllers`].
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, 0.0]).build()?;
/// # let rocket = world.add_body(Body::dynamic().mass(1.0).shape(Shape::circle(0.2)))?;
/// use jostle2d::{Control, Controller, dynamics::persist};
///
/// #[derive(Clone, Debug)]
/// struct Booster {
///     fuel: u32,
/// }
/// persist!(Booster { fuel });
///
/// impl Controller for Booster {
///     const NAME: &'static str = "booster";
///
///     fn act(&mut self, Control { world, body, .. }: Control<'_>) {
///         if let (Some(body), 1..) = (body, self.fuel) {
///             self.fuel -= 1;
///             world.body_mut(body).and_then(|mut body| body.apply_force([0.0, 6.0])).ok();
///         }
///     }
/// }
///
/// world.add_controller_to(rocket, Booster { fuel: 30 })?;
/// let mut copy = jostle2d::loader().controller::<Booster>().load(&world.to_bytes())?;
/// (0..60).for_each(|_| copy.step());
/// assert!((copy.body(rocket).unwrap().velocity().y - 3.0).abs() < 1e-4);
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub trait Controller: Clone + Debug + Persist + Send + Sync + 'static {
    /// A short name for saved worlds, such as `"wind"`.
    const NAME: &'static str;

    /// Runs before each step, and may edit the world freely. A force applied here acts for that step.
    fn act(&mut self, control: Control<'_>);

    /// May change or disable each awake contact of its body, whose shape comes first, after the game's hooks have.
    fn review_contact(&self, contact: &mut ContactEdit<'_>) {
        let _ = contact;
    }

    /// Runs after each step, before the game's [hooks](Hooks::after_step).
    fn react(&mut self, control: Control<'_>) {
        let _ = control;
    }

    /// Runs when it has been [removed](World::remove_controller), to wake what it held up.
    fn retire(&self, control: Control<'_>) {
        let _ = control;
    }

    /// Says what is wrong with it, if anything, when it is added, moved, or read from a file that may hold any bytes.
    ///
    /// # Errors
    ///
    /// By default none.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Follows its body to another place, or the world when its [origin shifts](World::shift_origin).
    fn transform(&mut self, change: &Similarity) {
        let _ = change;
    }

    /// Follows its body into a [mirror](crate::Prefab::mirrored), where every x and every angle has the other sign.
    fn mirror(&mut self) {}

    /// Appends what goes into the [hash](World::state_hash). By default that is all that it saves.
    fn save_settings(&self, bytes: &mut Vec<u8>) {
        self.save(bytes);
    }
}

/// What a [`Controller`] has to work with. While it runs, it cannot be found in the world.
#[non_exhaustive]
pub struct Control<'a> {
    /// The world.
    pub world: &'a mut World,
    /// The hooks that the step was given, for [`World::preview_contact`].
    pub hooks: &'a mut dyn Hooks,
    /// The body that it was added to, if any.
    pub body: Option<BodyId>,
}

impl Debug for Control<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Control").field(&self.body).finish()
    }
}

/// Stands in a slot that is free, or whose controller is running.
#[derive(Clone, Debug)]
struct Vacancy {}

persist!(Vacancy {});

impl Controller for Vacancy {
    const NAME: &'static str = "";

    fn act(&mut self, _: Control<'_>) {}
}

#[derive(Debug)]
struct Record {
    controller: Box<dyn AnyController>,
    body: Option<BodyId>,
}

copied!(Record { controller, body });

#[derive(Debug, Default)]
pub(crate) struct Controllers {
    records: Arena<ControllerId, Record>,
    /// By the slot of a body.
    of_bodies: FlatMap<u32, ControllerId>,
}

copied!(Controllers { records, of_bodies });

impl Controllers {
    #[inline]
    pub(crate) fn of_body(&self, body: u32) -> Option<ControllerId> {
        self.of_bodies.get(body)
    }

    pub(crate) fn any_of_body(&self, body: u32) -> Option<&dyn AnyController> {
        self.of_body(body).map(|id| &*self.records[id.slot()].controller)
    }

    pub(crate) fn has_had_any(&self) -> bool {
        !self.records.slots().is_empty()
    }

    fn lend(&mut self, slot: u32) -> Record {
        let record = &mut self.records[slot];
        Record { controller: std::mem::replace(&mut record.controller, Box::new(Vacancy {})), body: record.body }
    }

    fn remove(&mut self, slot: u32) -> Record {
        let record = self.lend(slot);
        record.body.map(|body| self.of_bodies.remove(body.slot()));
        self.records.free(slot);
        record
    }

    /// Drops the controller of a body that is being removed.
    pub(crate) fn release(&mut self, body: u32) {
        self.of_body(body).map(|id| self.remove(id.slot()));
    }

    pub(crate) fn clear(&mut self) {
        self.records.live().collect::<Vec<_>>().into_iter().for_each(|slot| drop(self.remove(slot)));
    }

    /// These controllers, after those that are `chosen` by their body have followed a change.
    pub(crate) fn transformed(&self, change: &Similarity, is_chosen: impl Fn(Option<BodyId>) -> bool) -> Result<Self> {
        let mut all = self.clone();
        for slot in self.records.live().filter(|&slot| is_chosen(self.records[slot].body)) {
            all.records[slot].controller = self.records[slot].controller.transformed(change)?;
        }
        Ok(all)
    }

    pub(crate) fn save(&self, bytes: &mut Vec<u8>) {
        self.records.save_with(bytes, |slot, bytes| {
            let Record { controller, body } = &self.records[slot];
            (*body, controller.label().to_owned()).save(bytes);
            save_section(bytes, |bytes| controller.save_all(bytes));
        });
    }

    pub(crate) fn digest(&self, digest: &mut Digest) {
        for Record { controller, body } in self.records.live().map(|slot| &self.records[slot]) {
            digest.add(&body.map(Key::slot));
            digest.add_name(Some(controller.label()));
            digest.add_with(|bytes| controller.save_hashed(bytes));
        }
    }
}

impl World {
    /// Adds a controller that belongs to no body, such as a field. It acts on every step until it is removed.
    ///
    /// # Errors
    ///
    /// If it does not pass its [check](Controller::check).
    pub fn add_controller(&mut self, controller: impl Controller) -> Result<ControllerId> {
        controller.check().map(|()| self.insert_controller(None, Box::new(controller)))
    }

    /// Gives a body a controller, which is removed and [copied](World::prefab) along with it.
    ///
    /// # Errors
    ///
    /// If the body is gone or has one already, or the controller does not pass its [check](Controller::check).
    pub fn add_controller_to(&mut self, body: BodyId, controller: impl Controller) -> Result<ControllerId> {
        require(
            self.controllers.of_body(self.bodies.find(body)?).is_none(),
            "a body",
            "must have one controller at most",
        )?;
        controller.check().map(|()| self.insert_controller(Some(body), Box::new(controller)))
    }

    pub(crate) fn insert_controller(
        &mut self,
        body: Option<BodyId>,
        controller: Box<dyn AnyController>,
    ) -> ControllerId {
        let id = self.controllers.records.insert(Record { controller, body });
        if let Some(body) = body {
            self.controllers.of_bodies.insert(body.slot(), id);
            self.renew_rules_of_body(body.slot());
        }
        id
    }

    /// Removes a controller, and says whether it was there.
    pub fn remove_controller(&mut self, id: ControllerId) -> bool {
        let Some(slot) = self.controllers.records.find(id) else { return false };
        let Record { controller, body } = self.controllers.remove(slot);
        if let Some(body) = body {
            self.renew_rules_of_body(body.slot());
            self.graph().wake_if_dynamic(body.slot());
            self.graph().remix_contacts(body.slot());
        }
        controller.after_removal(Control { world: self, hooks: &mut (), body });
        true
    }

    /// A controller to read, if it is there and of this type.
    pub fn controller<C: Controller>(&self, id: ControllerId) -> Option<&C> {
        (&*self.controllers.records[self.controllers.records.find(id)?].controller as &dyn Any).downcast_ref()
    }

    /// A controller to edit.
    ///
    /// # Errors
    ///
    /// If the id is stale, or is that of another type.
    pub fn controller_mut<C: Controller>(&mut self, id: ControllerId) -> Result<&mut C> {
        let slot = self.controllers.records.find(id).ok_or(Error::not_found("controller"))?;
        let wrong_type = Error::invalid("the controller", "must be of the type that is asked for");
        (&mut *self.controllers.records[slot].controller as &mut dyn Any).downcast_mut().ok_or(wrong_type)
    }

    /// Every controller, with the [name](Controller::NAME) of its kind and its body. A new one may take the place of
    /// one that was removed.
    pub fn controllers(&self) -> impl Iterator<Item = (ControllerId, &'static str, Option<BodyId>)> {
        let records = &self.controllers.records;
        records.live().map(|slot| (records.id(slot), records[slot].controller.label(), records[slot].body))
    }

    pub(crate) fn run_controllers(&mut self, hooks: &mut dyn Hooks, run: fn(&mut dyn AnyController, Control<'_>)) {
        for slot in 0..self.controllers.records.slots().len() as u32 {
            if self.controllers.records.is_live(slot) {
                let (id, Record { mut controller, body }) =
                    (self.controllers.records.id(slot), self.controllers.lend(slot));
                run(&mut *controller, Control { world: self, hooks, body });
                if self.controllers.records.find(id).is_some() {
                    self.controllers.records[slot].controller = controller;
                }
            }
        }
    }

    pub(crate) fn load_controllers(&mut self, bytes: &mut &[u8], loader: &Loader) -> Result<()> {
        self.controllers.records = Arena::load_with(bytes, |bytes| {
            let Some(bytes) = bytes else { return Ok(Record { controller: Box::new(Vacancy {}), body: None }) };
            let (body, name) = <(Option<BodyId>, String)>::load(bytes)?;
            Ok(Record { controller: loader.load_controller(&name, take_section(bytes)?)?, body })
        })?;
        for (id, _, body) in self.controllers().collect::<Vec<_>>() {
            if let Some(body) = body {
                ensure(self.bodies.find(body).is_ok() && self.controllers.of_bodies.insert(body.slot(), id).is_none())?;
                self.renew_rules_of_body(body.slot());
            }
        }
        Ok(())
    }
}
