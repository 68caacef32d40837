//! Makes bodies of a body's pieces.

use jostle2d_base::{BodyId, Result};
use jostle2d_math::{Real, Vector, perp};
use jostle2d_world::{Body, ShapeRef, World};

use super::fragment::{Fragment, nearest, weigh};
use super::joints::hand_over;
use crate::support::{find_body, is_dynamic};

/// Makes a body the first of these pieces, and adds the others. Mass, momentum and angular momentum stay the same in all.
pub(super) fn split(world: &mut World, body: BodyId, pieces: &[Vec<Fragment>]) -> Result<Vec<BodyId>> {
    let whole = find_body(world, body)?;
    let matter = pieces.iter().map(|piece| weigh(piece)).reduce(|a, b| a.combined(b)).unwrap_or_default();
    let (velocity, mut spin) = whole.kept_velocity().unwrap_or((whole.velocity(), whole.angular_velocity()));
    // A centre or an inertia that was given is not the pieces', so they need another spin to carry as much.
    if is_dynamic(whole) && (whole.stated_center_of_mass().is_some() || whole.stated_inertia().is_some()) {
        let arm = whole.direction_to_world(whole.local_center_of_mass() - matter.center);
        spin = (whole.inertia() / whole.mass() * spin + arm.perp(&velocity)) * matter.mass / matter.inertia;
    }
    let mass_of = |piece: &[Fragment]| whole.stated_mass().map(|mass| mass * (weigh(piece).mass / matter.mass));
    let velocity_of = |piece: &[Fragment]| {
        let arm = if is_dynamic(whole) { weigh(piece).center - matter.center } else { Vector::zeros() };
        velocity + perp(whole.direction_to_world(arm)) * spin
    };
    let blank = whole.to_body().without_shapes().angular_velocity(spin).asleep(false);
    let describe = |piece: &Vec<Fragment>| {
        let body = with_fragments(blank.clone().velocity(velocity_of(piece)), piece);
        mass_of(piece).into_iter().fold(body, Body::mass)
    };
    let others = pieces[1..].iter().map(describe).collect();
    let is_kept =
        |shape: &ShapeRef<'_>| pieces[0].iter().any(|fragment| fragment.is_whole && fragment.source == shape.id());
    let lost: Vec<_> = whole.shapes().filter(|shape| !is_kept(shape)).map(ShapeRef::id).collect();
    let (mass, velocity) = (mass_of(&pieces[0]), velocity_of(&pieces[0]));

    let bodies = [vec![body], add_all(world, others)?].concat();
    // The world has taken lighter pieces of the same stuff, so it takes this one.
    for fragment in pieces[0].iter().filter(|fragment| !fragment.is_whole) {
        world.body_mut(body)?.add_shape(fragment.shape.clone())?;
    }
    lost.into_iter().for_each(|shape| _ = world.remove_shape(shape));
    let mut first = world.body_mut(body)?;
    first.set_mass(mass).and(first.set_center_of_mass(None)).and(first.set_inertia(None::<Real>))?;
    first.set_velocity(velocity).and(first.set_angular_velocity(spin))?;
    hand_over(world, &bodies, |anchor| nearest(pieces, anchor)).map(|()| bodies)
}

pub(super) fn with_fragments(body: Body, fragments: &[Fragment]) -> Body {
    fragments.iter().fold(body, |body, fragment| body.shape(fragment.shape.clone()))
}

/// Adds all or none.
fn add_all(world: &mut World, bodies: Vec<Body>) -> Result<Vec<BodyId>> {
    let mut added = Vec::new();
    let outcome = bodies.into_iter().try_for_each(|body| world.add_body(body).map(|id| added.push(id)));
    outcome.inspect_err(|_| added.iter().for_each(|&id| _ = world.remove_body(id))).map(|()| added)
}
