//! Makes, renews and ends contacts.

use jostle2d_base::NONE;
use jostle2d_collision::internal::Change;
use jostle2d_geometry::internal::Manifold;

use super::impacts::expect_landing;
use crate::graph::Graph;
use crate::hooks::HookedGraph;

/// Bodies that it wakes have their own pairs tested in the same step.
pub(crate) fn update_contacts(hooked: &mut HookedGraph<'_>) {
    let mut first = 0;
    while first < hooked.graph().space.awake_pair_count() {
        hooked.veto_pairs(first);
        hooked.graph().with_list(|graph, made| {
            graph.with_list(|graph, parted| {
                collect_changes(graph, first, made, parted);
                parted.iter().for_each(|&slot| graph.remove_contact(slot));
            });
            first = graph.space.awake_pair_count();
            made.iter().for_each(|&slot| expect_landing(graph, slot));
            made.iter().for_each(|&slot| connect(graph, slot));
        });
    }
    hooked.each_hooked_pair(0, HookedGraph::edit_contact);
}

#[inline]
fn connect(graph: &mut Graph<'_>, slot: u32) {
    let is_active = graph.connect(graph.contacts.all[slot].bodies);
    graph.set_contact_active(slot, is_active);
}

fn collect_changes(graph: &mut Graph<'_>, first: usize, made: &mut Vec<u32>, parted: &mut Vec<u32>) {
    let Graph { space, contacts, shapes, materials, .. } = graph;
    space.update_contacts(first, |mut slot, change, owners, pair_shapes| {
        let Change::Contact { manifold, lead } = change else {
            parted.push(slot);
            return NONE;
        };
        if slot == NONE {
            let [a, b] = pair_shapes();
            slot = contacts.add(owners, [a, b], materials.mix(&shapes[a].material, &shapes[b].material));
            made.push(slot);
        }
        contacts.set_geometry(slot, owners, manifold, *lead);
        slot
    });
}

/// The contact of a pair that touches within the step. If it has none it gets one, unless a hook disables that or it is broken.
pub(super) fn contact_of(hooked: &mut HookedGraph<'_>, pair: u32, manifold: &Manifold) -> Option<u32> {
    let graph = &mut hooked.graph();
    if graph.breakage.is_broken(graph.space.shapes_of(pair).map(|shape| graph.shapes.id(shape))) {
        graph.set_vetoed(pair, true);
    } else if graph.space.tag(pair).is_none() {
        let (owners, shapes @ [a, b]) = (graph.space.owners_of(pair), graph.space.shapes_of(pair));
        let mixture = graph.materials.mix(&graph.shapes[a].material, &graph.shapes[b].material);
        let slot = graph.contacts.add(owners, shapes, mixture);
        graph.contacts.set_geometry(slot, owners, manifold, 0.0);
        graph.space.set_tag(pair, slot);
        connect(graph, slot);
        if graph.space.is_hooked(pair) {
            hooked.edit_contact(pair);
        }
    }
    let Graph { space, contacts, .. } = hooked.graph();
    space.tag(pair).filter(|&slot| contacts.active_list.is_active(slot))
}
