//! The fingerprint that tells whether two worlds have drifted apart.
//!
//! Each record is taken apart with no `..`, so a new field does not compile until it is hashed or passed over by name.

use jostle2d_base::Digest;
use jostle2d_math::Pose;

use crate::World;
use crate::body::{AddedMass, BodyRecord, Load, SleepState};
use crate::builder::Settings;
use crate::constraint::{ConstraintRecord, Options, Tweak};
use crate::material_table::Material;
use crate::shape::ShapeRecord;

impl World {
    /// A fingerprint of the exact state of every body and particle, and of all that you can set which decides how they
    /// move: settings, the solver, materials, masses, shapes, filters, constraints, controllers, links and applied forces.
    ///
    /// It leaves out what two peers may differ in and still move alike: user data, events and their settings, the
    /// clock, the time scale, the cap on steps and the executor. What the engine remembers of past steps, such as a
    /// contact's impulse, shows only once it has moved something.
    ///
    /// The time taken is in proportion to the size of the world, asleep or not. Compare hashes from one release only: a
    /// corrected result changes them.
    pub fn state_hash(&self) -> u64 {
        let Self {
            bodies,
            constraints,
            particles,
            solver,
            // Each has its call below.
            settings: _,
            shapes: _,
            materials: _,
            controllers: _,
            breakage: _,
            // What steps have left behind.
            contacts: _,
            islands: _,
            space: _,
            is_solver_fresh: _,
            events: _,
            clock: _,
            timings: _,
            impacts: _,
            spare_lists: _,
        } = self;
        let mut digest = Digest::default();
        self.digest_settings(&mut digest);
        digest.add_name(Some(solver.label()));
        digest.add_with(|bytes| solver.save_settings(bytes));
        digest.add(&[self.body_count(), constraints.records.count()]);
        bodies.slots().for_each(|body| self.digest_body(body, &mut digest));
        digest.add(&bodies.ignored_pairs);
        constraints.records.live().for_each(|slot| self.digest_constraint(slot, &mut digest));
        particles.digest(&mut digest);
        self.digest_additions(&mut digest);
        digest.finish()
    }

    fn digest_settings(&self, digest: &mut Digest) {
        let Settings {
            gravity,
            has_gravity,
            dt,
            units_per_meter,
            max_speed,
            max_angular_speed,
            allows_sleep,
            sleep_speed,
            sleep_time,
            // These decide when steps are taken and what is reported, but not what a step does.
            time_scale: _,
            max_steps: _,
            impact_speed: _,
        } = self.settings;
        let numbers = [dt, units_per_meter, max_speed, max_angular_speed, sleep_speed, sleep_time];
        digest.add(&(gravity, numbers, [has_gravity, allows_sleep]));
        // By name, since the numbers of materials tell in which order they were first named.
        let mut pairs: Vec<_> = self.contact_materials().map(|([a, b], pair)| ([a.min(b), a.max(b)], pair)).collect();
        pairs.sort_unstable_by_key(|(names, _)| *names);
        digest.add(&(self.default_contact_material(), pairs.len()));
        for (names, material) in pairs {
            names.into_iter().for_each(|name| digest.add_name(Some(name)));
            digest.add(&material);
        }
    }

    fn digest_body(&self, body: u32, digest: &mut Digest) {
        let (bodies, state) = (&self.bodies, &self.bodies.states[body as usize]);
        // The rest of what is stated, and whether it is frozen, are among the additions.
        let BodyRecord {
            ref shapes,
            mass,
            stated,
            gravity_scale,
            locks,
            is_bullet,
            is_enabled,
            is_frozen: _,
            user_data: _,
        } = bodies.records[body];
        let SleepState { allows_sleep, still_time: _, extent: _, is_slow: _, is_dynamic: _, can_move: _ } =
            bodies.sleep_states[body as usize];
        let (load, added_mass) = (&bodies.loads[body], &bodies.added_masses[body]);
        let is_loaded = *load != Load::default() || *added_mass != AddedMass::default();
        let (center, remainder, velocity) = (state.center.rounded(), state.center.remainder(), state.velocity);
        digest.add_floats([center.x, center.y, remainder.x, remainder.y]);
        digest.add_floats([velocity.x, velocity.y, state.angular_velocity]);
        digest.add_floats([mass.mass, mass.center.x, mass.center.y, mass.inertia, stated.mass.unwrap_or(0.0)]);
        digest.add_floats([state.linear_damping, state.angular_damping, gravity_scale]);
        let flags = [is_bullet, is_enabled, allows_sleep, bodies.awake.contains(body), is_loaded];
        let flags = flags.into_iter().fold(0u8, |bits, flag| bits << 1 | u8::from(flag));
        digest.add(&((state.angle(), state.body_type, locks), flags, shapes.len() as u32));
        if is_loaded {
            let Load { applied, held, banked } = *load;
            digest.add(&([applied, held, banked].map(<[_; 3]>::from), *added_mass));
        }
        shapes.iter().for_each(|&shape| self.digest_shape(shape, digest));
    }

    fn digest_shape(&self, shape: u32, digest: &mut Digest) {
        let shape = &self.shapes[shape];
        let ShapeRecord {
            ref geometry,
            material,
            offset,
            density,
            filter,
            traits,
            // Through `one_way`, which gives no zero a sign.
            blocked_side: _,
            // Among the additions.
            limits: _,
            body: _,
            user_data: _,
            has_many_pieces: _,
        } = *shape;
        digest.add(geometry);
        let (Pose { position, rotation }, name) = (offset, self.materials.name(material.name));
        let Material { friction, static_friction, rolling_resistance, restitution, surface_velocity, name: _ } =
            material;
        digest.add_floats([position.x, position.y, rotation.cos(), rotation.sin(), density]);
        digest.add_floats([friction, static_friction, rolling_resistance, restitution, surface_velocity]);
        digest.add(&(filter, traits, shape.one_way()));
        digest.add_name(name);
    }

    fn digest_constraint(&self, slot: u32, digest: &mut Digest) {
        let ConstraintRecord { constraint, options, tweaks, zero_angle } = &self.constraints.records[slot];
        digest.add_name(Some(constraint.label()));
        digest.add_with(|bytes| constraint.save_settings(bytes));
        let ends = self.constraints.joints[slot as usize].bodies();
        digest.add(&((ends, *zero_angle), Options { user_data: 0, ..*options }, tweaks.len()));
        for &Tweak { name, is_enabled, softness } in tweaks {
            digest.add_name(Some(name));
            digest.add(&(is_enabled, softness));
        }
    }
}
