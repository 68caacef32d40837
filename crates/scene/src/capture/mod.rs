//! From a world to the format. A key is left out where the format's default gives the same.

mod body;
mod geometry;
mod joint;
mod particles;
mod play;
mod settings;

use std::collections::{HashMap, HashSet};

use jostle2d_base::{BodyId, ConstraintId, ParticlesId};
use jostle2d_dynamics::{Law, Softness};
use jostle2d_gameplay::Character;
use jostle2d_world::World;

pub(crate) use self::play::rest_of_play;
use crate::Error;
use crate::controllers::describe_field;
use crate::format::{self, Document, VERSION};

/// What a file said of the things that it made. A player keeps its own numbers in their user data.
#[derive(Default)]
pub(crate) struct Labels<'a> {
    bodies: HashMap<BodyId, Label<'a>>,
    joints: HashMap<ConstraintId, Label<'a>>,
    systems: HashMap<ParticlesId, Label<'a>>,
    /// Names that no other body or system may be given.
    taken: HashSet<&'a str>,
}

#[derive(Clone, Copy)]
struct Label<'a> {
    name: Option<&'a str>,
    user_data: u64,
}

impl<'a> Labels<'a> {
    pub(crate) fn of_bodies(world: &World, names: impl IntoIterator<Item = (BodyId, &'a str)>) -> Self {
        let label = |(id, name)| Some((id, Label { name: Some(name), user_data: world.body(id)?.user_data() }));
        let bodies: HashMap<_, _> = names.into_iter().filter_map(label).collect();
        Self { taken: bodies.values().filter_map(|label| label.name).collect(), bodies, ..Self::default() }
    }

    /// For a player that has left the user data to the program.
    fn take_user_data_from(&mut self, world: &World) {
        self.bodies
            .iter_mut()
            .for_each(|(&id, label)| label.user_data = world.body(id).map_or(0, |body| body.user_data()));
        for (&id, label) in &mut self.joints {
            label.user_data = world.constraint(id).map_or(0, |joint| joint.user_data());
        }
        for (&id, label) in &mut self.systems {
            label.user_data = world.particles(id).map_or(0, |system| system.settings().user_data);
        }
    }

    /// The name of the `index`th body or system. Without a label it is the index, marked until no other has it.
    fn name(&self, label: Label<'_>, index: usize) -> String {
        let mut name = label.name.map_or_else(|| index.to_string(), str::to_owned);
        while label.name.is_none() && self.taken.contains(&*name) {
            name.push('\'');
        }
        name
    }
}

impl Label<'_> {
    fn or_unnamed(label: Option<&Self>, user_data: u64) -> Self {
        label.copied().unwrap_or(Self { name: None, user_data })
    }
}

type BodyNames = HashMap<BodyId, String>;

pub(crate) fn document(world: &World, labels: &Labels<'_>) -> Result<Document, Error> {
    let mut names = BodyNames::new();
    let bodies = world.bodies().enumerate().map(|(index, body)| {
        let label = Label::or_unnamed(labels.bodies.get(&body.id()), body.user_data());
        let name = names.entry(body.id()).or_insert(labels.name(label, index));
        body::describe(world, body, name.clone(), label.user_data)
    });
    let bodies = bodies.collect::<Result<_, _>>()?;

    let (mut constraints, mut springs) = (Vec::new(), Vec::new());
    for constraint in world.constraints() {
        let label = Label::or_unnamed(labels.joints.get(&constraint.id()), constraint.user_data());
        let joint = joint::describe(world, constraint, label, &names)?;
        if joint.kind.is_spring() {
            springs.push(format::Joint { before: Some(constraints.len() as u64), ..joint });
        } else {
            constraints.push(joint);
        }
    }
    for spring in &mut springs {
        spring.before.take_if(|before| *before == constraints.len() as u64);
    }

    let systems = world.particle_systems().enumerate().map(|(index, (id, system))| {
        let label = Label::or_unnamed(labels.systems.get(&id), system.settings().user_data);
        particles::describe(system, labels.name(label, index), label.user_data, &names)
    });
    let others = world.controllers().filter(|(_, _, body)| body.is_none_or(|body| Character::of(world, body).is_err()));
    let fields = others.map(|(id, kind, _)| {
        describe_field(world, id).ok_or_else(|| unknown(format_args!("the controller of your own kind \"{kind}\"")))
    });
    Ok(Document {
        schema: None,
        version: Some(VERSION),
        description: None,
        presentation: None,
        world: settings::describe(world),
        contact_materials: settings::contact_materials(world),
        bodies,
        no_collision: world.pairs_without_collision().map(|pair| pair.map(|body| names[&body].clone())).collect(),
        constraints,
        springs,
        particles: systems.collect(),
        fields: fields.collect::<Result<_, _>>()?,
        actions: Vec::new(),
    })
}

/// The value, unless it is the default.
pub(crate) fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

pub(crate) fn softness(softness: Softness) -> format::Softness {
    match softness.law() {
        (Law::Rigid, _) => format::Softness::Rigid,
        (Law::Physical, [stiffness, damping]) => format::Softness::Damping { stiffness, damping },
        (Law::Relaxation, [stiffness, relaxation]) => format::Softness::Relaxation { stiffness, relaxation },
        (Law::Frequency, [hertz, damping_ratio]) => format::Softness::Frequency { hertz, damping_ratio },
    }
}

fn unknown(what: impl std::fmt::Display) -> Error {
    Error::new(format!("a scene file has no keys for {what}; World::to_bytes can save this world"))
}
