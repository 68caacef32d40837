//! Constraints in a world, and the joints that the solver gets for them.

mod check;
mod connection;
mod edit;
mod upkeep;
mod view;
mod winding;

use std::sync::Arc;

use jostle2d_base::{Arena, BitSet, ConstraintId, Error, FlatMap, Key, Result, Tracked, cached, copied};
use jostle2d_constraints::{Constraint, End, Ends};
use jostle2d_dynamics::{ActiveList, Equation, Goal, Joint, Softness};
use jostle2d_math::{Real, Vector};

pub(crate) use self::connection::Options;
pub use self::connection::{Connect, Connection};
pub use self::edit::ConstraintMut;
pub use self::view::ConstraintRef;
use crate::World;
use crate::body::GROUND;
use crate::erased::AnyConstraint;

/// In m/s or rad/s. A motor set to more than this keeps its bodies awake.
const IDLE_SPEED: Real = 1e-4;

#[derive(Debug, Default)]
pub(crate) struct Constraints {
    pub(crate) records: Arena<ConstraintId, ConstraintRecord>,
    pub(crate) joints: Tracked<Joint>,
    pub(crate) active_list: ActiveList,
    /// Of the active joints: those with a running motor, those that can break, and those renewed on each step.
    pub(crate) driven: BitSet,
    breakable: BitSet,
    renewed: BitSet,
    /// By slot and equation: the goals that have been edited lately.
    windings: FlatMap<[u32; 2], winding::Winding>,
    /// By slot and equation: the impulses that the last step's impacts have added to the solver's.
    pub(crate) blows: FlatMap<[u32; 2], Vector>,
}

copied!(Constraints { records, joints, active_list, driven, breakable, renewed, windings, blows });

cached!(Constraints { active_list, driven, breakable, renewed, windings, blows, ..records, joints });

#[derive(Debug)]
pub(crate) struct ConstraintRecord {
    /// Shared with clones of the world, and replaced whole by an edit.
    pub(crate) constraint: Arc<dyn AnyConstraint>,
    pub(crate) options: Options,
    pub(crate) tweaks: Vec<Tweak>,
    /// θ_b − θ_a when the constraint was added.
    pub(crate) zero_angle: f64,
}

copied!(ConstraintRecord { constraint, options, tweaks, zero_angle });

/// What the user has changed in one equation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tweak {
    pub(crate) name: &'static str,
    pub(crate) is_enabled: bool,
    pub(crate) softness: Option<Softness>,
}

impl ConstraintRecord {
    pub(crate) fn to_joint(&self, bodies: [u32; 2], ends: &Ends<'_>) -> Result<Joint> {
        self.options.check()?;
        let adjusted = self.constraint.list(ends).into_iter().map(|mut equation: Equation| {
            equation.measure = ends.centered(equation.measure);
            let [least, greatest] = &mut equation.force_bounds;
            // A comparison, where `max` would drop a NaN before the equation is checked.
            for (bound, sign) in [(least, -1.0), (greatest, 1.0)] {
                if *bound * sign > self.options.max_force {
                    *bound = self.options.max_force * sign;
                }
            }
            if equation.softness.is_rigid() && !matches!(equation.goal, Goal::Speed(_)) {
                equation.softness = self.options.softness;
            }
            if let Some(tweak) = self.tweaks.iter().find(|tweak| tweak.name == equation.name) {
                equation.enabled &= tweak.is_enabled;
                equation.softness = tweak.softness.unwrap_or(equation.softness);
            }
            equation
        });
        Joint::new(bodies, adjusted)
    }
}

impl World {
    /// Adds a constraint or a spring, or says what is wrong with it. See [`Connect`].
    pub fn add_constraint<C: Constraint>(&mut self, connection: Connection<C>) -> Result<ConstraintId> {
        let Connection { mut constraint, body_a, body_b, options, reference_angle } = connection;
        let bodies = [body_a.map_or(Ok(GROUND), |id| self.bodies.find(id))?, self.bodies.find(body_b)?];
        let ends = self.ends(bodies);
        constraint.attach(&ends)?;
        jostle2d_base::finite("reference angle", reference_angle.unwrap_or_default() as Real)?;
        let zero_angle = reference_angle.unwrap_or(ends.angle());
        let record = ConstraintRecord { constraint: Arc::new(constraint), options, tweaks: Vec::new(), zero_angle };
        let joint = record.to_joint(bodies, &ends)?;

        let id = self.constraints.records.insert(record);
        self.install_joint(id.slot(), joint);
        Ok(id)
    }

