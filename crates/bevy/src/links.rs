//! What each entity has in the engine's world.

use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};
use bevy_transform::components::Transform;
use jostle2d::constraints::Similarity;
use jostle2d::{BodyId, ConstraintId, ControllerId, ShapeId};

use crate::{Character, Collider, Field, Joint, RigidBody};

/// Copies share all that neither has changed, so keeping one for each step costs next to nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links(Arc<EntityHashMap<Arc<Node>>>);

/// An entity's components as they were last seen, which a rollback puts back, and what the engine has made of them. Those that
/// were refused differ from what it has. What the game has removed from the engine's world itself, as by carving, keeps its link, and
/// comes back only with a new component.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Node {
    pub(crate) parts: Parts,
    pub(crate) joint: Option<Joint>,
    pub(crate) field: Option<Field>,
    pub(crate) body_link: Option<BodyLink>,
    pub(crate) shape_link: Option<ShapeLink>,
    pub(crate) joint_link: Option<JointLink>,
    pub(crate) field_link: Option<FieldLink>,
}

/// All that decides where there are shapes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Parts {
    /// It has one of the plugin's components. If not, the rest is left empty.
    pub(crate) has_physics: bool,
    /// From its parent up to the nearest body, or to the root. The transforms are those of all but that body.
    pub(crate) ancestors: Vec<(Entity, Option<Transform>)>,
    /// Without the pose, for a body that the engine has.
    pub(crate) transform: Transform,
    pub(crate) is_disabled: bool,
    pub(crate) body: Option<RigidBody>,
    pub(crate) character: Option<Character>,
    pub(crate) collider: Option<Collider>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BodyLink {
    pub(crate) id: BodyId,
    pub(crate) source: Source,
    /// That of its parent. For a lone collider, only where that is.
    pub(crate) frame: Similarity,
    pub(crate) is_enabled: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    /// With none that has been accepted, as while it has no mass, it waits and is disabled.
    Body(Option<RigidBody>),
    /// With its scale.
    Character(Character, Vec2),
    /// A collider with no body above it.
    Lone,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShapeLink {
    pub(crate) id: ShapeId,
    /// Its body, and the entity of that.
    pub(crate) body: BodyId,
    pub(crate) owner: Entity,
    pub(crate) collider: Collider,
    pub(crate) placement: Affine2,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JointLink {
    pub(crate) id: ConstraintId,
    pub(crate) ends: (Option<BodyId>, BodyId),
    pub(crate) joint: Joint,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldLink {
    pub(crate) id: ControllerId,
    pub(crate) field: Field,
    pub(crate) placement: Affine2,
}

impl Parts {
    pub(crate) fn parent(&self) -> Option<Entity> {
        self.ancestors.first().map(|own| own.0)
    }
}

impl Links {
    pub(crate) fn get(&self, entity: Entity) -> Option<&Node> {
        self.0.get(&entity).map(|node| &**node)
    }

    pub(crate) fn body(&self, entity: Entity) -> Option<&BodyLink> {
        self.get(entity)?.body_link.as_ref()
    }

    pub(crate) fn shape(&self, entity: Entity) -> Option<&ShapeLink> {
        self.get(entity)?.shape_link.as_ref()
    }

    pub(crate) fn joint(&self, entity: Entity) -> Option<&JointLink> {
        self.get(entity)?.joint_link.as_ref()
    }

    pub(crate) fn field(&self, entity: Entity) -> Option<&FieldLink> {
        self.get(entity)?.field_link.as_ref()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Entity, &Node)> {
        self.0.iter().map(|(&entity, node)| (entity, &**node))
    }

    /// All that have a node, and their ancestors. Some come more than once.
    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.iter().flat_map(|(entity, node)| node.parts.ancestors.iter().map(|own| own.0).chain([entity]))
    }

    /// An entity is known for as long as it has one of the plugin's components, or anything in the engine's world.
    pub(crate) fn edit(&mut self, entity: Entity, change: impl FnOnce(&mut Node)) {
        let mut node = self.get(entity).cloned().unwrap_or_default();
        change(&mut node);
        let node = Some(node).filter(|node| *node != Node::default());
        if node.as_ref() != self.get(entity) {
            let all = Arc::make_mut(&mut self.0);
            _ = match node {
                Some(node) => all.insert(entity, Arc::new(node)),
                None => all.remove(&entity),
            };
        }
    }

    /// Gives the entities other names.
    pub(crate) fn rename(&mut self, mut name: impl FnMut(Entity) -> Entity) {
        let renamed = self.iter().map(|(entity, node)| {
            let mut node = node.clone();
            let joints = node.joint.iter_mut().chain(node.joint_link.iter_mut().map(|link| &mut link.joint));
            let ends = joints.flat_map(|joint| joint.a.iter_mut().chain([&mut joint.b]));
            let owner = node.shape_link.iter_mut().map(|link| &mut link.owner);
            let ancestors = node.parts.ancestors.iter_mut().map(|own| &mut own.0);
            ends.chain(owner).chain(ancestors).for_each(|own| *own = name(*own));
            (name(entity), Arc::new(node))
        });
        self.0 = Arc::new(renamed.collect());
    }
}
