//! A property or a method of one of the package's classes.

use jostle2d::base::Key;
use jostle2d::prelude::*;
use wasm_bindgen::JsValue;

use crate::bridge::Result;
use crate::value::{Read, Write, from_number};

/// In the order of `Role` in `ts/members.ts`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Role {
    Get,
    Set,
    Call,
    /// A method that may add or remove things.
    Build,
}

pub(crate) type Run = fn(&mut Call<'_>) -> Result<JsValue>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) role: Role,
    pub(crate) name: &'static str,
    pub(crate) run: Run,
}

/// One use of a member.
pub(crate) struct Call<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) name: &'static str,
    /// Of the object that it is used on, and of the system of particles that this is part of.
    pub(crate) ids: [f64; 2],
    pub(crate) arguments: &'a [JsValue],
}

impl Call<'_> {
    pub(crate) fn id<K: Key>(&self) -> K {
        from_number(self.ids[0])
    }

    pub(crate) fn owner(&self) -> ParticlesId {
        from_number(self.ids[1])
    }

    /// The next argument. The keys of an option object are told without its name.
    #[inline(never)]
    pub(crate) fn argument<T: Read>(&mut self, name: &str) -> Result<T> {
        let value = self.arguments.split_off_first().cloned().unwrap_or(JsValue::UNDEFINED);
        T::read(&value).map_err(|fault| if matches!(name, "options" | "value") { fault } else { fault.at(name) })
    }
}

/// What a member's line may come to: a value, or the engine's answer.
pub(crate) trait Reply {
    fn reply(self) -> Result<JsValue>;
}

impl<T: Write> Reply for T {
    fn reply(self) -> Result<JsValue> {
        Ok(self.write())
    }
}

impl<T: Write> Reply for jostle2d::Result<T> {
    #[inline(never)]
    fn reply(self) -> Result<JsValue> {
        Ok(self?.write())
    }
}

/// A table with a line for each member: `Role name(argument: Type, …) => result;`. The first word names the [`Call`].
macro_rules! members {
    ($call:ident; $($role:ident $name:ident($($argument:ident: $type:ty),*) => $result:expr;)+) => {
        &[$(crate::member::Member {
            role: crate::member::Role::$role,
            name: stringify!($name),
            run: |$call| {
                $(let $argument: $type = $call.argument(stringify!($argument))?;)*
                crate::member::Reply::reply($result)
            },
        }),+]
    };
}
pub(crate) use members;

/// A table of properties that are a getter and a setter of the engine's: `name: Type => getter, setter;`. The two
/// functions find what to read and what to edit.
macro_rules! properties {
    ($view:ident, $edit:ident; $($name:ident: $type:ty => $get:ident, $set:ident;)+) => {
        crate::member::members! { call; $(
            Get $name() => $view(call)?.$get();
            Set $name(value: $type) => $edit(call)?.$set(value);
        )+}
    };
}
pub(crate) use properties;

/// Properties that share a getter and a setter, which go by the call's name.
pub(crate) fn by_name(names: &[&'static str], get: Run, set: Run) -> Vec<Member> {
    let pair = |&name| [(Role::Get, get), (Role::Set, set)].map(|(role, run)| Member { role, name, run });
    names.iter().flat_map(pair).collect()
}

/// What was looked for, or the error that it is gone.
pub(crate) fn found<T>(thing: Option<T>, kind: &'static str) -> Result<T> {
    thing.ok_or_else(|| jostle2d::Error::not_found(kind).into())
}