    /// Puts the joint of a new record to work.
    pub(crate) fn install_joint(&mut self, slot: u32, joint: Joint) {
        let (bodies, options) = (joint.bodies(), self.constraints.records[slot].options);
        self.constraints.joints.grow_with(slot as usize + 1, Joint::default);
        self.constraints.joints[slot as usize] = Joint::default();
        self.replace_joint(slot, joint);
        bodies.into_iter().for_each(|body| self.bodies.joints[body].push(slot));
        if !options.collide_connected {
            self.set_joint_exclusion(bodies, true);
        }
        // A level that is being put together from sleeping bodies stays asleep.
        if self.clock.steps > 0 || self.constraints.is_driven(slot) {
            self.wake_joint(slot);
        }
        let is_active = bodies.iter().all(|&body| self.bodies.records[body].is_enabled) && self.connect(bodies);
        self.set_joint_active(slot, is_active);
    }

    /// Removes a constraint, and says whether it was there.
    pub fn remove_constraint(&mut self, id: ConstraintId) -> bool {
        self.constraints.records.find(id).map(|slot| self.drop_constraint(slot)).is_some()
    }

    pub(crate) fn drop_constraint(&mut self, slot: u32) {
        let bodies = self.constraints.joints[slot as usize].bodies();
        self.wake_joint(slot);
        self.set_joint_active(slot, false);
        for body in bodies {
            let joints = &mut self.bodies.joints[body];
            joints.iter().rposition(|&other| other == slot).map(|index| joints.swap_remove(index));
        }
        if !self.constraints.records[slot].options.collide_connected {
            self.set_joint_exclusion(bodies, false);
        }
        self.replace_joint(slot, Joint::default());
        self.forget_windings(slot);
        self.constraints.blows.retain(|[joint, _], _| joint != slot);
        self.constraints.records.free(slot);
        self.disconnect(bodies);
    }

    /// A constraint to read, unless the id is stale.
    pub fn constraint(&self, id: ConstraintId) -> Option<ConstraintRef<'_>> {
        self.constraints.records.find(id).map(|slot| ConstraintRef::new(self, slot))
    }

    /// A constraint to edit, unless the id is stale.
    pub fn constraint_mut(&mut self, id: ConstraintId) -> Result<ConstraintMut<'_>> {
        self.constraints
            .records
            .find(id)
            .map(|slot| ConstraintMut::new(self, slot))
            .ok_or(Error::not_found("constraint"))
    }

    /// Every constraint and spring.
    pub fn constraints(&self) -> impl Iterator<Item = ConstraintRef<'_>> {
        self.constraints.records.live().map(|slot| ConstraintRef::new(self, slot))
    }

    pub(crate) fn ends(&self, bodies: [u32; 2]) -> Ends<'_> {
        let [a, b] =
            bodies.map(|body| End::new(&self.bodies.states[body as usize], self.bodies.records[body].mass.center));
        Ends::new(a, b, self.settings.dt)
    }

    fn wake_joint(&mut self, slot: u32) {
        self.constraints.joints[slot as usize].bodies().into_iter().for_each(|body| self.wake_if_dynamic(body));
    }

    fn set_joint_exclusion(&mut self, bodies: [u32; 2], is_excluded: bool) {
        if bodies[0] != GROUND {
            self.edit_space(|space, ended| space.set_excluded(bodies, is_excluded, ended));
        }
    }
}

impl Constraints {
    fn is_driven(&self, slot: u32) -> bool {
        let is_running = |equation: &Equation| {
            let has_power = equation.enabled && equation.force_bounds != [0.0; 2];
            has_power && matches!(equation.goal, Goal::Speed(speed) if speed.abs() > IDLE_SPEED)
        };
        self.joints[slot as usize].equations().iter().any(is_running)
    }
}
