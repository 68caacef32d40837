//! Joints in lanes. Joints whose equations are of the same kinds, in the same order, share a batch. So a hinge with
//! a motor and limits takes one colour, and its bodies are fetched once for all three.

mod check;
mod law;
mod passes;
mod points;
mod scalar;

use jostle2d_base::{Reused, persist, persist_variants, state};
use jostle2d_dynamics::{Equation, Goal, Joint, Measure, Problem};
use jostle2d_math::{Real, Vector, max, min};
use jostle2d_parallel::lanes::{Lanes, VectorLanes};
use smallvec::SmallVec;

pub(crate) use self::law::LARGEST_STRAIN;
pub(crate) use self::passes::JointWork;
use crate::bodies::Indices;
use crate::packing::{COLORS, Packing};

/// Stands in for an infinite limit, so that products with it stay numbers.
const FAR: Real = 1e15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MeasureKind {
    Points,
    Offset,
    Distance,
    Angle,
    Pulley,
    Raw,
}

persist_variants!(MeasureKind { Points, Offset, Distance, Angle, Pulley, Raw });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum GoalKind {
    Hold,
    Range,
    Speed,
    Spring,
}

persist_variants!(GoalKind { Hold, Range, Speed, Spring });

/// What decides the path that an equation takes through the kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RowKind {
    /// The equation's index in its joint.
    equation: u32,
    measure: MeasureKind,
    goal: GoalKind,
    is_soft: bool,
    is_capped: bool,
    /// Its goal has a speed.
    is_wound: bool,
    /// Its joint holds an angle rigidly, as a weld does.
    is_welded: bool,
}

persist!(RowKind { equation, measure, goal, is_soft, is_capped, is_wound, is_welded });

/// The kinds of a joint's enabled equations.
pub(crate) type Signature = SmallVec<[RowKind; 8]>;

pub(crate) fn signature(joint: &Joint) -> Signature {
    let enabled = joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled);
    let is_welded = enabled.clone().any(|(_, equation)| {
        matches!((equation.measure, equation.goal), (Measure::Angle { .. }, Goal::Hold(_)))
            && equation.softness.is_rigid()
    });
    let kind = |(index, equation): (usize, &Equation)| RowKind {
        equation: index as u32,
        measure: match equation.measure {
            Measure::Points { .. } => MeasureKind::Points,
            Measure::Offset { .. } => MeasureKind::Offset,
            Measure::Distance { .. } => MeasureKind::Distance,
            Measure::Angle { .. } => MeasureKind::Angle,
            Measure::Pulley { .. } => MeasureKind::Pulley,
            _ => MeasureKind::Raw,
        },
        goal: goal(equation).0,
        is_soft: !equation.softness.is_rigid(),
        is_capped: equation.force_bounds.iter().any(|bound| bound.is_finite()),
        is_wound: equation.goal_speed != [0.0; 2],
        is_welded,
    };
    enabled.map(kind).collect()
}

fn goal(equation: &Equation) -> (GoalKind, [Real; 2]) {
    match equation.goal_at(0.0) {
        Goal::Hold(target) => (GoalKind::Hold, [target; 2]),
        Goal::Speed(speed) => (GoalKind::Speed, [speed; 2]),
        Goal::Spring(rest) => (GoalKind::Spring, [rest; 2]),
        Goal::Range(lower, upper) => (GoalKind::Range, [max(lower, -FAR), min(upper, FAR)]),
        _ => (GoalKind::Range, [-FAR, FAR]),
    }
}

/// Who eight joints join.
#[derive(Clone, Copy, Debug, Default)]
struct Head {
    slots: Indices,
    bodies: [Indices; 2],
    ids: [Indices; 2],
    /// One, or zero in an unused lane.
    is_used: Lanes,
}

persist!(Head { slots, bodies, ids, is_used });

