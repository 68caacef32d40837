use jostle2d_base::{DAMAGED, Persist, Result, copied, finite, finite_vector, is_finite, require, setters};
use jostle2d_math::{Real, Vector};
use smallvec::SmallVec;

use crate::{Measure, Softness};

/// What an [`Equation`] asks of its measure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// value = target.
    Hold(Real),
    /// lower ≤ value ≤ upper. Either may be infinite.
    Range(Real, Real),
    /// The value changes at this rate. If the equation is soft, force = damping × the error in the rate.
    Speed(Real),
    /// force = −stiffness · (value − rest) − damping · rate, keeping its energy where the step is short enough.
    /// A soft [`Goal::Hold`] has the same force, but is integrated so as to come to rest.
    Spring(Real),
}

/// One demand on two bodies: a measure, a goal for it, and how hard to insist.
///
/// ```
/// use jostle2d_dynamics::{Equation, Goal, Measure};
///
/// // A brake of 5 N·m between two bodies.
/// let spin = Measure::Angle { ratio: 1.0, zero: 0.0 };
/// Equation::new("brake", spin, Goal::Speed(0.0)).max_force(5.0).check()?;
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Equation {
    /// Tells the equation from the others of its constraint.
    pub name: &'static str,
    /// What is measured.
    pub measure: Measure,
    /// What is asked. For [`Measure::Points`] its number must be zero, and it cannot be a range.
    pub goal: Goal,
    /// While edits keep moving a rigid equation's target, or its lower and upper limit, as when a rope is wound in: how
    /// far each has yet to go as the step begins, and at what speed it moves. See [`Equation::goal_at`].
    pub goal_lag: [Real; 2],
    /// See `goal_lag`.
    pub goal_speed: [Real; 2],
    /// How the equation gives.
    pub softness: Softness,
    /// The least and the greatest force along the measure: a torque, for an angle. For [`Measure::Points`] the
    /// second bounds the force's magnitude.
    pub force_bounds: [Real; 2],
    /// A disabled equation does nothing.
    pub enabled: bool,
    /// The force to start from when the joint is added: the one it had when it fell asleep, or zero.
    pub start_force: Vector,
}

impl Equation {
    /// A rigid, enabled equation with no bounds on its force.
    pub fn new(name: &'static str, measure: Measure, goal: Goal) -> Self {
        let force_bounds = [Real::NEG_INFINITY, Real::INFINITY];
        Self {
            name,
            measure,
            goal,
            goal_lag: [0.0; 2],
            goal_speed: [0.0; 2],
            softness: Softness::RIGID,
            force_bounds,
            enabled: true,
            start_force: Vector::zeros(),
        }
    }

    setters! {
        /// This equation with another softness.
        fn softness(softness: Softness) => softness = softness;
        /// This equation with its force bounded by `max_force`, either way.
        fn max_force(max_force: Real) => force_bounds = [-max_force, max_force];
        /// This equation, switched on or off.
        fn enabled(enabled: bool) => enabled = enabled;
    }

    /// The goal, `time` seconds into the step. A solver that keeps to it, and to its speed, gives a load that is being
    /// hauled its true velocity.
    #[inline]
    pub fn goal_at(&self, time: Real) -> Goal {
        let [first, second] = [0, 1].map(|side| self.goal_speed[side] * time - self.goal_lag[side]);
        match self.goal {
            Goal::Hold(target) => Goal::Hold(target + first),
            Goal::Range(lower, upper) => Goal::Range(lower + first, upper + second),
            other => other,
        }
    }

    /// Says what is wrong with the equation, if anything. A solver may take it that its equations have passed.
    pub fn check(&self) -> Result<()> {
        self.measure.check()?;
        self.softness.check()?;
        finite_vector("goal lag", self.goal_lag).and(finite_vector("goal speed", self.goal_speed))?;
        let [least, greatest] = self.force_bounds;
        require(least <= 0.0 && greatest >= 0.0, "max force", "must not be negative")?;
        let number = match self.goal {
            Goal::Hold(target) => finite("target", target)?,
            Goal::Speed(speed) => finite("speed", speed)?,
            Goal::Spring(rest) => {
                require(!self.softness.is_rigid(), "spring", "must have a stiffness")?;
                finite("rest value", rest)?
            }
            Goal::Range(lower, upper) => {
                let is_ordered = lower <= upper && lower < Real::INFINITY && upper > Real::NEG_INFINITY;
                require(is_ordered, "limits", "must be two numbers, the lower one first")?;
                Real::NAN
            }
        };
        let is_possible = number == 0.0 || !matches!(self.measure, Measure::Points { .. });
        require(is_possible, "the goal of two points", "must be zero, and not a range")
    }
}

