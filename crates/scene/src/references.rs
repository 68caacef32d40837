//! Turns names into indices, by walking through the scene's life without simulating it.
//!
//! Bodies are numbered in the order of their creation. Joints are numbered through `constraints`, then `springs`.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::fault::{At, Fault, Result, each, ensure};
use crate::format::{Body, BodyType, Command, Document, Joint, JointKind};
use crate::spelling::{excerpt, nearest};

/// A comparison takes some microseconds, and the hint that it is for must not hold up the refusal.
const MOST_NAMES_TO_COMPARE: usize = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct References {
    /// The name of every body that ever exists.
    pub(crate) body_names: Vec<String>,
    /// The bodies of each entry of `no_collision`.
    pub(crate) pairs: Vec<[usize; 2]>,
    /// The bodies of each joint.
    pub(crate) joint_ends: Vec<Ends>,
    /// The name of each particle system, and the bodies of its attachments.
    pub(crate) systems: Vec<(String, Vec<usize>)>,
    /// The actions in the order that they are applied.
    pub(crate) schedule: Vec<Scheduled>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ends {
    /// `None` is the fixed world.
    pub(crate) a: Option<usize>,
    pub(crate) b: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scheduled {
    /// The index in `actions`.
    pub(crate) action: usize,
    /// The body or joint that the action names, and 0 if it names none.
    pub(crate) target: usize,
}

impl References {
    pub(crate) fn resolve(document: &Document) -> Result<Self> {
        let mut cast = Cast::default();
        each("bodies", &document.bodies, |_, body| cast.add_body(body).map(drop))?;
        let mut pairs = Vec::new();
        each("no_collision", &document.no_collision, |_, [a, b]| {
            pairs.push([cast.body(a).at(0)?, cast.body(b).at(1)?]);
            Ok(())
        })?;
        each("constraints", &document.constraints, |_, joint| cast.add_joint(joint))?;
        each("springs", &document.springs, |_, joint| cast.add_joint(joint))?;
        let (mut system_names, mut systems) = (Names::default(), Vec::new());
        each("particles", &document.particles, |index, system| {
            let (name, mut bodies) = (name_or_index(system.name.as_deref(), index), Vec::new());
            system_names.declare("particle system", name.clone(), index)?;
            each("attachments", &system.attachments, |_, attachment| {
                cast.body(&attachment.body).map(|body| bodies.push(body)).at("body")
            })?;
            systems.push((name.into_owned(), bodies));
            Ok(())
        })?;

        let mut order: Vec<_> = document.actions.iter().enumerate().collect();
        order.sort_by_key(|(_, action)| action.step);
        let schedule = order.into_iter().map(|(index, action)| {
            let target = cast.perform(&action.command, index).at(index).at("actions")?;
            Ok(Scheduled { action: index, target })
        });
        Ok(Self {
            pairs,
            systems,
            schedule: schedule.collect::<Result<_>>()?,
            body_names: cast.bodies.into_iter().map(|body| body.name.into_owned()).collect(),
            joint_ends: cast.joints.into_iter().map(|joint| joint.ends).collect(),
        })
    }
}

fn name_or_index(name: Option<&str>, index: usize) -> Cow<'_, str> {
    name.map_or_else(|| index.to_string().into(), Cow::Borrowed)
}

#[derive(Default)]
struct Names<'a>(HashMap<Cow<'a, str>, usize>);

impl<'a> Names<'a> {
    fn declare(&mut self, kind: &str, name: Cow<'a, str>, index: usize) -> Result<()> {
        if self.0.contains_key(&name) {
            return Err(
                Fault::new(format!("duplicate name: another {kind} is called \"{}\"", excerpt(&name))).at("name")
            );
        }
        self.0.insert(name, index);
        Ok(())
    }

    fn find(&self, kind: &str, name: &str) -> Result<usize> {
        self.0.get(name).copied().ok_or_else(|| {
            let hint = nearest(
                name,
                self.0.keys().map(|known| &**known).take_while(|_| self.0.len() <= MOST_NAMES_TO_COMPARE),
            )
            .map_or(String::new(), |nearest| format!("; the nearest name is \"{}\"", excerpt(nearest)));
            Fault::new(format!("no {kind} called \"{}\" exists at this point{hint}", excerpt(name)))
        })
    }
}

struct BodyRecord<'a> {
    name: Cow<'a, str>,
    has_mass: bool,
    /// The index and the type of a shape that no dynamic body may have.
    terrain: Option<(usize, &'static str)>,
    /// The index of the action that removed it.
    removed_by: Option<usize>,
}

