//! The bodies' part in a sync of shapes.

use std::f32::consts::TAU;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use jostle2d::constraints::Similarity;
use jostle2d::{Body, BodyType, Error, gameplay};

use super::shapes::{Candidate, ShapeSync};
use crate::PhysicsWorld;
use crate::frames::{similarity, to_local, turn_of};
use crate::links::{BodyLink, Node, Parts, Source};
use crate::mirror::{Course, Follows};

impl ShapeSync<'_, '_> {
    /// What an entity should be in the engine's world.
    fn source(&self, &Candidate { entity, ref parts, .. }: &Candidate) -> jostle2d::Result<Option<Source>> {
        let is_within_body = self.tree.body_over(parts.parent()).is_some();
        match (parts.body, &parts.character) {
            (None, None) => Ok((parts.collider.is_some() && !is_within_body).then_some(Source::Lone)),
            (Some(_), Some(_)) => {
                Err(Error::invalid("a `Character`", "must have no `RigidBody`, since it has a body of its own"))
            }
            _ if is_within_body => Err(Error::invalid("a body", "must not be a descendant of another; use a `Joint`")),
            (body, None) => Ok(Some(Source::Body(body))),
            (None, Some(character)) => Ok(Some(Source::Character(character.clone(), self.tree.scale(entity).abs()))),
        }
    }

    pub(super) fn remove_unwanted_body(&mut self, own: &Candidate) {
        let Some(link) = self.physics.links.body(own.entity) else { return };
        let wanted = self.source(own).ok().flatten().map(|source| std::mem::discriminant(&source));
        let is_renewed = self.physics.body(link.id).is_none()
            && self.physics.links.get(own.entity).is_some_and(|Node { parts, .. }| {
                (parts.body, &parts.character, &parts.collider)
                    != (own.parts.body, &own.parts.character, &own.parts.collider)
            });
        if wanted != Some(std::mem::discriminant(&link.source)) || is_renewed {
            let id = link.id;
            self.physics.remove_body(id);
            self.physics.links.edit(own.entity, |node| node.body_link = None);
            if let Ok((_, mut course, mut follows)) = self.mirrors.get_mut(own.entity) {
                (*course, *follows) = Default::default();
            }
        }
    }

    pub(super) fn sync_body(&mut self, own: &Candidate) {
        let (entity, source) = (own.entity, self.source(own));
        let Some(source) = self.faults.note(entity, "body", source).flatten() else { return };
        let frame = match source {
            Source::Lone => Ok(Similarity {
                offset: self.tree.placement(Some(entity), None).translation.into(),
                ..Similarity::IDENTITY
            }),
            _ => similarity(&self.tree.placement(own.parts.parent(), None), "the frame of a body's parent"),
        };
        let Some(frame) = self.faults.note(entity, "parent", frame) else { return };
        // A lone collider's shape takes its turn and its scale, whatever they are.
        let local = if source == Source::Lone { Transform::IDENTITY } else { own.parts.transform };
        let link = match self.physics.links.body(entity).cloned() {
            Some(link) => {
                let moved = self.teleport(entity, &link, &frame, &local);
                Some(if self.faults.note(entity, "Transform", moved).is_some() {
                    BodyLink { frame, ..link }
                } else {
                    link
                })
            }
            None => self.add_body(entity, &source, frame, &local),
        };
        let Some(link) = link else { return };
        if let (Ok((_, mut course, _)), Some(body)) = (self.mirrors.get_mut(entity), self.physics.body(link.id)) {
            course.set_frame(link.frame);
            course.follow_edit(body);
        }
        self.physics.links.edit(entity, |node| node.body_link = Some(link));
        // Terrain may be about to join it.
        if !matches!(source, Source::Body(Some(body)) if body.body_type == BodyType::Dynamic) {
            self.describe(entity, source);
        }
    }

    pub(super) fn finish_body(
        &mut self,
        own @ &Candidate { entity, parts: Parts { is_disabled, .. }, .. }: &Candidate,
    ) {
        if let Ok(Some(source)) = self.source(own) {
            self.describe(entity, source);
        }
        let PhysicsWorld { engine, links, .. } = &mut *self.physics;
        let Some(link) = links.body(entity) else { return };
        let is_enabled = !is_disabled && link.source != Source::Body(None);
        if is_enabled != link.is_enabled {
            _ = engine.body_mut(link.id).map(|mut body| body.set_enabled(is_enabled));
            links.edit(entity, |node| node.body_link.iter_mut().for_each(|link| link.is_enabled = is_enabled));
        }
    }

