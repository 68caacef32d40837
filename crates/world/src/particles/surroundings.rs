//! The world as particles see it.

use std::f32::consts::PI;

use jostle2d_base::BodyId;
use jostle2d_collision::Filter;
use jostle2d_collision::internal::Traits;
use jostle2d_dynamics::gauss_seidel::Bounds;
use jostle2d_dynamics::{Equation, Goal, RigidBody, Row};
use jostle2d_geometry::internal::{Piece, rod_properties};
use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_particles::internal::{Aim, Bulk, Obstacle, Surroundings, Tie};

use crate::graph::Graph;
use crate::material_table::{Material, Mixture};

/// A system's material. A fluid has viscosity in place of friction, and does not bounce.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    pub(super) material: Material,
    pub(super) is_fluid: bool,
}

#[derive(Debug)]
pub(super) struct View<'a> {
    pub(super) graph: &'a Graph<'a>,
    /// By system.
    pub(super) materials: &'a [Surface],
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
        let Surface { material, is_fluid } = &self.materials[system as usize];
        let Mixture { friction, static_friction, restitution, surface_velocity, .. } =
            self.graph.materials.mix(&self.graph.shapes[shape].material, material);
        let smooth = Obstacle { surface_velocity, blocked_side, ..Obstacle::default() };
        if *is_fluid { smooth } else { Obstacle { friction, static_friction, restitution, ..smooth } }
    }

    fn mix(&self, systems: [u32; 2]) -> [Real; 2] {
        let [a, b] = systems.map(|system| &self.materials[system as usize]);
        let mixture = self.graph.materials.mix(&a.material, &b.material);
        if a.is_fluid || b.is_fluid { [0.0; 2] } else { [mixture.friction, mixture.restitution] }
    }

    fn body(&self, body: u32) -> &RigidBody {
        &self.graph.bodies.states[body as usize]
    }

    fn bulk(&self, body: u32) -> Bulk {
        let (state, record) = (&self.graph.bodies.sleep_states[body as usize], &self.graph.bodies.records[body]);
        if !state.is_dynamic {
            return Bulk { extent: if state.can_move { state.extent } else { Real::INFINITY }, area: 0.0 };
        }
        let shapes = record.shapes.iter().map(|&shape| &self.graph.shapes[shape]);
        shapes.filter(|shape| !shape.traits.contains(Traits::SENSOR)).fold(Bulk::default(), |bulk, shape| {
            let area = shape.geometry.mass_properties(1.0).map_or(0.0, |own| own.mass);
            let skin = if area > 0.0 { 0.0 } else { self.graph.space.tolerances().skin() };
            Bulk {
                extent: max(bulk.extent, shape.reach_from(record.mass.center) + skin),
                area: bulk.area + area + skin * (2.0 * rod_properties(&shape.geometry).mass + PI * skin),
            }
        })
    }

    fn find(&self, body: BodyId) -> Option<(u32, Vector)> {
        let slot = self.graph.bodies.find(body).ok()?;
        let record = &self.graph.bodies.records[slot];
        record.is_enabled.then_some((slot, record.mass.center))
    }

    fn ties(&self, body: u32, h: Real, wanted: &dyn Fn(u32) -> bool, ties: &mut Vec<Tie>) {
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
                    let spring =
                        equation.softness.resolve(1.0 / max(row.inverse_mass(a, b), 1e-30), self.graph.settings.dt);
                    let mut tie = tie_of(equation, spring, (joint.bodies(), row, force), h);
                    if let Some([first, second]) = equation.measure.anchors() {
                        tie.note.arms = [a.rotation() * first, b.rotation() * second];
                    }
                    ties.push(tie);
                }
            }
        }
        for slot in self.graph.space.tags(body).filter(|&slot| is_wanted(contacts.all[slot].bodies)) {
            let contact = &contacts.all[slot];
            let forces = self.graph.contacts.forces(slot, *solver);
            let bodies = contact.bodies;
            let mut points = contact.evaluate(self.body(bodies[0]), self.body(bodies[1])).peekable();
            let Some(row) = points.peek().map(|point| point.friction_row()) else { continue };
            let loads = points.zip(forces.normal);
            ties.extend(loads.map(|(point, force)| gap(bodies, point.normal_row(), Real::INFINITY, force, h)));
            let (bounds, aim) =
                (Bounds::Friction(contact.friction, contact.count.into()), at_speed(contact.slip_target));
            ties.push(Tie::new(bodies, row, bounds, forces.friction * h, aim));
        }
    }
}

fn at_speed(speed: Real) -> Aim {
    Aim { speed, least: Real::MIN, ..Aim::default() }
}

/// The row's value does not fall below zero, or any further.
fn gap(bodies: [u32; 2], row: Row, most: Real, force: Real, h: Real) -> Tie {
    let aim = Aim { bias: 1.0 / h, ..Aim::default() };
    Tie::new(bodies, row, Bounds::Between(0.0, most * h), max(force, 0.0) * h, aim)
}

/// A rigid row only keeps its error, which the body's own solver mends.
fn tie_of(
    equation: &Equation,
    spring: Option<(Real, Real)>,
    (bodies, row, force): ([u32; 2], Row, Real),
    h: Real,
) -> Tie {
    let (Row { linear, angular, value, .. }, [least, most]) = (row, equation.force_bounds);
    let elastic = |speed: Real, rest: Option<Real>| {
        let row = Row::new(linear, angular, value - rest.unwrap_or(value));
        let mut tie = Tie::new(bodies, row, Bounds::Between(least * h, most * h), force * h, at_speed(speed));
        if let Some((stiffness, damping)) = spring {
            let stiffness = rest.map_or(0.0, |_| stiffness);
            let resistance = max(damping + h * stiffness, 1e-18);
            (tie.give, tie.note.bias) = (1.0 / (h * resistance), stiffness / resistance);
        }
        tie
    };
    match equation.goal {
        Goal::Hold(rest) | Goal::Spring(rest) => elastic(0.0, Some(rest)),
        Goal::Speed(speed) => elastic(speed, None),
        Goal::Range(lower, upper) if lower == upper => elastic(0.0, Some(lower)),
        // Only the nearer limit can matter within a step.
        Goal::Range(lower, upper) if upper - value < value - lower => {
            gap(bodies, Row::new(linear.map(|part| -part), angular.map(|part| -part), upper - value), -least, -force, h)
        }
        Goal::Range(lower, _) => gap(bodies, Row::new(linear, angular, min(value - lower, 1e18)), most, force, h),
        _ => Tie::new(bodies, row, Bounds::Between(force * h, force * h), force * h, at_speed(0.0)),
    }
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
