//! What a world does about particles without the `particles` feature: nothing.

use jostle2d_base::{BitSet, BodyId, Digest, Result, require};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Aabb, Position, Real, Rotation};

use crate::World;
use crate::body::Bodies;
use crate::builder::Settings;
use crate::draw::Pen;
use crate::graph::Graph;
use crate::material_table::MaterialTable;

#[derive(Clone, Debug, Default)]
pub(crate) struct Systems {}

impl Systems {
    pub(crate) fn clear(&mut self) {}
    pub(crate) fn bank_forces(&mut self, _: Real) {}
    pub(crate) fn hold_forces(&mut self) {}
    pub(crate) fn wake_all(&mut self) {}
    pub(crate) fn wake_in(&mut self, _: &Aabb) {}
    pub(crate) fn sample_slow_systems(&mut self, _: &Settings) {}
    pub(crate) fn name_materials(&mut self, _: &mut MaterialTable) {}
    pub(crate) fn step(&mut self, _: &mut Graph<'_>, _: Real) {}
    pub(crate) fn carry_bodies(&mut self, _: &mut Bodies, _: Real, _: u32, _: impl Fn(u32) -> bool) {}
    pub(crate) fn follow_bodies(&mut self, _: &Graph<'_>) {}
    pub(crate) fn expect_pushes(&mut self, _: &mut Graph<'_>) {}
    pub(crate) fn report_meetings(&mut self, _: &mut Graph<'_>) {}
    pub(crate) fn tie_islands(&self, _: &mut Graph<'_>, _: &mut Vec<u32>) {}
    pub(crate) fn put_to_sleep(&mut self, _: &mut Graph<'_>) {}
    pub(crate) fn release(&mut self, _: BodyId) {}
    pub(crate) fn shift(&mut self, _: &Similarity) {}
    pub(crate) fn carry_hanging(&mut self, _: &BitSet, _: &dyn Fn(Position) -> Position, _: Rotation) {}
    pub(crate) fn fellows_of(&self, _: BodyId) -> [u32; 0] {
        []
    }
    pub(crate) fn digest(&self, _: &mut Digest) {}
}

impl World {
    pub(crate) fn wake_particles_near(&mut self, _: u32) {}
    pub(crate) fn draw_fluids(&self, _: &mut Pen<'_>) {}
    pub(crate) fn draw_particles(&self, _: &mut Pen<'_>) {}
    pub(crate) fn save_particles(&self, _: &mut Vec<u8>) {}
    pub(crate) fn save_particle_caches(&self, _: &mut Vec<u8>) {}

    pub(crate) fn load_particles(&mut self, bytes: &[u8]) -> Result<()> {
        require(bytes.is_empty(), "a saved world with particles", "must be opened with the `particles` feature")
    }

    pub(crate) fn load_particle_caches(&mut self, _: &mut &[u8]) -> Result<()> {
        Ok(())
    }

    pub(crate) fn check_particle_caches(&self, _: &Self) -> Result<()> {
        Ok(())
    }
}
