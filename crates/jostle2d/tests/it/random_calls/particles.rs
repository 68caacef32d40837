//! Makes up calls on systems of particles.

use jostle2d::Result;
use jostle2d::particles::{Cloth, Emitter, Fluid, Link, ParticleSettings, Particles, Point, PointId, Rope};
use jostle2d::prelude::*;

use super::caller::Caller;

impl Caller {
    pub(super) fn edit_particles(&mut self, world: &mut World) -> Result<()> {
        let systems: Vec<_> = world.particle_systems().map(|(id, _)| id).collect();
        if systems.len() < self.random.usize(1..3) {
            return self.new_system().map(|system| _ = world.add_particles(system));
        }
        let (id, body) = (self.pick(&systems), self.body(world));
        let system = world.particles_mut(id)?;
        let points: Vec<_> = system.points().map(|(id, _)| id).chain([PointId::from_bits(u64::MAX)]).collect();
        let [a, b, c] = [(); 3].map(|()| self.pick(&points));
        match self.random.u8(..17) {
            0 => {
                _ = system
                    .add_point(Point::at(self.place()).radius(self.number(0.0, 0.3)).mass(self.number(0.1, 2.0)))?
            }
            1 => _ = system.remove_point(a),
            2 => {
                _ = system.add_link(
                    a,
                    b,
                    Link::spring(self.number(1.0, 1e4), 1.0).tear_strain(self.number(0.1, 1.0)),
                )?
            }
            3 => _ = system.add_area(&[a, b, c], None)?,
            4 => _ = system.cut(self.place(), self.place())?,
            5 => system.drag_to(a, self.place())?,
            6 => system.unpin(a)?,
            7 => system.apply_force(a, self.vector(50.0))?,
            8 => _ = world.remove_particles(id),
            9 => _ = system.add_emitter(Emitter::new(self.place(), self.vector(3.0), self.number(0.1, 1.0)))?,
            10 => _ = system.add_drain(Aabb::new(self.place(), self.place()))?,
            11 => system.apply_added_mass(a, self.number(0.0, 50.0))?,
            12 => _ = world.fill(id, &Geometry::circle(self.number(0.3, 1.0))?, Pose::new(self.place(), 0.0))?,
            13 => _ = world.query_particles().cast_ray_all(Ray::new(self.place(), self.vector(1.0)))?,
            14 => _ = world.query_particles().overlapping_box(Aabb::new(self.place(), self.place()))?,
            _ => world.attach(id, a, body)?,
        }
        Ok(())
    }

    fn new_system(&mut self) -> Result<Particles> {
        let settings = ParticleSettings::new().self_collision(self.random.bool()).restitution(self.number(0.0, 0.5));
        let fluid = Fluid::new(0.3, self.number(0.1, 5.0))
            .viscosity(self.number(0.0, 0.1))
            .surface_tension(self.number(0.0, 0.1));
        let settings = if self.random.u8(..3) == 0 { settings.fluid(fluid) } else { settings };
        let mut system = Particles::new(settings.events(self.random.bool()))?;
        match self.random.u8(..3) {
            0 => _ = system.add_rope(Rope::new(self.place(), self.place(), 5))?,
            1 => _ = system.add_cloth(Cloth::new(self.place(), self.place(), 3, 3))?,
            _ => (0..8).try_for_each(|_| system.add_point(Point::at(self.place()).radius(0.3)).map(drop))?,
        }
        Ok(system)
    }
}
