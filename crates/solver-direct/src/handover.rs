//! Shows the wrapped solver a problem without the links that are solved exactly, and hands it their forces when it
//! gets them back.

use jostle2d_base::{BitSet, lengthen, state};
use jostle2d_dynamics::{ContactForces, Joint, Link, Problem, Slots};

use crate::load_path::LoadPath;
use crate::record::Forces;

#[derive(Debug, Default)]
pub(crate) struct Handover {
    contacts: Share,
    joints: Share,
    /// In a step that hands something back: copies whose start forces are those found here. Only the slots
    /// that the wrapped solver may read are written.
    contact_forces: Vec<ContactForces>,
    patched_joints: Vec<Joint>,
}

state!(Handover { contacts, joints, ..contact_forces, patched_joints });

/// The wrapped solver's share of the contacts, or of the joints.
#[derive(Debug, Default)]
struct Share {
    /// Active, but not in the wrapped solver.
    withheld: BitSet,
    /// Active, removed, added and changed, unless they are the problem's own.
    lists: [Vec<u32>; 4],
    has_own_lists: bool,
}

state!(Share { withheld, ..lists, has_own_lists });

impl Share {
    fn update<T>(&mut self, slots: &Slots<'_, T>, taken: &BitSet, is_fresh: bool) {
        let (withheld, [active, removed, added, changed]) = (&mut self.withheld, &mut self.lists);
        if is_fresh {
            withheld.clear();
        }
        self.has_own_lists = withheld.count() + taken.count() > 0;
        if !self.has_own_lists {
            return;
        }
        [&mut *active, removed, added, changed].into_iter().for_each(Vec::clear);
        removed.extend(slots.removed.iter().filter(|&&slot| !withheld.remove(slot)));
        added.extend(withheld.iter().filter(|&slot| !taken.contains(slot)));
        changed.extend(slots.changed.iter().filter(|&&slot| !(taken.contains(slot) || withheld.contains(slot))));
        for &slot in slots.added {
            if taken.contains(slot) { _ = withheld.insert(slot) } else { added.push(slot) }
        }
        removed.extend(taken.iter().filter(|&slot| !withheld.contains(slot)));
        active.extend(slots.active.iter().filter(|&&slot| !taken.contains(slot)));
        withheld.clone_from(taken);
    }

    fn slots<'a, T>(&'a self, mut slots: Slots<'a, T>) -> Slots<'a, T> {
        if self.has_own_lists {
            [slots.active, slots.removed, slots.added, slots.changed] = self.lists.each_ref().map(Vec::as_slice);
        }
        slots
    }
}

impl Handover {
    /// The active contacts, and the active joints, that the wrapped solver did not get in the last step.
    pub(crate) fn withheld(&self) -> [&BitSet; 2] {
        let Self { contacts, joints, contact_forces: _, patched_joints: _ } = self;
        [contacts, joints].map(|Share { withheld, lists: _, has_own_lists: _ }| withheld)
    }

    /// The wrapped solver's problem.
    pub(crate) fn rest_of<'a>(&'a mut self, problem: &Problem<'a>, path: &LoadPath) -> Problem<'a> {
        self.contacts.update(&problem.contacts, &path.taken.contacts, problem.is_fresh);
        self.joints.update(&problem.joints, &path.taken.joints, problem.is_fresh);
        let mut rest = *problem;
        (rest.contacts, rest.joints) = (self.contacts.slots(problem.contacts), self.joints.slots(problem.joints));
        let (contact_forces, joints) = (&mut self.contact_forces, &mut self.patched_joints);
        let (mut has_contacts, mut has_joints) = (false, false);
        for record in &path.released {
            // An iterative solver cannot balance a force that it was never fit for, and would fling the bodies away.
            let forces = (record.last_need < 1.0).then_some((record, problem.dt));
            match record.link {
                Link::Contact(slot) => {
                    if !std::mem::replace(&mut has_contacts, true) {
                        lengthen(contact_forces, problem.contacts.all.len());
                        rest.contacts
                            .added
                            .iter()
                            .for_each(|&slot| contact_forces[slot as usize] = problem.start_forces(slot));
                    }
                    contact_forces[slot as usize] = forces.map(|forces| forces.of_contact(slot)).unwrap_or_default();
                }
                Link::Joint(slot) => {
                    if !std::mem::replace(&mut has_joints, true) {
                        joints.resize_with(problem.joints.all.len(), Joint::default);
                        rest.joints.iter().for_each(|(slot, joint)| joints[slot as usize].clone_from(joint));
                    }
                    let force = |index| forces.map(|forces| forces.of_equation(slot, index)).unwrap_or_default();
                    joints[slot as usize].set_start_forces(force);
                }
            }
        }
        if has_contacts {
            rest.kept_forces = contact_forces;
        }
        if has_joints {
            rest.joints.all = joints;
        }
        rest
    }
}
