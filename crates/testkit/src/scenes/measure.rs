//! Measures of how wrong a final state is. They read only what every engine can report.

use std::collections::HashMap;

use serde_json::Value;

type Point = [f64; 2];
type StatesByName<'a> = HashMap<&'a str, &'a BodyState>;

/// In metres of overlap. One body through a wall outweighs any crowding.
const ESCAPE_PENALTY: f64 = 1.0;

/// Where a body ended, as some engine reports it.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyState {
    name: String,
    position: Point,
    angle: f64,
    velocity: Point,
}

impl BodyState {
    /// The body that the scene calls `name`: the position of its origin, its angle and its linear velocity.
    pub fn new<T: Into<f64>>(
        name: impl Into<String>,
        position: impl Into<[T; 2]>,
        angle: T,
        velocity: impl Into<[T; 2]>,
    ) -> Self {
        let (position, velocity) = (position.into().map(T::into), velocity.into().map(T::into));
        Self { name: name.into(), position, angle: angle.into(), velocity }
    }

    fn is_finite(&self) -> bool {
        self.position.iter().chain(&self.velocity).all(|value| value.is_finite()) && self.angle.is_finite()
    }

    fn to_world(&self, [x, y]: Point) -> Point {
        let (sin, cos) = libm::sincos(self.angle);
        [self.position[0] + cos * x - sin * y, self.position[1] + sin * x + cos * y]
    }
}

/// Where the bodies of a scene belong.
#[derive(Clone, Copy, Debug)]
pub(super) enum Region {
    /// Around the origin.
    Disc {
        radius: f64,
    },
    /// With the middle of its floor at the origin.
    Room {
        width: f64,
        height: f64,
    },
    Above {
        y: f64,
    },
}

impl Region {
    fn contains(self, [x, y]: Point) -> bool {
        match self {
            Self::Disc { radius } => libm::hypot(x, y) < radius,
            Self::Room { width, height } => x.abs() < width / 2.0 && 0.0 < y && y < height,
            Self::Above { y: lowest } => y > lowest,
        }
    }
}

/// Where a hinge holds one of its two bodies.
#[derive(Clone, Debug)]
pub(super) enum HingeEnd {
    Fixed(Point),
    Moving { body: String, local_point: Point },
}

#[derive(Clone, Debug)]
pub(super) enum Measure {
    /// The furthest that a body has moved from its start.
    Drift { starts: Vec<(String, Point)> },
    /// The overlap of the bodies' inscribed circles, for each body, plus a penalty for each that left the region.
    Crowding { radii: Vec<(String, f64)>, region: Region },
    /// The mean distance between the two ends of a hinge.
    HingeGap { hinges: Vec<[HingeEnd; 2]> },
    /// The change in the total momentum along x.
    Momentum { masses: Vec<(String, f64)>, initial: f64 },
}

impl Measure {
    pub(super) fn drift(bodies: &[Value]) -> Self {
        let moving = bodies.iter().filter(|body| body["type"] != "static");
        Self::Drift { starts: moving.map(|body| (text(&body["name"]), point(&body["position"]))).collect() }
    }

    /// For bodies whose first shape is centred on their origin.
    pub(super) fn crowding(bodies: &[Value], region: Region) -> Self {
        let radii = bodies.iter().map(|body| (text(&body["name"]), inner_radius(&body["shapes"][0]))).collect();
        Self::Crowding { radii, region }
    }

    /// For bodies that start unturned.
    pub(super) fn hinge_gap(bodies: &[Value], hinges: &[Value]) -> Self {
        let moving = bodies.iter().filter(|body| body["type"] != "static");
        let starts: HashMap<_, _> = moving.map(|body| (text(&body["name"]), point(&body["position"]))).collect();
        let end = |hinge: &Value, side| {
            let (body, [x, y]) = (text(&hinge[side]), point(&hinge["anchor"]));
            match starts.get(&body) {
                Some(start) => HingeEnd::Moving { body, local_point: [x - start[0], y - start[1]] },
                None => HingeEnd::Fixed([x, y]),
            }
        };
        Self::HingeGap { hinges: hinges.iter().map(|hinge| [end(hinge, "body_a"), end(hinge, "body_b")]).collect() }
    }

    /// For bodies of one box each.
    pub(super) fn momentum(bodies: &[Value]) -> Self {
        let mass = |body: &Value| {
            let shape = &body["shapes"][0];
            number(&shape["width"]) * number(&shape["height"]) * shape["density"].as_f64().unwrap_or(1.0)
        };
        Self::Momentum {
            masses: bodies.iter().map(|body| (text(&body["name"]), mass(body))).collect(),
            initial: bodies.iter().map(|body| mass(body) * number(&body["velocity"][0])).sum(),
        }
    }

