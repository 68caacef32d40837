//! Keeps a body's mass, centre and inertia in step with its shapes.

use jostle2d_base::{Error, Result, finite_vector, positive, require};
use jostle2d_dynamics::{BodyType, Locks};
use jostle2d_geometry::internal::{Piece, interior, pieces, rod_properties};
use jostle2d_geometry::{Form, Geometry, MassProperties};
use jostle2d_math::{Pose, Real, Vector, max};
use smallvec::{SmallVec, smallvec};

use crate::World;
use crate::shape::ShapeRecord;

/// In kg. Within these, the products of inverse masses that solvers form stay finite and above zero.
pub(crate) const MASSES: std::ops::RangeInclusive<Real> = 1e-12..=1e18;

/// What the user has given in place of what a body's shapes come to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Stated {
    pub(crate) mass: Option<Real>,
    pub(crate) center: Option<Vector>,
    pub(crate) inertia: Option<Real>,
}

impl Stated {
    pub(crate) fn check(self) -> Result<()> {
        positive("mass", self.mass.unwrap_or(1.0)).and(positive("inertia", self.inertia.unwrap_or(1.0)))?;
        finite_vector("center of mass", self.center.unwrap_or_default()).map(drop)
    }
}

/// What a body of this type, shapes and stated mass weighs, or why there can be no such body.
pub(crate) fn weigh<'a>(
    body_type: BodyType,
    shapes: impl Iterator<Item = &'a ShapeRecord> + Clone,
    stated: Stated,
) -> Result<MassProperties> {
    if body_type != BodyType::Dynamic {
        return Ok(MassProperties::default());
    }
    let sum = |part: &dyn Fn(&ShapeRecord) -> Result<MassProperties>| {
        shapes.clone().enumerate().try_fold(MassProperties::default(), |sum, (index, shape)| {
            let part = refuse_terrain(&shape.geometry).and_then(|()| part(shape));
            Ok(sum.combined(part.map_err(|error| error.in_shape(index, shapes.clone().count()))?.placed(shape.offset)))
        })
    };
    let mut total: MassProperties = sum(&|shape| shape.geometry.mass_properties(shape.density))?;
    if let Some(mass) = stated.mass {
        if total.mass == 0.0 {
            total = sum(&|shape| shape.geometry.mass_properties(1.0))?;
        }
        if total.mass == 0.0 {
            total = sum(&|shape| Ok(rod_properties(&shape.geometry)))?;
        }
        total.inertia = if total.mass > 0.0 { total.inertia / total.mass * mass } else { 0.0 };
        total.mass = mass;
    }
    (total.center, total.inertia) = (stated.center.unwrap_or(total.center), stated.inertia.unwrap_or(total.inertia));
    require(total.mass > 0.0, "mass", "must be given for a dynamic body whose shapes have no area or no density")?;
    require(MASSES.contains(&total.mass) && total.inertia.is_finite(), "mass", "must be from 1e-12 to 1e18")?;
    Ok(total)
}

fn refuse_terrain(geometry: &Geometry) -> Result<()> {
    let name = match geometry.form() {
        Form::Plane => "a plane",
        Form::Chain { .. } => "a chain",
        Form::Heightfield { .. } => "a heightfield",
        Form::Grid(_) => "a grid",
        _ => return Ok(()),
    };
    Err(Error::invalid(name, "must be on a static or kinematic body"))
}

impl World {
    /// What a body would weigh with this type and stated mass.
    pub(crate) fn weigh_as(&self, body: u32, body_type: BodyType, stated: Stated) -> Result<MassProperties> {
        weigh(body_type, self.bodies.records[body].shapes.iter().map(|&shape| &self.shapes[shape]), stated)
    }

    /// Gives a body a new mass. Each point of it keeps its place, and its velocity as far as the locks allow.
    pub(crate) fn set_mass_properties(&mut self, body: u32, mass: MassProperties) {
        let before = std::mem::replace(&mut self.bodies.records[body].mass, mass);
        let state = &mut self.bodies.states[body as usize];
        let shift = state.rotation() * (mass.center - before.center);
        state.velocity = state.velocity_at(shift);
        self.derive_from_mass(body);
        // Only a dynamic body has mass, and only its pieces have a skin.
        if before.center != mass.center || (before.mass == 0.0) != (mass.mass == 0.0) {
            let state = &mut self.bodies.states[body as usize];
            state.center = state.center + shift;
            self.bodies.motions[body as usize] = Default::default();
            self.recenter_pieces(body);
            self.graph().expect_motion(body);
        }
        if before != mass {
            self.graph().forget_contact_forces(body);
            self.graph().restart_joints(body);
        }
    }

