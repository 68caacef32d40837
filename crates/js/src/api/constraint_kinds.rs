//! The kinds of constraint: how each is made, and the properties of its own.

use jostle2d::constraints::Constraint;
use jostle2d::gameplay::{GroundFriction, Tire};
use jostle2d::prelude::*;
use jostle2d::{BodyRef, ConstraintRef};
use wasm_bindgen::JsValue;

use super::constraint::{edit, view};
use crate::bridge::{Fault, Result};
use crate::member::{Call, Member, Run, by_name, found};
use crate::options::{Label, Options, apply};
use crate::record::{Record, records};
use crate::value::Write;

records! {
    Revolute { limits => limits, motor => motor }
    Prismatic { limits => limits, motor => motor, lockRotation => locks_rotation }
    Distance { length => length, limits => limits, motor => motor }
    Gear { ratio => ratio }
    Wheel { suspension => suspension, limits => limits, motor => motor }
    Pulley { ratio => ratio, length => length }
    Cable { length => length, motor => winch }
    Target { target => target }
    LinearSpring { stiffness => stiffness, damping => damping, restLength => rest_length }
    RotationalSpring { stiffness => stiffness, damping => damping, restAngle => rest_angle }
    GroundFriction { deceleration => deceleration }
    Tire {
        position => position,
        steering => angle,
        grip => grip,
        engineForce => engine_force,
        brakeForce => brake_force,
        topSpeed => top_speed,
    }
}

impl Record for Lock {
    const KEYS: &'static [&'static str] = &[];

    fn get(&self, _: &str) -> Option<JsValue> {
        None
    }

    fn set(&mut self, _: &str, _: &JsValue) -> Result<()> {
        Ok(())
    }
}

struct Kind {
    name: &'static str,
    /// The engine's name for it.
    engine_name: &'static str,
    keys: &'static [&'static str],
    add: fn(&mut Joining<'_>) -> Result<ConstraintId>,
    get: Run,
    set: Run,
}

const fn kind<C: Constraint + Record>(name: &'static str, add: fn(&mut Joining<'_>) -> Result<ConstraintId>) -> Kind {
    fn own<'a, C: Constraint>(call: &'a Call<'_>) -> Result<&'a C> {
        found(view(call)?.get(), "constraint")
    }
    let set: Run = |call| {
        let mut constraint = own::<C>(call)?.clone();
        constraint.set(call.name, &call.argument("value")?)?;
        Ok(edit(call)?.edit(|old| *old = constraint)?.write())
    };
    Kind { name, engine_name: C::NAME, keys: C::KEYS, add, get: |call| Ok(own::<C>(call)?.get(call.name).write()), set }
}

/// Sets the option `zeroAngle`, and adds the constraint.
macro_rules! turning {
    ($joining:ident, $constraint:expr) => {{
        let (constraint, options) = ($constraint, &mut $joining.options);
        let constraint = apply!(options, constraint, { zeroAngle: f64 => zero_angle });
        $joining.add(constraint)
    }};
}

const KINDS: &[Kind] = &[
    kind::<Revolute>("revolute", |joining| {
        let [a, b] = joining.pivot()?;
        turning!(joining, Revolute::local(a, b))
    }),
    kind::<Prismatic>("prismatic", |joining| {
        let ([a, b], (axis, is_from_anchor)) = (joining.pivot()?, joining.axis()?);
        let slider = Prismatic::local(a, b, axis);
        turning!(joining, if is_from_anchor { slider.zero_at_anchor() } else { slider })
    }),
    kind::<Wheel>("wheel", |joining| {
        let ([a, b], (axis, is_from_anchor)) = (joining.pivot()?, joining.axis()?);
        let wheel = Wheel::local(a, b, axis);
        turning!(joining, if is_from_anchor { wheel.zero_at_anchor() } else { wheel })
    }),
    kind::<Lock>("lock", |joining| {
        let [a, b] = joining.pivot()?;
        turning!(joining, Lock::local(a, b))
    }),
    kind::<Gear>("gear", |joining| turning!(joining, Gear::new(1.0))),
    kind::<Distance>("distance", |joining| {
        let [a, b] = joining.ends()?;
        joining.add(Distance::local(a, b))
    }),
    kind::<Pulley>("pulley", |joining| {
        let ([a, b], options) = (joining.ends()?, &mut joining.options);
        let pulley = Pulley::new(options.need::<Vector>("groundAnchorA")?, options.need::<Vector>("groundAnchorB")?);
        joining.add(pulley.local(a, b))
    }),
    kind::<Cable>("cable", |joining| {
        let ([a, b], options) = (joining.ends()?, &mut joining.options);
        let cable = Cable::local(a, b).via(options.or("via", Vec::<Vector>::new())?).mask(options.mask()?);
        joining.add(cable)
    }),
    kind::<Target>("target", |joining| {
        let (anchor, options) = (joining.anchor(1, "anchor")?.unwrap_or_default(), &mut joining.options);
        let place = found(joining.world.body(joining.b), "body")?.to_world(anchor);
        let target = Target::local(anchor, place, options.need("maxForce")?);
        let target = apply!(options, target, { softness: Softness => softness });
        joining.add(target)
    }),
    kind::<LinearSpring>("spring", |joining| {
        let ([a, b], stiffness) = (joining.ends()?, joining.options.need("stiffness")?);
        joining.add(LinearSpring::local(a, b, stiffness))
    }),
    kind::<RotationalSpring>("rotationalSpring", |joining| {
        turning!(joining, RotationalSpring::new(joining.options.need("stiffness")?))
    }),
    kind::<Tire>("tire", |joining| {
        let tire = Tire::new(Vector::zeros(), joining.options.need("grip")?);
        joining.add(tire)
    }),
    kind::<GroundFriction>("groundFriction", |joining| {
        let friction = GroundFriction::new(joining.options.need("deceleration")?);
        joining.add(friction)
    }),
];

