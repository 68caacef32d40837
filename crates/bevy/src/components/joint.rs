use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use jostle2d::constraints::Constraint;
use jostle2d::{BodyId, Cable, Connect, ConstraintId, ConstraintMut, ConstraintRef, Softness};

use crate::mirror::Mirror;

/// Ties two bodies together, or one to the world, with any of the engine's constraints or one of your own. It may be on any
/// entity, and acts while its bodies exist. If it breaks, the component is removed.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use jostle2d_bevy::prelude::*;
/// # let (frame, door) = (Entity::PLACEHOLDER, Entity::PLACEHOLDER);
/// let mut hinge = Joint { break_force: 900.0, ..Joint::between(frame, door, Revolute::at([0.0, 2.0])) };
/// hinge.get_mut::<Revolute>().unwrap().motor = Some(Motor::speed(1.0, 50.0));
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Mirror)]
pub struct Joint {
    /// Body A, unless that is the world.
    #[entities]
    pub a: Option<Entity>,
    /// Body B.
    #[entities]
    pub b: Entity,
    /// Whether the two collide.
    pub collide_connected: bool,
    /// That of each equation that would be rigid.
    pub softness: Softness,
    /// Past this it gives way.
    pub max_force: f32,
    /// Past this it breaks.
    pub break_force: f32,
    /// Past this it breaks.
    pub break_torque: f32,
    /// Read and change it with [`Joint::get`] and [`Joint::get_mut`].
    pub constraint: AnyConstraint,
}

/// A constraint of any kind.
#[derive(Clone, Debug)]
pub struct AnyConstraint {
    kind: Arc<dyn Kind>,
    /// Stands for the game's last edit. It stays while the constraint follows the engine's.
    version: Arc<()>,
}

/// Only copies of one edit are equal.
impl PartialEq for AnyConstraint {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.version, &other.version)
    }
}

trait Kind: Any + Debug + Send + Sync {
    fn add(&self, world: &mut jostle2d::World, a: Option<BodyId>, b: BodyId) -> jostle2d::Result<ConstraintId>;
    fn put(&self, constraint: &mut ConstraintMut<'_>) -> jostle2d::Result<()>;
    fn read(&self, constraint: ConstraintRef<'_>) -> Option<Arc<dyn Kind>>;
}

impl<C: Constraint> Kind for C {
    fn add(&self, world: &mut jostle2d::World, a: Option<BodyId>, b: BodyId) -> jostle2d::Result<ConstraintId> {
        world.add_constraint(a.map_or_else(|| self.clone().to_world(b), |a| self.clone().between(a, b)))
    }

    fn put(&self, constraint: &mut ConstraintMut<'_>) -> jostle2d::Result<()> {
        constraint.edit(|own: &mut C| own.clone_from(self))
    }

    fn read(&self, constraint: ConstraintRef<'_>) -> Option<Arc<dyn Kind>> {
        Some(Arc::new(constraint.get::<C>()?.clone()))
    }
}

impl Joint {
    /// Joins body A to body B.
    pub fn between(a: Entity, b: Entity, constraint: impl Constraint) -> Self {
        Self { a: Some(a), ..Self::to_world(b, constraint) }
    }

    /// Joins a body, as B, to the fixed world.
    pub fn to_world<C: Constraint>(b: Entity, constraint: C) -> Self {
        Self {
            a: None,
            b,
            collide_connected: C::COLLIDE_CONNECTED,
            softness: Softness::RIGID,
            max_force: f32::INFINITY,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            constraint: AnyConstraint { kind: Arc::new(constraint), version: Arc::default() },
        }
    }

    /// The constraint, if it is of this kind. After its first step it is as the engine has it, with its anchors settled.
    pub fn get<C: Constraint>(&self) -> Option<&C> {
        (&*self.constraint.kind as &dyn Any).downcast_ref()
    }

    /// The same, to change.
    pub fn get_mut<C: Constraint>(&mut self) -> Option<&mut C> {
        self.constraint = AnyConstraint { kind: Arc::new(self.get::<C>()?.clone()), version: Arc::default() };
        (Arc::get_mut(&mut self.constraint.kind)? as &mut dyn Any).downcast_mut()
    }

    /// Whether an edit can turn the one into the other.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let kind = |own: &Self| (&*own.constraint.kind as &dyn Any).type_id();
        (self.a, self.b, kind(self)) == (other.a, other.b, kind(other))
    }

    /// Whether steps change it.
    pub(crate) fn is_cable(&self) -> bool {
        self.get::<Cable>().is_some()
    }

    pub(crate) fn add(
        &self,
        world: &mut jostle2d::World,
        a: Option<BodyId>,
        b: BodyId,
    ) -> jostle2d::Result<ConstraintId> {
        self.check()?;
        let id = self.constraint.kind.add(world, a, b)?;
        self.set_options(&mut world.constraint_mut(id)?).map(|()| id)
    }

    pub(crate) fn apply(&self, before: &Self, constraint: &mut ConstraintMut<'_>) -> jostle2d::Result<()> {
        self.check()?;
        if self.constraint != before.constraint {
            self.constraint.kind.put(constraint)?;
        }
        self.set_options(constraint)
    }

    fn check(&self) -> jostle2d::Result<()> {
        let limits =
            [("max force", self.max_force), ("break force", self.break_force), ("break torque", self.break_torque)];
        limits
            .into_iter()
            .try_for_each(|(name, limit)| jostle2d::base::require(limit >= 0.0, name, "must not be negative"))?;
        self.softness.check()
    }

    fn set_options(&self, constraint: &mut ConstraintMut<'_>) -> jostle2d::Result<()> {
        constraint.set_collide_connected(self.collide_connected);
        constraint.set_softness(self.softness)?;
        constraint.set_max_force(self.max_force)?;
        constraint.set_break_force(self.break_force)?;
        constraint.set_break_torque(self.break_torque)
    }

    /// An edit must start from what the engine has made of the constraint, or it would take its anchors and its zero anew.
    pub(crate) fn follow(&mut self, constraint: ConstraintRef<'_>) {
        if let Some(kind) = self.constraint.kind.read(constraint) {
            self.constraint.kind = kind;
        }
    }
}
