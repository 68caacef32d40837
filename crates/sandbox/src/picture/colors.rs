//! The colours of bodies and particles: those in their user data, or else by their places in the world.

use jostle2d::prelude::*;
use jostle2d::{BodyRef, Result};

use crate::Color;

/// Water first, and then oil.
const FLUIDS: [Color; 4] = [Color::BLUE, Color::YELLOW, Color::GREEN, Color::PINK];

/// The low half of an id is its slot, which counts up as things are added.
fn slot(id: u64) -> usize {
    id as u32 as usize
}

/// `hue_step` is how far the hue turns from one body to the next.
pub(crate) fn color_of_body(body: BodyRef<'_>, hue_step: Real) -> Color {
    Color::of_tint(body.user_data()).unwrap_or_else(|| match body.body_type() {
        BodyType::Static => Color::GROUND,
        BodyType::Kinematic => Color::STEEL,
        _ => Color::on_wheel(slot(body.id().to_bits()) as Real * hue_step),
    })
}

pub(crate) fn color_of_particles(id: ParticlesId, system: &Particles) -> Color {
    let (slot, settings) = (slot(id.to_bits()), system.settings());
    let own = if settings.fluid.is_some() { FLUIDS[slot % FLUIDS.len()] } else { Color::nth(2 + 3 * slot) };
    Color::of_tint(settings.user_data).unwrap_or(own)
}

/// Writes the colours that go by places into the user data, where that is free, since a copy has another place.
pub(crate) fn fix_colors(world: &mut World, hue_step: Real) -> Result<()> {
    let bodies = world.bodies().filter(|body| body.user_data() == 0 && body.body_type() == BodyType::Dynamic);
    for (id, color) in bodies.map(|body| (body.id(), color_of_body(body, hue_step))).collect::<Vec<_>>() {
        world.body_mut(id)?.set_user_data(color.tint());
    }
    let systems = world.particle_systems().filter(|(_, system)| system.settings().user_data == 0);
    let tinted =
        systems.map(|(id, system)| (id, system.settings().clone().user_data(color_of_particles(id, system).tint())));
    tinted
        .collect::<Vec<_>>()
        .into_iter()
        .try_for_each(|(id, settings)| world.particles_mut(id)?.set_settings(settings))
}
