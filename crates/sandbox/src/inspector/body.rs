//! The fields of a body, and of a system of particles.

use jostle2d::prelude::*;
use jostle2d::{BodyMut, BodyRef, Result, ShapeMut};

use super::number::show;
use super::{Sheet, Subject};
use crate::picture::{color_of_body, color_of_particles};
use crate::tools::arranging::place;
use crate::{Color, Outcome, Session};

const TYPES: [BodyType; 3] = [BodyType::Dynamic, BodyType::Kinematic, BodyType::Static];
const TYPE_NAMES: &[&str] = &["dynamic", "kinematic", "static"];

/// A hub may have hundreds.
const MOST_JOINTS: usize = 6;

const OVERRULED: &str = "Where it meets some shapes, a contact material of the scene overrules this.";

/// User data for a colour, unless that would overwrite what a file has there for its own program.
fn recolored(user_data: u64, color: Color) -> Outcome<u64> {
    let is_free = user_data == 0 || Color::of_tint(user_data).is_some();
    is_free
        .then(|| color.tint())
        .ok_or_else(|| "it is kept in the user data, which this file uses for something else".into())
}

pub(super) fn list(sheet: &mut Sheet, session: &Session, body: BodyRef<'_>) {
    let (id, data) = (body.id(), body.user_data());
    let chosen = TYPES.iter().position(|&own| own == body.body_type()).unwrap_or_default();
    sheet.choice("Type", chosen, TYPE_NAMES, move |session, index| {
        session.build(|world| Ok(world.body_mut(id)?.set_body_type(TYPES[index])?))
    });
    sheet.color("Colour", color_of_body(body, session.stage().hue_step), move |session, color| {
        session.build(|world| {
            recolored(data, color).and_then(|data| Ok(world.body_mut(id).map(|mut body| body.set_user_data(data))?))
        })
    });
    let (position, angle) = (body.position(), body.angle());
    let mut placing = |label, value, pose: Box<dyn Fn(Real) -> (Vector, Real)>| {
        sheet.number(label, value, move |session, value| {
            session.build(|world| place(world, id, pose(value).0, pose(value).1))
        });
    };
    placing("Position x", position.x, Box::new(move |x| ([x, position.y].into(), angle)));
    placing("Position y", position.y, Box::new(move |y| ([position.x, y].into(), angle)));
    placing("Angle, °", angle.to_degrees(), Box::new(move |degrees| (position, degrees.to_radians())));

    let mut number = |label, value, set: fn(&mut BodyMut<'_>, Real) -> Result<()>| {
        sheet.number(label, value, move |session, value| {
            session.build(|world| Ok(set(&mut world.body_mut(id)?, value)?))
        });
    };
    if body.body_type() == BodyType::Dynamic {
        number("Mass", body.mass(), |body, mass| body.set_mass(mass));
        number("Damping", body.linear_damping(), |body, damping| body.set_linear_damping(damping));
        number("Gravity scale", body.gravity_scale(), |body, scale| body.set_gravity_scale(scale));
    }
    list_surface(sheet, session.world(), body);

    let state = format!("{}, {}", show(body.velocity().x), show(body.velocity().y));
    sheet.reading("Velocity", if body.is_asleep() { "asleep".to_owned() } else { state });
    body.constraints().take(MOST_JOINTS).for_each(|joint| sheet.link("Joint", session, Subject::Joint(joint.id())));
}

/// They show the first shape, and change all.
fn list_surface(sheet: &mut Sheet, world: &World, body: BodyRef<'_>) {
    let Some(first) = body.shapes().next() else { return };
    let is_own = |names: [&str; 2]| body.shapes().any(|shape| shape.material().is_some_and(|own| names.contains(&own)));
    let materials = world.contact_materials().filter(|&(names, _)| is_own(names)).map(|(_, material)| material);
    let materials: Vec<_> = materials.chain([world.default_contact_material()]).collect();
    let mut number =
        |label, value, of: fn(&ContactMaterial) -> Option<Real>, set: fn(&mut ShapeMut<'_>, Real) -> Result<()>| {
            let shapes: Vec<_> = body.shapes().map(|shape| shape.id()).collect();
            let field = sheet.number(label, value, move |session, value| {
                session
                    .build(|world| Ok(shapes.iter().try_for_each(|&shape| set(&mut world.shape_mut(shape)?, value))?))
            });
            field.note = materials.iter().find_map(of).map(|_| OVERRULED);
        };
    number("Friction", first.friction(), |material| material.friction, |shape, friction| shape.set_friction(friction));
    number(
        "Restitution",
        first.restitution(),
        |material| material.restitution,
        |shape, bounce| shape.set_restitution(bounce),
    );
}

pub(super) fn list_particles(sheet: &mut Sheet, world: &World, id: ParticlesId) {
    let Some(system) = world.particles(id) else { return };
    let edit = move |session: &mut Session, change: &dyn Fn(ParticleSettings) -> Outcome<ParticleSettings>| {
        session.build(|world| {
            let system = world.particles_mut(id)?;
            Ok(system.set_settings(change(system.settings().clone())?)?)
        })
    };
    sheet.color("Colour", color_of_particles(id, system), move |session, color| {
        edit(session, &|settings| recolored(settings.user_data, color).map(|data| settings.user_data(data)))
    });
    if let Some(fluid) = system.settings().fluid {
        sheet.number("Viscosity", fluid.viscosity, move |session, value| {
            edit(session, &|settings| Ok(settings.fluid(fluid.viscosity(value))))
        });
    } else {
        sheet.number("Friction", system.settings().friction, move |session, value| {
            edit(session, &|settings| Ok(settings.friction(value)))
        });
    }
    sheet.reading("Points", system.point_count().to_string());
}
