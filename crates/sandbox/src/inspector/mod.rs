//! What can be read and changed, of the world and of what is picked, as lists of fields for any window to show.

mod body;
mod joint;
mod number;
mod world;

use std::fmt;

use jostle2d::{BodyId, ConstraintId, ParticlesId, Real, World};

use crate::{Color, Outcome, Session};

/// What a list of fields is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Subject {
    World,
    Body(BodyId),
    Joint(ConstraintId),
    Particles(ParticlesId),
}

impl Subject {
    pub(crate) fn is_in(self, world: &World) -> bool {
        match self {
            Self::World => true,
            Self::Body(id) => world.body(id).is_some(),
            Self::Joint(id) => world.constraint(id).is_some(),
            Self::Particles(id) => world.particles(id).is_some(),
        }
    }
}

/// What a field holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// It may be infinite, for a limit that there is not.
    Number(Real),
    /// On or off.
    Switch(bool),
    /// One of some words, by its index.
    Choice(usize, &'static [&'static str]),
    /// A line of text.
    Text(String),
    /// One of [`Color::nth`], or another.
    Color(Color),
    /// It cannot be changed.
    Reading(String),
    /// Something else to pick, and its name.
    Link(Subject, String),
}

type Setter = Box<dyn Fn(&mut Session, Value) -> Outcome>;

/// One line of the inspector.
pub struct Field {
    /// No two of a subject's fields that can be changed have the same.
    pub label: &'static str,
    /// What it holds now.
    pub value: Value,
    /// Why changing it may not show.
    pub note: Option<&'static str>,
    set: Option<Setter>,
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:?}", self.label, self.value)
    }
}

impl Field {
    /// Its value as it is shown, and as it may be typed.
    pub fn text(&self) -> String {
        match &self.value {
            Value::Number(number) => number::show(*number),
            Value::Text(text) | Value::Reading(text) | Value::Link(_, text) => text.clone(),
            Value::Choice(index, words) => words[*index].to_owned(),
            Value::Switch(_) | Value::Color(_) => String::new(),
        }
    }
}

/// A list of fields that is being made.
#[derive(Default)]
struct Sheet(Vec<Field>);

/// A method of [`Sheet`] that adds a field of one kind.
macro_rules! adders {
    ($($name:ident($type:ty) => $kind:ident;)+) => {$(
        fn $name(&mut self, label: &'static str, value: $type, set: impl Fn(&mut Session, $type) -> Outcome + 'static) -> &mut Field {
            self.add(label, Value::$kind(value), Some(Box::new(move |session, value| {
                let Value::$kind(value) = value else { return Err("that is another kind of value".into()) };
                set(session, value)
            })))
        }
    )+};
}

impl Sheet {
    fn add(&mut self, label: &'static str, value: Value, set: Option<Setter>) -> &mut Field {
        self.0.push(Field { label, value, note: None, set });
        self.0.last_mut().expect("one has just been added")
    }

    adders! {
        number(Real) => Number;
        switch(bool) => Switch;
        text(String) => Text;
        color(Color) => Color;
    }

    fn choice(
        &mut self,
        label: &'static str,
        chosen: usize,
        words: &'static [&'static str],
        set: impl Fn(&mut Session, usize) -> Outcome + 'static,
    ) {
        let set = move |session: &mut Session, value| match value {
            Value::Choice(index, _) if index < words.len() => set(session, index),
            _ => Err("there is no such choice".into()),
        };
        self.add(label, Value::Choice(chosen, words), Some(Box::new(set)));
    }

    fn reading(&mut self, label: &'static str, text: String) {
        self.add(label, Value::Reading(text), None);
    }

    fn link(&mut self, label: &'static str, session: &Session, subject: Subject) {
        self.add(label, Value::Link(subject, session.name_of(subject)), None);
    }
}

impl Session {
    /// None for what has gone.
    pub fn fields(&self, subject: Subject) -> Vec<Field> {
        let (mut sheet, world) = (Sheet::default(), self.world());
        match subject {
            Subject::World => world::list(&mut sheet, self),
            Subject::Body(id) => world.body(id).into_iter().for_each(|own| body::list(&mut sheet, self, own)),
            Subject::Joint(id) => world.constraint(id).into_iter().for_each(|own| joint::list(&mut sheet, self, own)),
            Subject::Particles(id) => body::list_particles(&mut sheet, world, id),
        }
        sheet.0
    }

    /// A heading for a subject.
    pub fn name_of(&self, subject: Subject) -> String {
        /// A file's names may be of any length.
        const LONGEST: usize = 24;
        let world = self.world();
        let name = match subject {
            Subject::World => Some("World".to_owned()),
            Subject::Body(id) => {
                Some(self.stage().body_name(id).map_or_else(|| format!("Body {}", id.to_bits() as u32), str::to_owned))
            }
            Subject::Joint(id) => {
                world.constraint(id).map(|joint| format!("{} {}", joint.kind().replace('_', " "), id.to_bits() as u32))
            }
            Subject::Particles(id) => world
                .particles(id)
                .map(|system| if system.settings().fluid.is_some() { "Liquid" } else { "Particles" }.to_owned()),
        };
        name.unwrap_or_default().chars().take(LONGEST).collect()
    }

    /// Changes a field. While [`Session::begin_edit`] is not called again, changes are undone together.
    pub fn set_field(&mut self, subject: Subject, label: &str, value: Value) -> Outcome {
        let field = self.fields(subject).into_iter().find(|field| field.label == label && field.set.is_some());
        let Some(Field { value: old, set: Some(set), .. }) = field else {
            return Err(format!("{label}: that is no longer there to change").into());
        };
        if value == old { Ok(()) } else { set(self, value).map_err(|problem| format!("{label}: {problem}").into()) }
    }

    /// Changes a field to what the user has typed, unless that is what it showed.
    pub fn type_into(&mut self, subject: Subject, label: &str, text: &str) -> Outcome {
        self.begin_edit();
        let value = match self.fields(subject).iter().find(|field| field.label == label) {
            Some(field) if field.text() == text => return Ok(()),
            Some(Field { value: Value::Text(_), .. }) => Value::Text(text.trim().to_owned()),
            _ => Value::Number(number::parse(text).map_err(|problem| format!("{label}: {problem}"))?),
        };
        self.set_field(subject, label, value)
    }
}