/// One equation of eight joints.
#[derive(Clone, Copy, Debug, Default)]
struct RowBlock {
    /// Of the last sub-step, and the sum over the step. Only two points have a `y`.
    impulse: VectorLanes,
    total_impulse: VectorLanes,
    /// Anchors; or a raw row's linear parts.
    anchors: [VectorLanes; 2],
    /// The axis; a pulley's wheels; an angle's zero, as a sum of two; or a raw row's angular parts.
    extras: [VectorLanes; 2],
    /// The ratio; or a raw row's value.
    ratio: Lanes,
    /// As the step begins.
    goal: [Lanes; 2],
    goal_speed: [Lanes; 2],
    force_bounds: [Lanes; 2],
    softness: [Lanes; 4],
}

persist!(RowBlock { impulse, total_impulse, anchors, extras, ratio, goal, goal_speed, force_bounds, softness });

impl RowBlock {
    fn set(&mut self, lane: usize, equation: &Equation, problem: &Problem<'_>, bodies: [u32; 2]) {
        let none = [Vector::zeros(); 2];
        let (anchors, extras, ratio) = match equation.measure {
            Measure::Points { anchors } | Measure::Distance { anchors } => (anchors, none, 0.0),
            Measure::Offset { anchors, axis } => (anchors, [axis; 2], 0.0),
            Measure::Angle { ratio, zero } => {
                (none, [Vector::new(zero as Real, (zero - f64::from(zero as Real)) as Real); 2], ratio)
            }
            Measure::Pulley { anchors, ground, ratio } => (anchors, ground, ratio),
            other => {
                let row = other.rows(&problem.bodies[bodies[0]], &problem.bodies[bodies[1]]).next().unwrap_or_default();
                (row.linear, [row.angular.into(); 2], row.value)
            }
        };
        self.ratio[lane] = ratio;
        for side in 0..2 {
            self.anchors[side].set(lane, anchors[side]);
            self.extras[side].set(lane, extras[side]);
            self.goal[side][lane] = goal(equation).1[side];
            self.goal_speed[side][lane] = equation.goal_speed[side];
            self.force_bounds[side][lane] = equation.force_bounds[side].clamp(-Real::MAX, Real::MAX);
        }
        self.softness.iter_mut().zip(equation.softness.coefficients(problem.dt)).for_each(|(all, one)| all[lane] = one);
    }

    fn fields(&mut self) -> impl Iterator<Item = &mut Lanes> {
        let vectors =
            [&mut self.impulse, &mut self.total_impulse].into_iter().chain(&mut self.anchors).chain(&mut self.extras);
        let goals = self.goal.iter_mut().chain(&mut self.goal_speed);
        let scalars =
            [&mut self.ratio].into_iter().chain(goals).chain(&mut self.force_bounds).chain(&mut self.softness);
        vectors.flat_map(|VectorLanes { x, y }| [x, y]).chain(scalars)
    }
}

/// The joints of one signature and colour.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    signature: Signature,
    heads: Vec<Head>,
    /// For each head, one for each kind in the signature.
    rows: Vec<RowBlock>,
    packing: Packing,
}

state!(Batch { signature, heads, rows, packing });

impl Batch {
    pub(crate) fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Returns the joint's position. `impulse` gives the one to start from, by the equation's index.
    pub(crate) fn push(
        &mut self,
        color: u8,
        (slot, ids): (u32, [u32; 2]),
        problem: &Problem<'_>,
        impulse: impl Fn(usize) -> Vector,
    ) -> u32 {
        let position = self.packing.push(color);
        self.fit();
        let (block, lane) = Packing::split(position);
        self.heads[block].set(lane, slot, problem.joints[slot].bodies(), ids, 1.0);
        self.set_equations(position, slot, problem);
        for (row, kind) in self.rows[block * self.signature.len()..].iter_mut().zip(&self.signature) {
            row.impulse.set(lane, impulse(kind.equation as usize));
        }
        position
    }