/// A constraint that is being read.
struct Joining<'a> {
    world: &'a mut World,
    options: Options,
    a: Option<BodyId>,
    b: BodyId,
}

impl Joining<'_> {
    /// `None` for the fixed world.
    fn body(&self, side: usize) -> Option<BodyRef<'_>> {
        self.world.body([self.a, Some(self.b)][side]?)
    }

    fn to_local(&self, side: usize, point: Vector) -> Vector {
        self.body(side).map_or(point, |body| body.to_local(point))
    }

    /// One body's anchor in its own frame, whether that is given, or a point of the world under `key`.
    fn anchor(&mut self, side: usize, key: &'static str) -> Result<Option<Vector>> {
        match self.options.take(key)? {
            Some(point) => Ok(Some(self.to_local(side, point))),
            None => self.options.take(["localAnchorA", "localAnchorB"][side]),
        }
    }

    /// Two anchors that may lie apart. Each is its body's origin by default.
    fn ends(&mut self) -> Result<[Vector; 2]> {
        Ok([self.anchor(0, "anchorA")?, self.anchor(1, "anchorB")?].map(Option::unwrap_or_default))
    }

    /// Two anchors that belong together. One that is not given lies on the other, and both on B's origin by default.
    fn pivot(&mut self) -> Result<[Vector; 2]> {
        if let Some(point) = self.options.take("anchor")? {
            return Ok([0, 1].map(|side| self.to_local(side, point)));
        }
        let across = |this: &Self, from: usize, anchor: Vector| {
            this.to_local(1 - from, this.body(from).map_or(anchor, |body| body.to_world(anchor)))
        };
        Ok(match [self.options.take("localAnchorA")?, self.options.take("localAnchorB")?] {
            [Some(a), Some(b)] => [a, b],
            [Some(a), None] => [a, across(self, 0, a)],
            [None, b] => [across(self, 1, b.unwrap_or_default()), b.unwrap_or_default()],
        })
    }

    /// The axis in A's frame, and whether the translation counts from A's anchor.
    fn axis(&mut self) -> Result<(Vector, bool)> {
        let axis = match self.options.take("localAxis")? {
            Some(axis) => axis,
            None => {
                let axis = self.options.need("axis")?;
                self.body(0).map_or(axis, |body| body.direction_to_local(axis))
            }
        };
        Ok((axis, self.options.or("zeroAtAnchor", false)?))
    }

    fn add<C: Constraint + Record>(&mut self, constraint: C) -> Result<ConstraintId> {
        let (constraint, options) = (constraint.with(&mut self.options)?, &mut self.options);
        let connection = match self.a {
            Some(a) => constraint.between(a, self.b),
            None => constraint.to_world(self.b),
        };
        let connection = apply!(options, connection, {
            collideConnected: bool => collide_connected,
            softness: Softness => softness,
            maxForce: Real => max_force,
            breakForce: Real => break_force,
            breakTorque: Real => break_torque,
        });
        options.finish()?;
        Ok(self.world.add_constraint(connection)?)
    }
}

pub(super) fn add(world: &mut World, mut options: Options) -> Result<JsValue> {
    let name = options.kind(&KINDS.iter().map(|kind| kind.name).collect::<Vec<_>>())?;
    let kind = found(KINDS.iter().find(|kind| kind.name == name), "kind of constraint")?;
    let (a, b, label): (_, _, Label) = (options.or("bodyA", None)?, options.need("bodyB")?, options.label()?);
    Ok(label.on((kind.add)(&mut Joining { world, options, a, b })?))
}

fn kind_of(constraint: ConstraintRef<'_>) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.engine_name == constraint.kind())
}

pub(super) fn name_of(constraint: ConstraintRef<'_>) -> &'static str {
    kind_of(constraint).map_or(constraint.kind(), |kind| kind.name)
}

/// A property of another kind reads as `undefined`, and cannot be set.
pub(super) fn properties() -> Vec<Member> {
    fn kind_with_property(call: &Call<'_>) -> Result<Option<&'static Kind>> {
        Ok(kind_of(view(call)?).filter(|kind| kind.keys.contains(&call.name)))
    }
    let mut keys = Vec::new();
    for key in KINDS.iter().flat_map(|kind| kind.keys) {
        keys.extend((!keys.contains(key)).then_some(*key));
    }
    let get: Run = |call| kind_with_property(call)?.map_or(Ok(JsValue::UNDEFINED), |kind| (kind.get)(call));
    by_name(&keys, get, |call| match kind_with_property(call)? {
        Some(kind) => (kind.set)(call),
        None => Err(Fault::new(&["a constraint of the type ", name_of(view(call)?), " has none"].concat())),
    })
}
