//! The game's own code, run around and within a step.

use jostle2d_base::{Result, ShapeId, finite, non_negative};
use jostle2d_geometry::ContactPatch;
use jostle2d_geometry::internal::patch_at;
use jostle2d_math::{Real, Vector};

use crate::graph::Graph;
use crate::material_table::Mixture;
use crate::{ShapeRef, World};

/// Code to run around and within each step. It may borrow the game's state.
///
/// A closure that takes `&mut World` is a hook that runs before each step. A tuple of `&mut` hooks runs them in order, as in
/// `world.step_with(&mut (&mut hero, &mut water))`.
///
/// ```
/// # use jostle2d::prelude::*;
/// # let mut world = jostle2d::world().gravity([0.0, -10.0]).build()?;
/// # let ball = world.add_body(Body::dynamic().mass(1.0).position([0.0, 1.0]).shape(Shape::circle(0.2)))?;
/// // A closure runs before each step, however many a frame takes.
/// let mut hover = |world: &mut World| world.body_mut(ball).unwrap().apply_force([0.0, 10.0]).unwrap();
/// world.advance_with(0.05, &mut hover);
/// assert!(world.body(ball).unwrap().velocity().y.abs() < 1e-4);
/// # Ok::<(), jostle2d::Error>(())
/// ```
pub trait Hooks {
    /// Runs before each step, and may edit the world freely. A force applied here acts for that step.
    fn before_step(&mut self, world: &mut World) {
        let _ = world;
    }

    /// Says whether two shapes may collide in this step. It is asked on each step while they are near each other, one
    /// of them is [hooked](crate::Shape::hooked) and one is awake: once for each pair of their convex parts.
    /// `a` is always hooked.
    fn allow_pair(&mut self, a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
        let _ = (a, b);
        true
    }

    /// May change or disable an awake contact of a [hooked](crate::Shape::hooked) shape, just before it is solved.
    /// The changes last for this step.
    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        let _ = contact;
    }

    /// Runs after each step, when its events can be read, and may edit the world freely. A force applied here acts for
    /// the next step.
    fn after_step(&mut self, world: &mut World) {
        let _ = world;
    }
}

impl Hooks for () {}

impl<F: FnMut(&mut World)> Hooks for F {
    fn before_step(&mut self, world: &mut World) {
        self(world);
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))+) => {$(
        impl<$($type: Hooks),+> Hooks for ($(&mut $type,)+) {
            fn before_step(&mut self, world: &mut World) {
                $(self.$index.before_step(world);)+
            }

            fn allow_pair(&mut self, a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
                $(self.$index.allow_pair(a, b))&&+
            }

            fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
                $(self.$index.edit_contact(contact);)+
            }

            fn after_step(&mut self, world: &mut World) {
                $(self.$index.after_step(world);)+
            }
        }
    )+};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

/// A contact that is about to be solved; see [`Hooks::edit_contact`]. Its shapes may still be a little apart.
pub struct ContactEdit<'w> {
    world: &'w World,
    source: Source,
    shapes: [u32; 2],
    mixture: Mixture,
    is_enabled: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Slot(u32),
    /// The normal leads out of that shape.
    Preview {
        out_of: u32,
        point: Vector,
        normal: Vector,
        gap: Real,
    },
}

impl std::fmt::Debug for ContactEdit<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ContactEdit").field(&self.shapes()).field(&self.mixture).finish()
    }
}

impl<'w> ContactEdit<'w> {
    /// The two shapes, in the order that [`Hooks::allow_pair`] gets them in. The first is hooked.
    pub fn shapes(&self) -> [ShapeRef<'w>; 2] {
        self.shapes.map(|shape| ShapeRef::new(self.world, shape))
    }

    /// The points, and the normal from the first shape toward the second.
    pub fn patch(&self) -> ContactPatch {
        match self.source {
            Source::Slot(slot) => {
                self.world.patch_of(slot, self.shapes != self.world.contacts.details[slot as usize].shapes)
            }
            Source::Preview { out_of, point, normal, gap } => {
                patch_at(point, if self.shapes[0] == out_of { normal } else { -normal }, gap)
            }
        }
    }

    /// Lets the shapes pass through each other in this step. They do not count as touching.
    pub fn disable(&mut self) {
        self.is_enabled = false;
    }

    /// Coulomb's coefficient while sliding.
    pub fn friction(&self) -> Real {
        self.mixture.friction
    }

    /// Sets Coulomb's coefficient, while sliding and at rest.
    ///
    /// # Errors
    ///
    /// If the friction is negative, or is not finite.
    pub fn set_friction(&mut self, friction: Real) -> Result<()> {
        self.mixture.friction = non_negative("friction", friction)?;
        self.mixture.static_friction = friction;
        Ok(())
    }

    /// The share of the speed of an impact that comes back.
    pub fn restitution(&self) -> Real {
        self.mixture.restitution
    }