    pub(crate) fn set_equations(&mut self, position: u32, slot: u32, problem: &Problem<'_>) {
        let ((block, lane), joint) = (Packing::split(position), &problem.joints[slot]);
        for (row, kind) in self.rows[block * self.signature.len()..].iter_mut().zip(&self.signature) {
            row.set(lane, &joint.equations()[kind.equation as usize], problem, joint.bodies());
        }
    }

    /// Fills the hole with the last joint, and returns that one's slot if it has moved.
    pub(crate) fn swap_remove(&mut self, color: u8, position: u32) -> Option<u32> {
        let last = self.packing.pop(color);
        let ((block, lane), (last_block, last_lane)) = (Packing::split(position), Packing::split(last));
        let width = self.signature.len();
        let head = self.heads[last_block];
        let (slot, of_last) = (head.slots[last_lane], |sides: [Indices; 2]| sides.map(|side| side[last_lane]));
        self.heads[block].set(lane, slot, of_last(head.bodies), of_last(head.ids), 1.0);
        self.heads[last_block].set(last_lane, 0, [0; 2], [0; 2], 0.0);
        for row in 0..width {
            let mut source = self.rows[last_block * width + row];
            self.rows[block * width + row]
                .fields()
                .zip(source.fields())
                .for_each(|(to, from)| to[lane] = from[last_lane]);
            self.rows[last_block * width + row].fields().for_each(|field| field[last_lane] = 0.0);
        }
        self.fit();
        (position != last).then_some(slot)
    }

    pub(crate) fn ids(&self, position: u32) -> [u32; 2] {
        let (block, lane) = Packing::split(position);
        self.heads[block].ids.map(|side| side[lane])
    }

    fn fit(&mut self) {
        self.heads.resize_with(self.packing.blocks(), Head::default);
        self.rows.resize_with(self.packing.blocks() * self.signature.len(), RowBlock::default);
    }

    /// For each enabled equation: its index, its impulse in the last sub-step, and that of the whole step.
    pub(crate) fn impulses(&self, position: u32) -> impl Iterator<Item = (usize, Vector, Vector)> + '_ {
        let (block, lane) = Packing::split(position);
        let rows = self.rows[block * self.signature.len()..].iter().zip(&self.signature);
        rows.map(move |(row, kind)| (kind.equation as usize, row.impulse.get(lane), row.total_impulse.get(lane)))
    }
}

impl Head {
    fn set(&mut self, lane: usize, slot: u32, bodies: [u32; 2], ids: [u32; 2], is_used: Real) {
        (self.slots[lane], self.is_used[lane]) = (slot, is_used);
        for side in 0..2 {
            (self.bodies[side][lane], self.ids[side][lane]) = (bodies[side], ids[side]);
        }
    }
}

/// The joints of a group, or of the boundary.
#[derive(Debug, Default)]
pub(crate) struct JointBatches {
    by_color: [Reused<Batch>; COLORS],
}

state!(JointBatches { by_color });

impl JointBatches {
    /// The index, within its colour, of the batch for a signature.
    pub(crate) fn find_or_add(&mut self, color: u8, signature: &Signature) -> u32 {
        let batches = &mut self.by_color[usize::from(color)];
        let index = batches.iter().position(|batch| batch.signature == *signature).unwrap_or_else(|| {
            batches.push(&Batch { signature: signature.clone(), ..Batch::default() });
            batches.len() - 1
        });
        index as u32
    }

    pub(crate) fn batch(&self, color: u8, index: u32) -> &Batch {
        &self.by_color[usize::from(color)][index as usize]
    }

    pub(crate) fn batch_mut(&mut self, color: u8, index: u32) -> &mut Batch {
        &mut self.by_color[usize::from(color)][index as usize]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_color.iter().flat_map(|batches| batches.iter()).all(|batch| batch.heads.is_empty())
    }

    pub(crate) fn clear(&mut self) {
        for batch in self.by_color.iter_mut().flat_map(|batches| batches.iter_mut()) {
            batch.packing = Packing::default();
            batch.fit();
        }
    }
}