    /// Sets all that follows from a body's type, mass, locks and shapes.
    pub(crate) fn derive_from_mass(&mut self, body: u32) {
        let (record, state) = (&self.bodies.records[body], &mut self.bodies.states[body as usize]);
        let locks = if record.is_frozen { Locks::all() } else { record.locks };
        let inverse =
            |amount: Real, lock: Locks| if amount > 1e-30 && !locks.contains(lock) { 1.0 / amount } else { 0.0 };
        state.inverse_mass = Vector::new(inverse(record.mass.mass, Locks::X), inverse(record.mass.mass, Locks::Y));
        state.inverse_inertia = inverse(record.mass.inertia, Locks::ROTATION);
        let reach = |&shape: &u32| self.shapes[shape].reach_from(record.mass.center);
        let sleep = &mut self.bodies.sleep_states[body as usize];
        sleep.is_dynamic = state.is_dynamic();
        sleep.can_move = record.is_enabled && state.body_type != BodyType::Static;
        // A body with no shapes must still stay awake while it spins. A static one never does, and may be a whole level.
        let moving_shapes = if state.body_type == BodyType::Static { &[] } else { &record.shapes[..] };
        sleep.extent = moving_shapes.iter().map(reach).reduce(max).unwrap_or(self.settings.units_per_meter);
        self.drop_forbidden_velocity(body);
        self.bodies.reset_acceleration(body, &self.settings);
    }

    pub(crate) fn drop_forbidden_velocity(&mut self, body: u32) {
        let state = &mut self.bodies.states[body as usize];
        if state.body_type != BodyType::Kinematic || self.bodies.records[body].is_frozen {
            let allowed = |speed: Real, freedom: Real| if freedom > 0.0 { speed } else { 0.0 };
            state.velocity = state.velocity.zip_map(&state.inverse_mass, allowed);
            state.angular_velocity = allowed(state.angular_velocity, state.inverse_inertia);
        }
    }

    /// Pieces are kept about the centre of mass, so that contacts need no converting for the solver.
    pub(crate) fn each_piece(&self, shape: u32, mut each: impl FnMut(Piece)) {
        let ShapeRecord { geometry, offset, body, .. } = &self.shapes[shape];
        let skin = if self.bodies.states[*body as usize].is_dynamic() { self.space.tolerances().skin() } else { 0.0 };
        let offset = Pose { position: offset.position - self.bodies.records[*body].mass.center, ..*offset };
        interior(geometry, offset).into_iter().for_each(&mut each);
        pieces(geometry, offset, |piece| each(if skin > 0.0 { piece.with_skin(skin) } else { piece }));
    }

    pub(crate) fn recenter_pieces(&mut self, body: u32) {
        let mut all: SmallVec<[(u32, Piece); 2]> = SmallVec::new();
        for &shape in &self.bodies.records[body].shapes {
            self.each_piece(shape, |piece| all.push((shape, piece)));
        }
        // Newest first, as the space lists them. A shape whose pieces are not in the space yet is passed over.
        all.sort_by_key(|(shape, _)| *shape);
        // At each shape's first piece: how many of its pieces have been used. New cells of a grid come between others.
        let mut used: SmallVec<[usize; 2]> = smallvec![0; all.len()];
        self.space.replace_pieces(body, |shape| {
            let [first, end] = [shape, shape + 1].map(|shape| all.partition_point(|(other, _)| *other < shape));
            let used = used.get_mut(first).filter(|used| **used < end - first)?;
            *used += 1;
            Some(all[end - *used].1.clone())
        });
        self.place_in_space(body);
        // A one-way shape may have been turned.
        for index in 0..self.bodies.records[body].shapes.len() {
            let shape = self.bodies.records[body].shapes[index];
            if self.shapes[shape].one_way().is_some() {
                self.renew_rules(shape);
            }
        }
    }

    pub(crate) fn place_in_space(&mut self, body: u32) {
        let state = &self.bodies.states[body as usize];
        self.space.place(body, state.center, state.rotation());
        self.bodies.renew_pose(body);
    }
}
