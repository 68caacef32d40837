//! The world as particles see it.

use jostle2d_base::BodyId;
use jostle2d_collision::Filter;
use jostle2d_dynamics::{Equation, Goal, RigidBody, Row};
use jostle2d_geometry::internal::Piece;
use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_particles::internal::{Law, Obstacle, Surroundings, Tie};

use crate::graph::Graph;
use crate::material_table::{Material, Mixture};

#[derive(Debug)]
pub(super) struct View<'a> {
    pub(super) graph: &'a Graph<'a>,
    /// By system.
    pub(super) materials: &'a [Material],
    pub(super) hasty: &'a [(u32, [Aabb; 2])],
}

impl Surroundings for View<'_> {
    fn pieces_in(&self, filter: Filter, aabb: &Aabb, most: usize, found: &mut Vec<(u32, Aabb)>) -> bool {
        self.graph.each_solid(self.hasty, filter, aabb, false, &mut |piece, way| {
            found.push((piece, way));
            found.len() <= most
        })
    }

    fn piece(&self, piece: u32) -> (&Piece, u32) {
        self.graph.space.piece_of(piece)
    }

    fn obstacle(&self, system: u32, piece: u32) -> Obstacle {
        let (shape, blocked_side) = self.graph.space.shape_of(piece);
        let mixture = self.graph.materials.mix(&self.graph.shapes[shape].material, &self.materials[system as usize]);
        let Mixture { friction, static_friction, restitution, surface_velocity, .. } = mixture;
        Obstacle { friction, static_friction, restitution, surface_velocity, blocked_side }
    }

    fn mix(&self, [a, b]: [u32; 2]) -> [Real; 2] {
        let mixture = self.graph.materials.mix(&self.materials[a as usize], &self.materials[b as usize]);
        [mixture.friction, mixture.restitution]
    }

    fn body(&self, body: u32) -> &RigidBody {
        &self.graph.bodies.states[body as usize]
    }

    fn find(&self, body: BodyId) -> Option<(u32, Vector)> {
        let slot = self.graph.bodies.find(body).ok()?;
        let record = &self.graph.bodies.records[slot];
        record.is_enabled.then_some((slot, record.mass.center))
    }

    fn ties(&self, body: u32, wanted: &dyn Fn(u32) -> bool, ties: &mut Vec<Tie>) {
        let Graph { bodies, contacts, constraints, solver, .. } = self.graph;
        let is_wanted = |[a, b]: [u32; 2]| wanted(if a == body { b } else { a });
        for &slot in &bodies.joints[body] {
            let joint = &constraints.joints[slot as usize];
            if !is_wanted(joint.bodies()) || joint.bodies().iter().any(|&end| !bodies.records[end].is_enabled) {
                continue;
            }
            let [a, b] = joint.bodies().map(|end| self.body(end));
            for (index, equation) in joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled) {
                let is_solved = constraints.active_list.is_solved(slot);
                let forces = if is_solved { solver.equation(slot, index) } else { equation.start_force };
                for (row, &force) in equation.measure.rows(a, b).zip(&forces) {
                    let tie = Tie { bodies: joint.bodies(), row, law: Law::Gap, bounds: equation.force_bounds, force };
                    let spring =
                        equation.softness.resolve(1.0 / max(row.inverse_mass(a, b), 1e-30), self.graph.settings.dt);
                    ties.push(tie_of(equation, spring, tie));
                }
            }
        }
        for slot in self.graph.space.tags(body).filter(|&slot| is_wanted(contacts.all[slot].bodies)) {
            let contact = &contacts.all[slot];
            let forces = self.graph.contacts.forces(slot, *solver);
            let bodies = contact.bodies;
            let mut points = contact.evaluate(self.body(bodies[0]), self.body(bodies[1])).peekable();
            let Some(row) = points.peek().map(|point| point.friction_row()) else { continue };
            ties.extend(points.zip(forces.normal).map(|(point, force)| Tie {
                bodies,
                row: point.normal_row(),
                law: Law::Gap,
                bounds: [0.0, Real::INFINITY],
                force,
            }));
            let law = Law::Friction {
                speed: contact.slip_target,
                coefficient: contact.friction,
                points: contact.count.into(),
            };
            ties.push(Tie { bodies, row, law, bounds: [0.0; 2], force: forces.friction });
        }
    }
}

/// `tie` comes with the row's value as measured, and gets the error and the law.
fn tie_of(equation: &Equation, spring: Option<(Real, Real)>, mut tie: Tie) -> Tie {
    let elastic = |speed: Real, has_stiffness: bool| match spring {
        Some((stiffness, damping)) => {
            Law::Spring { stiffness: if has_stiffness { stiffness } else { 0.0 }, damping, speed }
        }
        None => Law::Speed(speed),
    };
    let Row { linear, angular, value, .. } = tie.row;
    match equation.goal {
        Goal::Hold(rest) | Goal::Spring(rest) => (tie.row.value, tie.law) = (value - rest, elastic(0.0, true)),
        Goal::Speed(speed) => tie.law = elastic(speed, false),
        Goal::Range(lower, upper) if lower == upper => (tie.row.value, tie.law) = (value - lower, elastic(0.0, true)),
        // Only the nearer limit can matter within a step.
        Goal::Range(lower, upper) if upper - value < value - lower => {
            tie.row = Row::new(linear.map(|part| -part), angular.map(|part| -part), upper - value);
            (tie.bounds, tie.force) = ([0.0, -tie.bounds[0]], max(-tie.force, 0.0));
        }
        Goal::Range(lower, _) => {
            (tie.row.value, tie.bounds[0], tie.force) = (min(value - lower, 1e18), 0.0, max(tie.force, 0.0))
        }
        _ => (tie.law, tie.bounds) = (Law::Speed(0.0), [tie.force; 2]),
    }
    tie
}

impl Graph<'_> {
    /// As `Space::solids_in`, with the `hasty` pieces that it would miss.
    pub(super) fn each_solid(
        &self,
        hasty: &[(u32, [Aabb; 2])],
        filter: Filter,
        aabb: &Aabb,
        moving_only: bool,
        found: &mut dyn FnMut(u32, Aabb) -> bool,
    ) -> bool {
        let mut missed = hasty.iter().filter(|(_, [own, way])| way.overlaps(aabb) && !own.overlaps(aabb));
        self.space.solids_in(aabb, filter, moving_only, found)
            && missed.all(|&(piece, _)| self.space.solid_way(piece, filter).is_none_or(|way| found(piece, way)))
    }
}
