use jostle2d_base::{Result, non_negative, persist, persist_variants};
use jostle2d_math::{Real, max, min};

/// The largest (hω)², summed over a body's springs, that is integrated symplectically. Such a step is stable to 4.
pub const SYMPLECTIC_LIMIT: Real = 1.0;

/// How an equation or a contact gives under load: force = −stiffness · error − damping · rate.
///
/// It means the same to every solver. For an angle, read torque for force and inertia for mass.
///
/// ```
/// use jostle2d_dynamics::Softness;
///
/// // The same frequency takes twice the stiffness for twice the mass.
/// let [light, heavy] = [1.0, 2.0].map(|mass| Softness::from_frequency(2.0, 0.7).resolve(mass, 1.0 / 60.0).unwrap());
/// assert_eq!(heavy.0, 2.0 * light.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Softness {
    law: Law,
    numbers: [Real; 2],
}

persist!(Softness { law, numbers });

/// Which of the constructors made a [`Softness`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Law {
    /// [`Softness::RIGID`].
    #[default]
    Rigid,
    /// [`Softness::new`].
    Physical,
    /// [`Softness::from_frequency`].
    Frequency,
    /// [`Softness::from_relaxation`].
    Relaxation,
}

persist_variants!(Law { Rigid, Physical, Frequency, Relaxation });

impl Softness {
    /// As stiff as the solver can make it.
    pub const RIGID: Self = Self { law: Law::Rigid, numbers: [0.0; 2] };

    /// A stiffness in N/m and a damping in N·s/m.
    pub const fn new(stiffness: Real, damping: Real) -> Self {
        Self { law: Law::Physical, numbers: [stiffness, damping] }
    }

    /// Swings `hertz` times a second, whatever the two bodies weigh. A `damping_ratio` of 1 just stops the swing.
    pub const fn from_frequency(hertz: Real, damping_ratio: Real) -> Self {
        Self { law: Law::Frequency, numbers: [hertz, damping_ratio] }
    }

    /// As in p2: a stiffness in N/m, and the number of steps over which an error relaxes.
    pub const fn from_relaxation(stiffness: Real, relaxation: Real) -> Self {
        Self { law: Law::Relaxation, numbers: [stiffness, relaxation] }
    }

    /// Whether this is [`Softness::RIGID`].
    #[inline]
    pub fn is_rigid(self) -> bool {
        self.law == Law::Rigid
    }

    /// The stiffness and damping for a row of this effective `mass`, in a world that steps by `dt`. `None` if rigid.
    #[inline]
    pub fn resolve(self, mass: Real, dt: Real) -> Option<(Real, Real)> {
        let [stiffness, stiffness_per_mass, damping, damping_per_mass] = self.coefficients(dt);
        (!self.is_rigid()).then_some((stiffness + stiffness_per_mass * mass, damping + damping_per_mass * mass))
    }

    /// The gains of a [spring](crate::Goal::Spring) over a (sub-)step `h`: impulse = −gains.0 · error − gains.1 · the
    /// rate afterwards.
    ///
    /// While hω is small this is symplectic Euler, which keeps energy. From there it blends into implicit Euler, which
    /// is stable at any stiffness. `crowd` is the larger of the two bodies' [spring counts](crate::RigidBody::springs),
    /// since springs on one body add up.
    pub fn spring_gains(self, inverse_mass: Real, crowd: u16, h: Real, dt: Real) -> (Real, Real) {
        let (stiffness, damping) = self.resolve(1.0 / max(inverse_mass, Real::MIN_POSITIVE), dt).unwrap_or_default();
        let strain = h * h * stiffness * inverse_mass * Real::from(crowd.max(1));
        let implicit = min(max(strain / SYMPLECTIC_LIMIT - 1.0, 0.0), 1.0);
        (h * stiffness, h * (damping + implicit * h * stiffness))
    }

    /// Says what is wrong with the numbers, if anything.
    pub fn check(self) -> Result<()> {
        let names = match self.law {
            Law::Rigid | Law::Physical => ["stiffness", "damping"],
            Law::Frequency => ["hertz", "damping ratio"],
            Law::Relaxation => ["stiffness", "relaxation"],
        };
        non_negative(names[0], self.numbers[0]).and(non_negative(names[1], self.numbers[1])).map(drop)
    }

    /// The constructor of a softness, and the numbers that it was given.
    pub fn law(self) -> (Law, [Real; 2]) {
        (self.law, self.numbers)
    }

    /// Stiffness, stiffness per unit of effective mass, damping, and damping per unit of effective mass.
    #[inline]
    pub fn coefficients(self, dt: Real) -> [Real; 4] {
        // Both are rigid for any purpose, and keep products with masses and steps finite.
        const LARGEST_COEFFICIENT: Real = 1e18;
        const LARGEST_PER_MASS: Real = 1e12;
        let [first, second] = self.numbers;
        let omega = std::f32::consts::TAU * first;
        match self.law {
            Law::Rigid => [0.0; 4],
            Law::Physical => [first, 0.0, second, 0.0],
            Law::Frequency => {
                [0.0, min(omega * omega, LARGEST_PER_MASS), 0.0, min(2.0 * second * omega, LARGEST_PER_MASS)]
            }
            Law::Relaxation => [first, 0.0, min(first * second * dt, LARGEST_COEFFICIENT), 0.0],
        }
    }
}
