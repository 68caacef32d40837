//! Which bodies an iterative solver would visibly fail on. This goes by masses and by what is joined to what, which
//! are known before anything has sagged, and do not flicker.

use jostle2d_dynamics::internal::Islands;
use jostle2d_dynamics::{Contact, Equation, Goal, Joint, Measure, Problem, RigidBody};
use jostle2d_math::internal::{BitSet, NONE, max};
use jostle2d_math::{Real, Vector, state};

/// A linkage that weighs this many times its lightest body stretches by about 1% under gravity in the soft solver.
/// A rag doll comes to about 16.
const LOAD_RATIO: Real = 25.0;

/// A shallow span between two anchors is under several times the tension of the same chain hanging.
const SPAN_LEVERAGE: Real = 4.0;

/// A body that presses on another with this many times that one's weight sinks in by a centimetre or so.
const PRESS_RATIO: Real = 50.0;

/// Closed loops of joints beyond which a linkage is a mesh, and not worth even trying to factorise.
pub(super) const MOST_LOOPS: u32 = 600;

#[derive(Debug, Default)]
pub(super) struct Need {
    /// One body of each linkage that needs exact joints.
    pub(super) linkages: Vec<u32>,
    /// How many more need them, but are meshes.
    pub(super) meshes: u32,
    /// The active contacts between a heavy and a light body.
    lopsided: BitSet,
    /// The bodies that hang on a rigid joint.
    jointed: BitSet,
    jointed_list: Vec<u32>,
    has_edits: bool,
    sets: Islands,
    totals: Vec<Linkage>,
}

state!(Need { linkages, meshes, lopsided, jointed, jointed_list, has_edits, sets, ..totals });

#[derive(Clone, Copy, Debug)]
struct Linkage {
    first: u32,
    bodies: u32,
    joints: u32,
    welds: u32,
    /// Joints to bodies that are not dynamic.
    anchors: u32,
    mass: Real,
    largest_inverse_mass: Real,
}

pub(crate) fn inverse_mass(body: &RigidBody) -> Real {
    max(body.inverse_mass.x, body.inverse_mass.y)
}

fn is_rigid(equation: &Equation) -> bool {
    equation.enabled && equation.softness.is_rigid() && matches!(equation.goal, Goal::Hold(_) | Goal::Range(..))
}

/// A joint that carries bending.
fn is_weld(joint: &Joint) -> bool {
    let holds_angle = |equation: &Equation| {
        matches!((equation.measure, equation.goal), (Measure::Angle { ratio: 1.0, .. }, Goal::Hold(_)))
    };
    joint.equations().iter().any(|equation| is_rigid(equation) && holds_angle(equation))
}

impl Need {
    pub(super) fn update(&mut self, problem: &Problem<'_>, have_joints_turned_over: bool, is_check_due: bool) {
        let contacts = problem.contacts;
        contacts.removed.iter().for_each(|&slot| self.lopsided.set(slot, false));
        for &slot in if problem.is_fresh { contacts.active } else { contacts.added } {
            let [a, b] = contacts[slot].bodies;
            let (a, b) = (inverse_mass(&problem.bodies[a]), inverse_mass(&problem.bodies[b]));
            if a.min(b) > 0.0 && a.max(b) >= PRESS_RATIO * a.min(b) && contacts[slot].softness == 0 {
                self.lopsided.insert(slot);
            }
        }
        // An edit may have made a joint rigid or soft, but most edits set a motor's speed, and do so on every step.
        self.has_edits |= !problem.joints.changed.is_empty();
        if have_joints_turned_over || (self.has_edits && is_check_due) {
            self.has_edits = false;
            self.weigh_linkages(problem);
        }
    }

    /// The heavy bodies that gravity or a force presses on a light one.
    pub(super) fn pressing<'a>(&'a self, problem: &'a Problem<'_>) -> impl Iterator<Item = u32> + 'a {
        self.lopsided.iter().filter_map(|slot| {
            let contact: &Contact = &problem.contacts[slot];
            let [a, b] = contact.bodies.map(|body| &problem.bodies[body]);
            let (side, heavy, light) = if inverse_mass(a) < inverse_mass(b) { (0, a, b) } else { (1, b, a) };
            // A heavy body on joints, such as a mill's drum, is borne by those.
            if self.jointed.contains(contact.bodies[side]) || heavy.acceleration == Vector::zeros() {
                return None;
            }
            let toward_light = contact.evaluate(a, b).next()?.normal * if side == 0 { 1.0 } else { -1.0 };
            let ratio = inverse_mass(light) / inverse_mass(heavy);
            (ratio * heavy.acceleration.dot(&toward_light) >= 0.5 * PRESS_RATIO * heavy.acceleration.norm())
                .then_some(contact.bodies[side])
        })
    }

    fn weigh_linkages(&mut self, problem: &Problem<'_>) {
        let rigid =
            || problem.joints.iter().map(|(_, joint)| joint).filter(|joint| joint.equations().iter().any(is_rigid));
        let is_dynamic = |body: &u32| problem.bodies[*body].is_dynamic();
        self.jointed.clear();
        rigid().flat_map(Joint::bodies).filter(is_dynamic).for_each(|body| self.jointed.set(body, true));
        self.jointed.list_into(&mut self.jointed_list);
        self.sets.split(&self.jointed_list, rigid().map(Joint::bodies).filter(|bodies| bodies.iter().all(is_dynamic)));

        self.totals.clear();
        let nothing =
            Linkage { first: NONE, bodies: 0, joints: 0, welds: 0, anchors: 0, mass: 0.0, largest_inverse_mass: 0.0 };
        self.totals.resize(self.sets.bound(), nothing);
        for &body in &self.jointed_list {
            let (linkage, inverse) =
                (&mut self.totals[self.sets.of(body) as usize], inverse_mass(&problem.bodies[body]));
            (linkage.first, linkage.bodies) = (linkage.first.min(body), linkage.bodies + 1);
            linkage.mass += if inverse > 0.0 { 1.0 / inverse } else { 0.0 };
            linkage.largest_inverse_mass = max(linkage.largest_inverse_mass, inverse);
        }
        for joint in rigid() {
            let Some(body) = joint.bodies().into_iter().find(is_dynamic) else { continue };
            let linkage = &mut self.totals[self.sets.of(body) as usize];
            linkage.joints += u32::from(joint.bodies().iter().all(is_dynamic));
            linkage.anchors += u32::from(!joint.bodies().iter().all(is_dynamic));
            linkage.welds += u32::from(is_weld(joint));
        }
        self.linkages.clear();
        self.meshes = 0;
        for linkage in self.totals.iter().filter(|linkage| linkage.bodies > 1) {
            // A beam of welds sags as the fourth power of its length.
            let leverage = (1.0 + linkage.welds as Real) * (1.0 + linkage.welds as Real);
            let leverage = leverage * if linkage.anchors > 1 { SPAN_LEVERAGE } else { 1.0 };
            if linkage.mass * linkage.largest_inverse_mass * leverage < LOAD_RATIO {
                continue;
            }
            if linkage.joints > linkage.bodies + MOST_LOOPS {
                self.meshes += 1
            } else {
                self.linkages.push(linkage.first)
            }
        }
    }
}