    fn add_body(&mut self, entity: Entity, source: &Source, frame: Similarity, local: &Transform) -> Option<BodyLink> {
        let (position, bits) = (frame.point(local.translation.truncate().into()), entity.to_bits());
        let bare = |body: Body| body.position(position).angle(frame.angle + turn_of(local.rotation)).user_data(bits);
        let (component, id) = match source {
            Source::Character(character, scale) => {
                let builder = character.builder().scaled(*scale).position(position).user_data(bits);
                ("Character", builder.add_to(&mut self.physics).map(|character| character.body()))
            }
            // It has no mass to be dynamic with, so far.
            Source::Body(Some(body)) if body.body_type != BodyType::Static => {
                ("Transform", self.physics.add_body(bare(Body::kinematic())))
            }
            _ => ("Transform", self.physics.add_body(bare(Body::fixed()))),
        };
        let id = self.faults.note(entity, component, id)?;
        self.pending.has_new_bodies = true;
        self.pending.velocities.push(entity);
        if let Ok((_, mut course, mut follows)) = self.mirrors.get_mut(entity) {
            (*course, *follows) =
                (Course::default(), Follows { body: (*source != Source::Lone).then_some(id), moved: None });
        }
        let source = if let Source::Body(_) = source { Source::Body(None) } else { source.clone() };
        Some(BodyLink { id, source, frame, is_enabled: true })
    }

    /// Takes only those of x, y and the rotation that were written, since the others may be interpolated.
    fn teleport(
        &mut self,
        entity: Entity,
        link: &BodyLink,
        frame: &Similarity,
        local: &Transform,
    ) -> jostle2d::Result<()> {
        let mirror = self.mirrors.get(entity).ok().filter(|(.., follows)| follows.body.is_some());
        let [x, y, turn] = mirror.map_or([false; 3], |(mirror, ..)| mirror.edits(local));
        let is_carried = *frame != link.frame;
        let Some(body) = self.physics.body(link.id).filter(|_| x || y || turn || is_carried) else { return Ok(()) };
        let (own, written) = (to_local(&link.frame, body.pose()), local.translation);
        let position =
            Vec2::new(if x { written.x } else { own.position.x }, if y { written.y } else { own.position.y });
        let position = frame.point(position.into());
        let angle = (turn || frame.angle != link.frame.angle).then(|| {
            // Joints count whole turns.
            let change = frame.angle + if turn { turn_of(local.rotation) } else { own.angle() } - body.angle();
            body.angle() + (change - TAU * (change / TAU).round())
        });
        match link.source {
            // It stays upright, whatever is written.
            Source::Character(..) if !(x || y || is_carried) => Ok(()),
            Source::Character(..) => {
                gameplay::Character::of(&self.physics, link.id)?.teleport(&mut self.physics, position)
            }
            _ => {
                let mut body = self.physics.body_mut(link.id)?;
                match angle {
                    Some(angle) if x || y || is_carried => body.set_position_and_angle(position, angle),
                    Some(angle) => body.set_angle(angle),
                    None => body.set_position(position),
                }
            }
        }
    }

    /// Gives a body that exists its settings.
    fn describe(&mut self, entity: Entity, source: Source) {
        let PhysicsWorld { engine, links, .. } = &mut *self.physics;
        let Some(id) = links.body(entity).filter(|link| link.source != source).map(|link| link.id) else { return };
        let (component, result) = match &source {
            Source::Body(Some(body)) => ("RigidBody", engine.body_mut(id).and_then(|mut own| body.apply(&mut own))),
            Source::Character(character, scale) => (
                "Character",
                character.builder().scaled(*scale).user_data(entity.to_bits()).apply_to(engine, id).map(drop),
            ),
            _ => return,
        };
        if self.faults.note(entity, component, result).is_some() {
            links.edit(entity, |node| node.body_link.iter_mut().for_each(|link| link.source = source.clone()));
        }
    }
}