struct JointRecord<'a> {
    ends: Ends,
    kind: &'a JointKind,
    removed_by: Option<usize>,
}

/// Everything that has existed so far.
#[derive(Default)]
struct Cast<'a> {
    bodies: Vec<BodyRecord<'a>>,
    body_names: Names<'a>,
    joints: Vec<JointRecord<'a>>,
    joint_names: Names<'a>,
}

impl<'a> Cast<'a> {
    fn add_body(&mut self, body: &'a Body) -> Result<usize> {
        let index = self.bodies.len();
        let name = name_or_index(body.name.as_deref(), index);
        if self.body_names.0.get(&name).is_some_and(|&holder| self.bodies[holder].removed_by.is_some()) {
            self.body_names.0.remove(&name);
        }
        self.body_names.declare("body", name.clone(), index)?;
        let (has_mass, terrain) = (body.has_mass(), body.terrain());
        self.bodies.push(BodyRecord { name, has_mass, terrain, removed_by: None });
        Ok(index)
    }

    fn add_joint(&mut self, joint: &'a Joint) -> Result<()> {
        if let Some(name) = &joint.name {
            self.joint_names.declare("constraint or spring", name.into(), self.joints.len())?;
        }
        let a = joint.body_a.as_ref().map(|name| self.body(name)).transpose().at("body_a")?;
        let b = self.body(&joint.body_b).at("body_b")?;
        self.joints.push(JointRecord { ends: Ends { a, b }, kind: &joint.kind, removed_by: None });
        Ok(())
    }

    fn body(&self, name: &str) -> Result<usize> {
        let index = self.body_names.find("body", name)?;
        check_present("body", name, self.bodies[index].removed_by).map(|()| index)
    }

    fn joint(&self, name: &str) -> Result<usize> {
        let index = self.joint_names.find("constraint", name)?;
        let JointRecord { ends, removed_by, .. } = self.joints[index];
        let removed_with_body = ends.a.into_iter().chain([ends.b]).find_map(|body| self.bodies[body].removed_by);
        check_present("constraint", name, removed_by.or(removed_with_body)).map(|()| index)
    }

    /// Notes what the command of `actions[action]` changes, and gives the index of its target.
    fn perform(&mut self, command: &'a Command, action: usize) -> Result<usize> {
        let target = match command {
            Command::AddBody { body } => self.add_body(body).at("body")?,
            Command::RemoveBody { body }
            | Command::ApplyImpulse { body, .. }
            | Command::ApplyForce { body, .. }
            | Command::SetVelocity { body, .. }
            | Command::SetPosition { body, .. }
            | Command::SetMass { body, .. }
            | Command::SetType { body, .. } => self.body(body).at("body")?,
            Command::RemoveConstraint { constraint }
            | Command::SetMotor { constraint, .. }
            | Command::SetTarget { constraint, .. } => self.joint(constraint).at("constraint")?,
            Command::SetGravity { .. } => 0,
        };
        match command {
            Command::RemoveBody { .. } => self.bodies[target].removed_by = Some(action),
            Command::RemoveConstraint { .. } => self.joints[target].removed_by = Some(action),
            Command::SetMass { .. } => self.bodies[target].has_mass = true,
            Command::SetType { body_type: BodyType::Dynamic, .. } => {
                let body = &self.bodies[target];
                if let Some((index, kind)) = body.terrain {
                    let cause = format!("the body cannot be dynamic: its shapes[{index}] is a {kind}");
                    return Err(Fault::new(cause).at("type"));
                }
                ensure(body.has_mass, "the body's shapes weigh nothing, so it needs a mass to be dynamic")
                    .at("type")?;
            }
            Command::SetMotor { .. } => {
                let cause = "only a revolute, prismatic, distance, wheel or cable constraint has a motor";
                ensure(self.joints[target].kind.takes_motor(), cause).at("constraint")?;
            }
            Command::SetTarget { .. } => {
                let is_target = matches!(self.joints[target].kind, JointKind::Target { .. });
                ensure(is_target, "must be a constraint of the type \"target\"").at("constraint")?;
            }
            _ => {}
        }
        Ok(target)
    }
}

fn check_present(kind: &str, name: &str, removed_by: Option<usize>) -> Result<()> {
    let Some(action) = removed_by else { return Ok(()) };
    Err(Fault::new(format!("the {kind} \"{}\" was already removed by actions[{action}]", excerpt(name))))
}
