//! Makes, renews and ends contacts. It borrows the whole world, since a hook may read any of it.

use jostle2d_base::NONE;
use jostle2d_collision::internal::Change;
use jostle2d_geometry::internal::Manifold;

use super::impacts::expect_landing;
use crate::hooks::{edit_contact, veto_pairs};
use crate::{Hooks, World};

/// Bodies that it wakes have their own pairs tested in the same step.
pub(crate) fn update_contacts(world: &mut World, hooks: &mut dyn Hooks) {
    let mut first = 0;
    world.with_list(|world, made| {
        while first < world.space.awake_pair_count() {
            veto_pairs(world, first, hooks);
            world.with_list(|world, parted| {
                collect_changes(world, first, made, parted);
                parted.iter().for_each(|&slot| world.graph().remove_contact(slot));
            });
            first = world.space.awake_pair_count();
            made.iter().for_each(|&slot| expect_landing(world, slot));
            for slot in made.drain(..) {
                let bodies = world.contacts.all[slot].bodies;
                let is_active = world.graph().connect(bodies);
                world.graph().set_contact_active(slot, is_active);
            }
        }
    });
}

fn collect_changes(world: &mut World, first: usize, made: &mut Vec<u32>, parted: &mut Vec<u32>) {
    let World { space, contacts, shapes, materials, .. } = world;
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

/// The contact of a pair that touches within the step. If it has none it gets one, unless a hook disables that.
pub(super) fn contact_of(world: &mut World, pair: u32, manifold: &Manifold, hooks: &mut dyn Hooks) -> Option<u32> {
    if world.space.tag(pair).is_none() {
        let (owners, shapes @ [a, b]) = (world.space.owners_of(pair), world.space.shapes_of(pair));
        let mixture = world.materials.mix(&world.shapes[a].material, &world.shapes[b].material);
        let slot = world.contacts.add(owners, shapes, mixture);
        world.contacts.set_geometry(slot, owners, manifold, 0.0);
        world.space.set_tag(pair, slot);
        let is_active = world.graph().connect(owners);
        world.graph().set_contact_active(slot, is_active);
        if world.space.is_hooked(pair) {
            edit_contact(world, pair, hooks);
        }
    }
    world.space.tag(pair).filter(|&slot| world.contacts.active_list.is_active(slot))
}
