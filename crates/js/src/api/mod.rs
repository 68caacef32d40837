//! The members of the package's classes. `ts/` has the type and the documentation of each.

mod body;
mod character;
mod constraint;
mod constraint_kinds;
mod destruction;
mod drawing;
mod field;
mod geometry;
mod group;
mod particle_parts;
mod particles;
mod query;
mod shape;
mod vehicle;
mod world;

use std::sync::LazyLock;

pub(crate) use self::world::new_world;
use crate::member::Member;
use crate::value::Class;

pub(crate) static MEMBERS: LazyLock<Vec<(Class, Member)>> = LazyLock::new(|| {
    let tables: &[(Class, &[Member])] = &[
        (Class::World, world::PROPERTIES),
        (Class::World, world::MEMBERS),
        (Class::World, query::MEMBERS),
        (Class::World, drawing::MEMBERS),
        (Class::World, group::MEMBERS),
        (Class::World, destruction::OF_WORLD),
        (Class::Body, body::PROPERTIES),
        (Class::Body, body::MEMBERS),
        (Class::Body, destruction::OF_BODY),
        (Class::Shape, shape::PROPERTIES),
        (Class::Shape, shape::MEMBERS),
        (Class::Constraint, constraint::PROPERTIES),
        (Class::Constraint, constraint::MEMBERS),
        (Class::Constraint, &constraint_kinds::properties()),
        (Class::Character, character::MEMBERS),
        (Class::Character, &character::settings()),
        (Class::Vehicle, vehicle::MEMBERS),
        (Class::Field, field::MEMBERS),
        (Class::Particles, particles::MEMBERS),
        (Class::Particles, &particles::settings()),
        (Class::Point, particle_parts::OF_POINT),
        (Class::Link, particle_parts::OF_LINK),
        (Class::Link, &particle_parts::link_properties()),
        (Class::Area, particle_parts::OF_AREA),
        (Class::Emitter, particle_parts::OF_EMITTER),
        (Class::Emitter, &particle_parts::emitter_properties()),
        (Class::Drain, particle_parts::OF_DRAIN),
    ];
    tables.iter().flat_map(|&(class, members)| members.iter().map(move |&member| (class, member))).collect()
});
