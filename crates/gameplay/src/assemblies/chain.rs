use jostle2d_base::{BodyId, Result, finite_vector, non_negative, positive, require};
use jostle2d_constraints::Revolute;
use jostle2d_math::{Real, Vector, angle_between};
use jostle2d_world::{Body, Connect, Shape, World};

use super::{Site, Stuff, assemble, count, made_of_stuff};
use crate::Group;
use crate::support::find_body;

/// As a share of the length of a link or a plank.
const THICKNESS: Real = 0.25;

/// As a share of the span. A bridge that is quite straight needs an endless tension to bear any load.
const SAG: Real = 0.03;

/// Per second. Without it a rope swings for minutes, and never sleeps.
const DAMPING: Real = 0.3;

/// The links' lengths, and so their weights, depend on the curve. The first round gives a parabola.
const BALANCING_ROUNDS: usize = 6;

/// What an end is hinged to.
#[derive(Clone, Copy, Debug)]
enum Tie {
    Nothing,
    World,
    Body(BodyId),
}

/// A chain or a rope: round-ended links on hinges. At first it hangs from the world by its start.
///
/// Its links and its hinges are listed from the start on.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chain {
    ends: [Vector; 2],
    ties: [Tie; 2],
    links: usize,
    thickness: Option<Real>,
    stuff: Stuff,
}

impl Chain {
    /// Links in a straight line between two points.
    pub fn new(start: impl Into<Vector>, end: impl Into<Vector>, links: usize) -> Self {
        let (ends, ties) = ([start.into(), end.into()], [Tie::World, Tie::Nothing]);
        Self { ends, ties, links, thickness: None, stuff: Stuff::default() }
    }

    /// How thick the links are, up to their length. The default is a quarter of that.
    pub fn thickness(self, thickness: Real) -> Self {
        Self { thickness: Some(thickness), ..self }
    }

    /// Hinges the start to a body, or with `None` leaves it loose.
    pub fn tie_start(mut self, body: impl Into<Option<BodyId>>) -> Self {
        self.ties[0] = body.into().map_or(Tie::Nothing, Tie::Body);
        self
    }

    /// Hinges the end to a body, such as a load.
    pub fn tie_end(mut self, body: BodyId) -> Self {
        self.ties[1] = Tie::Body(body);
        self
    }

    /// Hinges the end to the world.
    pub fn pin_end(mut self) -> Self {
        self.ties[1] = Tie::World;
        self
    }

    /// Adds the links and their hinges to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size, a count or a place is out of range. Then nothing is added.
    pub fn add_to(self, world: &mut World) -> Result<Group> {
        let thickness = self.checked_thickness(world)?;
        // A link ends at its hinges, so that one can be tied to the face of a wall. One that would be stubby is a bead.
        let link = |length: Real| {
            if length > thickness {
                Shape::capsule(length - thickness, 0.5 * thickness)
            } else {
                Shape::circle(0.5 * length)
            }
        };
        assemble(world, |site| self.lay(site, Vector::zeros(), link))
    }

    fn checked_thickness(&self, world: &World) -> Result<Real> {
        let span = (finite_vector("end", self.ends[1])? - finite_vector("start", self.ends[0])?).norm();
        require(span > 0.0, "the start and the end", "must be different points")?;
        for tie in self.ties {
            if let Tie::Body(body) = tie {
                find_body(world, body)?;
            }
        }
        positive("thickness", self.thickness.unwrap_or(THICKNESS * span / count("links", self.links)? as Real))
    }

    /// The hinges, evenly spaced along the straight line and off it in the direction of `sag`, such that the links hang in
    /// balance: at each hinge the slope changes by the weight of the links beside it. The middle is as on a parabola.
    fn hinges(&self, sag: Vector) -> Vec<Vector> {
        let (share, middle) = (|index: usize| index as Real / self.links as Real, self.links / 2);
        let straight = |index: usize| self.ends[0] + (self.ends[1] - self.ends[0]) * share(index);
        let mut hinges: Vec<Vector> = (0..=self.links).map(straight).collect();
        for _ in 0..if middle > 0 { BALANCING_ROUNDS } else { 0 } {
            let (mut heights, mut slope) = (vec![0.0; 2], 0.0);
            for near in hinges.windows(3) {
                slope += f64::from((near[1] - near[0]).norm() + (near[2] - near[1]).norm());
                heights.push(heights[heights.len() - 1] + slope);
            }
            let depth = |index: usize| heights[self.links] * f64::from(share(index)) - heights[index];
            let scale = f64::from(4.0 * share(middle) * (1.0 - share(middle))) / depth(middle);
            hinges = (0..=self.links).map(|index| straight(index) + sag * (scale * depth(index)) as Real).collect();
        }
        hinges
    }

    fn lay(&self, site: &mut Site<'_>, sag: Vector, link: impl Fn(Real) -> Shape) -> Result<()> {
        let hinges = self.hinges(sag);
        let hinge = |index: usize| hinges[index];
        let tie = |site: &mut Site<'_>, tie: Tie, index: usize, link: BodyId| match tie {
            Tie::Nothing => Ok(()),
            Tie::World => site.join(Revolute::at(hinge(index)).to_world(link)).map(drop),
            Tie::Body(body) => site.join(Revolute::at(hinge(index)).between(body, link)).map(drop),
        };
        let mut previous = self.ties[0];
        for index in 0..self.links {
            let way = hinge(index + 1) - hinge(index);
            let body = Body::dynamic().position(hinge(index) + way * 0.5).angle(angle_between(Vector::x(), way));
            let body = site
                .body(body.linear_damping(DAMPING).angular_damping(DAMPING).shape(self.stuff.of(link(way.norm()))))?;
            tie(site, previous, index, body)?;
            previous = Tie::Body(body);
            if index + 1 == self.links {
                tie(site, self.ties[1], self.links, body)?;
            }
        }
        Ok(())
    }
}

made_of_stuff!(Chain);

/// Planks on hinges, held by the world at both ends. They and their hinges are listed from the start on.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bridge {
    chain: Chain,
    sag: Option<Real>,
    stuff: Stuff,
}

impl Bridge {
    /// Planks from one point to another.
    pub fn new(start: impl Into<Vector>, end: impl Into<Vector>, planks: usize) -> Self {
        Self { chain: Chain::new(start, end, planks).pin_end(), sag: None, stuff: Stuff::default() }
    }

    /// How thick the planks are. The default is a quarter of their length.
    pub fn thickness(self, thickness: Real) -> Self {
        Self { chain: self.chain.thickness(thickness), ..self }
    }

    /// How far the middle hangs below the straight line. The default is 3% of the span.
    pub fn sag(self, sag: Real) -> Self {
        Self { sag: Some(sag), ..self }
    }

    /// Adds the planks and their hinges to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size, a count or a place is out of range. Then nothing is added.
    pub fn add_to(self, world: &mut World) -> Result<Group> {
        let chain = Chain { stuff: self.stuff, ..self.chain };
        let thickness = chain.checked_thickness(world)?;
        let sag = non_negative("sag", self.sag.unwrap_or(SAG * (chain.ends[1] - chain.ends[0]).norm()))?;
        let plank = |length: Real| Shape::rectangle(length, thickness);
        assemble(world, |site| chain.lay(site, site.up * -sag, plank))
    }
}

made_of_stuff!(Bridge);