    /// Sets the [restitution](ContactEdit::restitution).
    ///
    /// # Errors
    ///
    /// If the restitution is negative, or is not finite.
    pub fn set_restitution(&mut self, restitution: Real) -> Result<()> {
        non_negative("restitution", restitution).map(|restitution| self.mixture.restitution = restitution)
    }

    /// The sum of the shapes' [surface velocities](crate::Shape::surface_velocity).
    pub fn surface_velocity(&self) -> Real {
        self.mixture.surface_velocity
    }

    /// Sets the [surface velocity](ContactEdit::surface_velocity).
    ///
    /// # Errors
    ///
    /// If the surface velocity is not finite.
    pub fn set_surface_velocity(&mut self, speed: Real) -> Result<()> {
        finite("surface velocity", speed).map(|speed| self.mixture.surface_velocity = speed)
    }
}

impl World {
    /// The contact that two shapes would have at a point, as the contact materials and these hooks would make it. The
    /// normal leads out of the second, as that of a query's hit does. It is for things that move by casts.
    ///
    /// There is none if the hooks keep the two apart, their contact has broken, or an id is stale.
    pub fn preview_contact(
        &self,
        [a, b]: [ShapeId; 2],
        point: Vector,
        normal: Vector,
        gap: Real,
        hooks: &mut dyn Hooks,
    ) -> Option<ContactEdit<'_>> {
        if self.breakage.is_broken([a, b]) {
            return None;
        }
        let (a, b) = (self.shapes.find(a)?, self.shapes.find(b)?);
        let (shapes, source) = (hooked_first(self, [a, b]), Source::Preview { out_of: b, point, normal, gap });
        let mixture = self.materials.mix(&self.shapes[shapes[0]].material, &self.shapes[shapes[1]].material);
        let mut contact =
            ContactEdit { world: self, source, shapes, mixture, is_enabled: is_allowed(self, shapes, hooks) };
        if contact.is_enabled && contact.shapes()[0].is_hooked() {
            hooks.edit_contact(&mut contact);
        }
        contact.is_enabled.then_some(contact)
    }
}

/// The graph, for a stage that asks the hooks. They may read the whole world, but the stage gets no more of it than that.
pub(crate) struct HookedGraph<'a> {
    world: &'a mut World,
    hooks: &'a mut dyn Hooks,
}

impl<'a> HookedGraph<'a> {
    pub(crate) fn new(world: &'a mut World, hooks: &'a mut dyn Hooks) -> Self {
        Self { world, hooks }
    }

    #[inline]
    pub(crate) fn graph(&mut self) -> Graph<'_> {
        self.world.graph()
    }

    /// Asks about the hooked pairs from the `first` awake one on.
    pub(crate) fn veto_pairs(&mut self, first: usize) {
        self.each_hooked_pair(first, |Self { world, hooks }, pair| {
            let is_allowed = is_allowed(world, hooked_first(world, world.space.shapes_of(pair)), *hooks);
            world.graph().set_vetoed(pair, !is_allowed);
        });
    }

    pub(crate) fn each_hooked_pair(&mut self, first: usize, visit: fn(&mut Self, u32)) {
        let mut pairs = self.world.spare_lists.take();
        self.world.space.list_hooked(first, &mut pairs);
        pairs.iter().for_each(|&pair| visit(self, pair));
        self.world.spare_lists.put_back(pairs);
    }

    /// Has the hooks edit the contact of a hooked pair, if it has one that is awake.
    pub(crate) fn edit_contact(&mut self, pair: u32) {
        let Self { world, hooks } = self;
        let Some(slot) = world.space.tag(pair).filter(|&slot| world.contacts.active_list.is_active(slot)) else {
            return;
        };
        let shapes = hooked_first(world, world.space.shapes_of(pair));
        let mixture = world.contacts.mixture_of_shapes(slot, &world.shapes, &world.materials);
        let mut edit = ContactEdit { world, source: Source::Slot(slot), shapes, mixture, is_enabled: true };
        if edit.shapes()[0].is_hooked() {
            hooks.edit_contact(&mut edit);
        }
        for _ in shapes {
            if let Some(controller) = world.controllers.any_of_body(world.shapes[edit.shapes[0]].body) {
                controller.within_step(&mut edit);
            }
            edit.shapes.reverse();
        }
        let ContactEdit { mixture, is_enabled, .. } = edit;
        if !is_enabled {
            world.graph().set_vetoed(pair, true);
        } else if mixture != world.contacts.mixture(slot) {
            world.graph().set_mixture(slot, mixture);
        }
    }
}

/// A pair is also hooked for a controller, or while it is broken. Then the user may have hooked neither shape.
fn hooked_first(world: &World, [a, b]: [u32; 2]) -> [u32; 2] {
    if ShapeRef::new(world, a).is_hooked() { [a, b] } else { [b, a] }
}

fn is_allowed(world: &World, shapes: [u32; 2], hooks: &mut dyn Hooks) -> bool {
    let [a, b] = shapes.map(|shape| ShapeRef::new(world, shape));
    !world.breakage.is_broken([a.id(), b.id()]) && (!a.is_hooked() || hooks.allow_pair(a, b))
}
