//! What a step does for joints, apart from solving them.

use jostle2d_math::length;

use crate::body::GROUND;
use crate::graph::Graph;
use crate::{ConstraintEvent, Event, EventKinds};

/// Asks those constraints for new equations whose equations change with every step.
pub(super) fn renew_equations(graph: &mut Graph<'_>) {
    graph.with_list(|graph, slots| {
        graph.constraints.renewed.list_into(slots);
        slots.iter().for_each(|&slot| graph.renew_joint(slot));
    });
}

pub(super) fn break_overloaded(graph: &mut Graph<'_>) {
    graph.with_list(|graph, slots| {
        graph.constraints.breakable.list_into(slots);
        // A cable between static bodies is never active itself, but its spans may be.
        let constraints = &*graph.constraints;
        slots.extend(constraints.cables.iter().filter(|&slot| {
            !constraints.active_list.is_active(slot) && constraints.active_list.is_active(constraints.bearer(slot))
        }));
        for &slot in &*slots {
            let Graph { constraints, bodies, solver, settings, clock, events, .. } = graph;
            let (force, torque) = constraints.reaction(slot, bodies, *solver, settings.dt);
            let (options, [a, b]) = (constraints.records[slot].options, constraints.joints[slot as usize].bodies());
            if length(force) > options.break_force || torque.abs() > options.break_torque {
                if events.kinds.contains(EventKinds::BREAKS) {
                    events.list.push(Event::ConstraintBroken(ConstraintEvent {
                        step: clock.steps + 1,
                        constraint: constraints.records.id(slot),
                        body_a: (a != GROUND).then(|| bodies.records.id(a)),
                        body_b: bodies.records.id(b),
                        user_data: options.user_data,
                        force,
                        torque,
                    }));
                }
                graph.drop_constraint(slot);
            }
        }
    });
}