    pub(super) fn unit(&self) -> &'static str {
        match self {
            Self::Drift { .. } => "m moved",
            Self::Crowding { .. } => "m overlap",
            Self::HingeGap { .. } => "m mean gap",
            Self::Momentum { .. } => "% momentum lost",
        }
    }

    /// In the measure's unit. The lengths are a pixel or less at 50 pixels to the metre.
    pub(super) fn usual_harmless_defect(&self) -> f64 {
        match self {
            Self::Drift { .. } => 0.02,
            Self::Crowding { .. } => 0.002,
            Self::HingeGap { .. } => 0.005,
            Self::Momentum { .. } => 0.5,
        }
    }

    pub(super) fn defect(&self, bodies: &[BodyState]) -> f64 {
        if !bodies.iter().all(BodyState::is_finite) {
            return f64::INFINITY;
        }
        let states: StatesByName = bodies.iter().map(|body| (body.name.as_str(), body)).collect();
        let defect = match self {
            Self::Drift { starts } => furthest_drift(starts, &states),
            Self::Crowding { radii, region } => crowding(radii, *region, &states),
            Self::HingeGap { hinges } => mean_gap(hinges, &states),
            Self::Momentum { masses, initial } => {
                momentum(masses, &states).map(|now| 100.0 * (now / initial - 1.0).abs())
            }
        };
        defect.unwrap_or(f64::INFINITY)
    }
}

fn furthest_drift(starts: &[(String, Point)], states: &StatesByName) -> Option<f64> {
    starts.iter().try_fold(0.0, |furthest, (name, start)| {
        Some(distance(states.get(name.as_str())?.position, *start).max(furthest))
    })
}

/// Skips missing bodies, since a scene may add and remove them as it runs.
fn crowding(radii: &[(String, f64)], region: Region, states: &StatesByName) -> Option<f64> {
    // No two circles overlap from further apart than this.
    let cell_side = radii.iter().fold(0.0, |widest, (_, radius)| f64::max(widest, 2.0 * radius));
    let mut cells: HashMap<[i64; 2], Vec<(Point, f64)>> = HashMap::new();
    let (mut overlap, mut present, mut escaped) = (0.0, 0_u32, 0_u32);
    for (name, radius) in radii {
        let Some(&&BodyState { position, .. }) = states.get(name.as_str()) else { continue };
        // Passing through `i32` leaves room for the neighbours of a body that flew very far.
        let [column, row] = position.map(|value| i64::from((value / cell_side).floor() as i32));
        let around = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| [column + dx, row + dy]));
        for (other_position, other_radius) in around.filter_map(|cell| cells.get(&cell)).flatten() {
            overlap += (radius + other_radius - distance(position, *other_position)).max(0.0);
        }
        cells.entry([column, row]).or_default().push((position, *radius));
        present += 1;
        escaped += u32::from(!region.contains(position));
    }
    (present > 0).then(|| overlap / f64::from(present) + ESCAPE_PENALTY * f64::from(escaped))
}

fn mean_gap(hinges: &[[HingeEnd; 2]], states: &StatesByName) -> Option<f64> {
    let locate = |end: &HingeEnd| match end {
        HingeEnd::Fixed(point) => Some(*point),
        HingeEnd::Moving { body, local_point } => Some(states.get(body.as_str())?.to_world(*local_point)),
    };
    let total: Option<f64> = hinges.iter().map(|[a, b]| Some(distance(locate(a)?, locate(b)?))).sum();
    Some(total? / hinges.len() as f64)
}

fn momentum(masses: &[(String, f64)], states: &StatesByName) -> Option<f64> {
    masses.iter().map(|(name, mass)| Some(mass * states.get(name.as_str())?.velocity[0])).sum()
}

/// The radius of the largest circle about its centre that fits in a circle, capsule, box or regular polygon.
fn inner_radius(shape: &Value) -> f64 {
    match shape["type"].as_str() {
        Some("box") => number(&shape["width"]).min(number(&shape["height"])) / 2.0,
        Some("convex") => {
            let (a, b) = (point(&shape["vertices"][0]), point(&shape["vertices"][1]));
            libm::hypot(a[0] + b[0], a[1] + b[1]) / 2.0
        }
        _ => number(&shape["radius"]),
    }
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

/// Zero when absent, as in a scene file.
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_default()
}

fn point(value: &Value) -> Point {
    [number(&value[0]), number(&value[1])]
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
