//! Characters and fields: from the format's to the engine's, and back.

use jostle2d_base::{BodyId, ControllerId, Result};
use jostle2d_gameplay::{Character, PointGravity, Water, Wind};
use jostle2d_math::{Aabb, Real};
use jostle2d_world::World;

use crate::capture::unless;
use crate::format::{self, Bits, Field, FieldKind, Xy};

/// Per second.
const WATER_DRAG: Real = 2.0;

/// In kg/m².
const AIR_DENSITY: Real = 0.1;

pub(crate) fn add_character(world: &mut World, body: BodyId, given: &format::Character) -> Result<()> {
    let mut character = Character::adopt(world, body, |settings| {
        (settings.up, settings.gravity) = (given.up.map(Into::into), given.gravity);
        settings.top_down = given.top_down.unwrap_or(false);
        let numbers = [
            (&mut settings.height, given.height),
            (&mut settings.max_slope, given.max_slope),
            (&mut settings.step_height, given.step_height),
            (&mut settings.snap_distance, given.snap_distance.or(given.step_height)),
            (&mut settings.ground_acceleration, given.ground_acceleration),
            (&mut settings.air_acceleration, given.air_acceleration),
            (&mut settings.jump_grace, given.jump_grace),
            (&mut settings.push_force, given.push_force),
            (&mut settings.least_friction, given.least_friction),
        ];
        numbers.into_iter().for_each(|(setting, given)| *setting = given.unwrap_or(*setting));
    })?;
    // In a world with no gravity, the default would overrule this.
    let mut settings = character.settings();
    settings.top_down = given.top_down.unwrap_or(settings.top_down);
    character.set_settings(settings)?;
    given.velocity.map_or(Ok(()), |velocity| character.set_velocity(velocity))?;
    given.walk.map_or(Ok(()), |speed| character.walk(speed))?;
    given.crouch.map_or(Ok(()), |height| character.crouch(height))?;
    character.update(world)
}

pub(crate) fn describe_character(character: &Character) -> format::Character {
    let settings = character.settings();
    format::Character {
        walk: character.walking_speed(),
        velocity: unless(character.velocity().into(), [0.0; 2]),
        crouch: character.crouching_height(),
        height: Some(settings.height),
        up: settings.up.map(Into::into),
        gravity: settings.gravity,
        top_down: Some(settings.top_down),
        max_slope: Some(settings.max_slope),
        step_height: Some(settings.step_height),
        snap_distance: unless(settings.snap_distance, settings.step_height),
        ground_acceleration: unless(settings.ground_acceleration, Real::INFINITY),
        air_acceleration: unless(settings.air_acceleration, Real::INFINITY),
        jump_grace: Some(settings.jump_grace),
        push_force: Some(settings.push_force),
        least_friction: unless(settings.least_friction, 0.0),
    }
}

pub(crate) fn add_field(world: &mut World, field: &Field) -> Result<ControllerId> {
    let (mask, aabb) = (field.mask.unwrap_or(Bits::ALL).0, |[a, b]: [Xy; 2]| Aabb::new(a, b));
    match field.kind {
        FieldKind::Water { area, density, drag, flow } => {
            let water = Water::new(aabb(area), density)?.drag(drag.unwrap_or(WATER_DRAG))?;
            world.add_controller(water.flow(flow.unwrap_or_default())?.mask(mask))
        }
        FieldKind::Wind { velocity, density, area } => {
            let wind = Wind::new(velocity)?.density(density.unwrap_or(AIR_DENSITY))?.mask(mask);
            world.add_controller(area.map(aabb).into_iter().try_fold(wind, Wind::area)?)
        }
        FieldKind::PointGravity { center, radius, acceleration, range, uniform } => {
            let planet = PointGravity::new(center, radius, acceleration)?.mask(mask);
            let planet = range.into_iter().try_fold(planet, PointGravity::range)?;
            world.add_controller(if uniform == Some(true) { planet.uniform() } else { planet })
        }
    }
}

/// How a file gives a controller, if that is one of the engine's fields.
pub(crate) fn describe_field(world: &World, id: ControllerId) -> Option<Field> {
    let corners = |area: Aabb| [area.min.into(), area.max.into()];
    let (kind, mask) = if let Some(water) = world.controller(id).map(Water::settings) {
        let (drag, flow) = (unless(water.drag, WATER_DRAG), unless(water.flow.into(), [0.0; 2]));
        (FieldKind::Water { area: corners(water.area), density: water.density, drag, flow }, water.mask)
    } else if let Some(wind) = world.controller(id).map(Wind::settings) {
        let density = unless(wind.density, AIR_DENSITY);
        (FieldKind::Wind { velocity: wind.velocity.into(), density, area: wind.area.map(corners) }, wind.mask)
    } else {
        let planet = world.controller(id).map(PointGravity::settings)?;
        let (center, uniform) = (planet.center.into(), unless(planet.is_uniform, false));
        let (radius, acceleration, range) = (planet.radius, planet.acceleration, planet.range);
        (FieldKind::PointGravity { center, radius, acceleration, range, uniform }, planet.mask)
    };
    Some(Field { kind, mask: unless(Bits(mask), Bits::ALL) })
}
