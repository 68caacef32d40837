use jostle2d_base::{BodyId, Result, finite_vector, positive};
use jostle2d_constraints::{Motor, Revolute};
use jostle2d_math::{Real, Vector, angle_between};
use jostle2d_world::{Body, Connect, Shape, World};

use super::{Site, Stuff, assemble, made_of_stuff};
use crate::Group;
use crate::support::{find_body, nominal_gravity};

/// As a share of the torque of a part's own weight on its joint. It stills the limbs of a doll that lies, so that it sleeps.
const JOINT_FRICTION: Real = 0.1;

/// A part of the figure's right half or its middle. Lengths are shares of the height, measured from between the feet.
struct Part {
    /// The joint that it hangs by, and the far end of its axis.
    ends: [[Real; 2]; 2],
    radius: Real,
    /// In radians, for the right half with y up.
    limits: [Real; 2],
}

const PELVIS: Part = Part { ends: [[-0.035, 0.53], [0.035, 0.53]], radius: 0.06, limits: [0.0; 2] };
const CHEST: Part = Part { ends: [[0.0, 0.6], [0.0, 0.76]], radius: 0.08, limits: [-0.5, 0.5] };
const HEAD: Part = Part { ends: [[0.0, 0.85], [0.0, 0.925]], radius: 0.075, limits: [-0.5, 0.5] };
const UPPER_ARM: Part = Part { ends: [[0.1, 0.8], [0.17, 0.65]], radius: 0.028, limits: [-0.4, 2.2] };
const FOREARM: Part = Part { ends: [[0.17, 0.65], [0.23, 0.48]], radius: 0.024, limits: [-0.3, 2.2] };
const THIGH: Part = Part { ends: [[0.055, 0.48], [0.06, 0.27]], radius: 0.042, limits: [-0.3, 1.3] };
const SHIN: Part = Part { ends: [[0.06, 0.27], [0.06, 0.034]], radius: 0.034, limits: [-1.8, 0.1] };

/// A figure that is seen from the front: eleven parts on hinges with limits.
///
/// They are listed as pelvis, chest and head; then upper arm, forearm, thigh and shin on the −x side; then the same on
/// the +x side.
#[derive(Clone, Debug)]
#[must_use]
pub struct Ragdoll {
    feet: Vector,
    height: Real,
    stuff: Stuff,
}

impl Ragdoll {
    /// A figure of this height, which stands on a point.
    pub fn new(feet: impl Into<Vector>, height: Real) -> Self {
        Self { feet: feet.into(), height, stuff: Stuff::default() }
    }

    /// Adds the parts and their joints to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size, a count or a place is out of range. Then nothing is added.
    pub fn add_to(self, world: &mut World) -> Result<Group> {
        finite_vector("feet", self.feet).and(positive("height", self.height))?;
        assemble(world, |site| {
            let pelvis = self.limb(site, &PELVIS, 1.0)?;
            let chest = self.jointed_limb(site, &CHEST, 1.0, pelvis)?;
            let skull = self.stuff.of(Shape::circle(HEAD.radius * self.height));
            let head = site.body(Body::dynamic().position(self.place(site, HEAD.ends[1], 1.0)).shape(skull))?;
            self.hinge(site, &HEAD, 1.0, [chest, head])?;
            for side in [-1.0, 1.0] {
                for (trunk, upper, lower) in [(chest, &UPPER_ARM, &FOREARM), (pelvis, &THIGH, &SHIN)] {
                    let upper = self.jointed_limb(site, upper, side, trunk)?;
                    self.jointed_limb(site, lower, side, upper)?;
                }
            }
            Ok(())
        })
    }

    fn place(&self, site: &Site<'_>, [across, up]: [Real; 2], side: Real) -> Vector {
        self.feet + (Vector::x() * (across * side) + site.up * up) * self.height
    }

    fn limb(&self, site: &mut Site<'_>, part: &Part, side: Real) -> Result<BodyId> {
        let [near, far] = part.ends.map(|end| self.place(site, end, side));
        let shape = Shape::capsule((far - near).norm(), part.radius * self.height)
            .angle(angle_between(Vector::x(), far - near));
        site.body(Body::dynamic().position((near + far) * 0.5).shape(self.stuff.of(shape)))
    }

    fn jointed_limb(&self, site: &mut Site<'_>, part: &Part, side: Real, parent: BodyId) -> Result<BodyId> {
        let limb = self.limb(site, part, side)?;
        self.hinge(site, part, side, [parent, limb]).map(|()| limb)
    }

    fn hinge(&self, site: &mut Site<'_>, part: &Part, side: Real, [parent, child]: [BodyId; 2]) -> Result<()> {
        let (joint, body) = (self.place(site, part.ends[0], side), find_body(site.world, child)?);
        let torque = JOINT_FRICTION * body.mass() * nominal_gravity(site.world) * (body.position() - joint).norm();
        let [lower, upper] = if side * site.up.y > 0.0 { part.limits } else { [-part.limits[1], -part.limits[0]] };
        site.join(Revolute::at(joint).limits(lower, upper).motor(Motor::speed(0.0, torque)).between(parent, child))
            .map(drop)
    }
}

made_of_stuff!(Ragdoll);