/// The equations of one constraint, with their anchors measured from the centres of mass.
#[derive(Debug, Default, PartialEq)]
pub struct Joint {
    bodies: [u32; 2],
    equations: SmallVec<[Equation; 3]>,
    is_breakable: bool,
}

copied!(Joint { bodies, equations, is_breakable });

impl Joint {
    /// A joint between the bodies in these slots, A then B.
    pub fn new(bodies: [u32; 2], equations: impl IntoIterator<Item = Equation>) -> Result<Self> {
        require(bodies[0] != bodies[1], "a constraint", "must join two different bodies")?;
        let equations: SmallVec<_> = equations.into_iter().collect();
        equations.iter().try_for_each(Equation::check)?;
        Ok(Self { bodies, equations, is_breakable: false })
    }

    /// This joint, marked as one that its owner removes if its force is too great, or not.
    #[must_use]
    pub fn breakable(self, is_breakable: bool) -> Self {
        Self { is_breakable, ..self }
    }

    /// Whether a force that overshoots for one step could break it for good. A solver should then keep it from ringing.
    #[inline]
    pub fn is_breakable(&self) -> bool {
        self.is_breakable
    }

    /// The slots of bodies A and B.
    #[inline]
    pub fn bodies(&self) -> [u32; 2] {
        self.bodies
    }

    /// The equations, disabled ones too. A solver takes them in order, so the last has the last word.
    #[inline]
    pub fn equations(&self) -> &[Equation] {
        &self.equations
    }

    /// Sets each equation's [`start_force`](Equation::start_force) from its index.
    pub fn set_start_forces(&mut self, force: impl Fn(usize) -> Vector) {
        self.equations.iter_mut().enumerate().for_each(|(index, equation)| equation.start_force = force(index));
    }

    /// Sets how the goal of one of a joint's equations moves.
    pub fn move_goal(&mut self, index: usize, lag: [Real; 2], speed: [Real; 2]) {
        if let Some(equation) = self.equations.get_mut(index) {
            (equation.goal_lag, equation.goal_speed) = (lag, speed);
        }
    }

    /// Appends the numbers of a joint's equations, for the cache of a saved world.
    pub fn save_equations(&self, bytes: &mut Vec<u8>) {
        self.equations.len().save(bytes);
        for &Equation { name: _, measure, goal, goal_lag, goal_speed, softness, force_bounds, enabled, start_force } in
            &self.equations
        {
            let goal = match goal {
                Goal::Hold(target) => (0u8, [target; 2]),
                Goal::Range(lower, upper) => (1, [lower, upper]),
                Goal::Speed(speed) => (2, [speed; 2]),
                Goal::Spring(rest) => (3, [rest; 2]),
            };
            ((measure, goal, softness), (force_bounds, enabled, start_force), [goal_lag, goal_speed]).save(bytes);
        }
    }

    /// Gives a joint the numbers that [`Joint::save_equations`] wrote. Names cannot be saved, so it must have those already.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or are of other equations.
    pub fn load_equations(&mut self, bytes: &mut &[u8]) -> Result<()> {
        if usize::load(bytes)? != self.equations.len() {
            return Err(DAMAGED);
        }
        for equation in &mut self.equations {
            let (measure, (kind, [first, second]), softness) = <(_, (u8, _), _)>::load(bytes)?;
            let (force_bounds, enabled, start_force) = Persist::load(bytes)?;
            let [goal_lag, goal_speed] = Persist::load(bytes)?;
            let goals = [Goal::Hold(first), Goal::Range(first, second), Goal::Speed(first), Goal::Spring(first)];
            let goal = *goals.get(usize::from(kind)).ok_or(DAMAGED)?;
            let name = equation.name;
            *equation =
                Equation { name, measure, goal, goal_lag, goal_speed, softness, force_bounds, enabled, start_force };
            equation.check()?;
            require(is_finite(&start_force), "a joint's force", "must be finite")?;
        }
        Ok(())
    }
}
