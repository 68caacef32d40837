//! Bodies.

use jostle2d::gameplay::{Character, Vehicle};
use jostle2d::prelude::*;
use jostle2d::{BodyContact, BodyMut, BodyRef};
use wasm_bindgen::JsValue;

use super::shape;
use crate::bridge::Result;
use crate::member::{Call, Member, found, members, properties};
use crate::options::{Label, Options, apply};
use crate::value::{Class, Read, handle, list, object, words, write_as};

words!(BodyType { "dynamic" => BodyType::Dynamic, "static" => BodyType::Static, "kinematic" => BodyType::Kinematic });

const LOCKS: [(&str, Locks); 3] = [("fixedX", Locks::X), ("fixedY", Locks::Y), ("fixedRotation", Locks::ROTATION)];

pub(super) struct Described {
    pub(super) body: Body,
    label: Label,
    shape_labels: Vec<Label>,
}

impl Read for Described {
    fn read(value: &JsValue) -> Result<Self> {
        Options::parse(value, |options| {
            let mut body = apply!(options, Body::new(options.or("type", BodyType::Dynamic)?), {
                position: [f64; 2] => precise_position,
                angle: Real => angle,
                velocity: Vector => velocity,
                angularVelocity: Real => angular_velocity,
                mass: Real => mass,
                inertia: Real => inertia,
                localCenterOfMass: Vector => center_of_mass,
                linearDamping: Real => linear_damping,
                angularDamping: Real => angular_damping,
                gravityScale: Real => gravity_scale,
                bullet: bool => bullet,
                allowSleep: bool => allow_sleep,
                asleep: bool => asleep,
                enabled: bool => enabled,
                frozen: bool => frozen,
            });
            let (mut locks, mut shape_labels) = (Locks::empty(), Vec::new());
            for (key, lock) in LOCKS {
                locks.set(lock, options.or(key, false)?);
            }
            for shape::Described(shape, label) in
                options.take("shape")?.into_iter().chain(options.or("shapes", Vec::new())?)
            {
                body = body.shape(shape);
                shape_labels.push(label);
            }
            Ok(Self { body: body.locks(locks), label: options.label()?, shape_labels })
        })
    }
}

impl Described {
    pub(super) fn add_to(mut self, world: &mut World) -> Result<JsValue> {
        let id = world.add_body(std::mem::replace(&mut self.body, Body::dynamic()))?;
        Ok(self.label(world, id))
    }

    /// Labels a body that was made from this description, and its shapes.
    pub(super) fn label(&self, world: &World, id: BodyId) -> JsValue {
        for (shape, label) in world.body(id).into_iter().flat_map(BodyRef::shapes).zip(&self.shape_labels) {
            if !label.is_blank() {
                label.on(shape.id());
            }
        }
        self.label.on(id)
    }
}

write_as! {
    BodyContact => |contact| object! {
        shape: contact.shape, otherShape: contact.other_shape, otherBody: contact.other_body, impulse: contact.impulse,
        normal: contact.patch.normal(), points: list(contact.patch.points().iter().map(|point| point.position)),
    };
}

fn view<'a>(call: &'a Call<'_>) -> Result<BodyRef<'a>> {
    found(call.world.body(call.id()), "body")
}

fn edit<'a>(call: &'a mut Call<'_>) -> Result<BodyMut<'a>> {
    Ok(call.world.body_mut(call.id())?)
}

fn lock(call: &mut Call<'_>, lock: Locks, is_locked: bool) -> Result<()> {
    let mut locks = view(call)?.locks();
    locks.set(lock, is_locked);
    edit(call).map(|mut body| body.set_locks(locks))
}

/// One factor, or one for each axis.
struct Factors(Vector);

impl Read for Factors {
    fn read(value: &JsValue) -> Result<Self> {
        value.as_f64().map_or_else(|| Vector::read(value), |factor| Ok(Vector::repeat(factor as Real))).map(Self)
    }
}

pub(super) const PROPERTIES: &[Member] = properties! { view, edit;
    type: BodyType => body_type, set_body_type;
    position: [f64; 2] => precise_position, set_precise_position;
    angle: Real => angle, set_angle;
    velocity: Vector => velocity, set_velocity;
    angularVelocity: Real => angular_velocity, set_angular_velocity;
    mass: Option<Real> => mass, set_mass;
    inertia: Option<Real> => inertia, set_inertia;
    localCenterOfMass: Option<Vector> => local_center_of_mass, set_center_of_mass;
    linearDamping: Real => linear_damping, set_linear_damping;
    angularDamping: Real => angular_damping, set_angular_damping;
    gravityScale: Real => gravity_scale, set_gravity_scale;
    bullet: bool => is_bullet, set_bullet;
    allowSleep: bool => allows_sleep, set_allow_sleep;
    enabled: bool => is_enabled, set_enabled;
    frozen: bool => is_frozen, set_frozen;
};

pub(super) const MEMBERS: &[Member] = members! { call;
    Get exists() => call.world.body(call.id()).is_some();
    Get interpolatedPosition() => view(call)?.interpolated_pose().position;
    Get interpolatedAngle() => view(call)?.interpolated_pose().angle();
    Get centerOfMass() => view(call)?.center_of_mass();
    Get kineticEnergy() => view(call)?.kinetic_energy();
    Get aabb() => view(call)?.aabb();
    Get asleep() => view(call)?.is_asleep();
    Get shapes() => list(view(call)?.shapes().map(|shape| shape.id()));
    Get constraints() => list(view(call)?.constraints().map(|constraint| constraint.id()));
    Get character() => Character::of(call.world, view(call)?.id()).ok().map(|own| handle(Class::Character, own.body()));
    Get vehicle() => Vehicle::of(call.world, view(call)?.id()).ok().map(|own| handle(Class::Vehicle, own.chassis()));
    Get fixedX() => view(call)?.locks().contains(Locks::X);
    Set fixedX(value: bool) => lock(call, Locks::X, value)?;
    Get fixedY() => view(call)?.locks().contains(Locks::Y);
    Set fixedY(value: bool) => lock(call, Locks::Y, value)?;
    Get fixedRotation() => view(call)?.locks().contains(Locks::ROTATION);
    Set fixedRotation(value: bool) => lock(call, Locks::ROTATION, value)?;
    Call contacts() => view(call)?.contacts();
    Call toWorld(point: Vector) => view(call)?.to_world(point);
    Call toLocal(point: Vector) => view(call)?.to_local(point);
    Call velocityAt(point: Vector) => view(call)?.velocity_at(point);
    Call applyForce(force: Vector, point: Option<Vector>) => match point {
        Some(point) => edit(call)?.apply_force_at(force, point),
        None => edit(call)?.apply_force(force),
    };
    Call applyImpulse(impulse: Vector, point: Option<Vector>) => match point {
        Some(point) => edit(call)?.apply_impulse_at(impulse, point),
        None => edit(call)?.apply_impulse(impulse),
    };
    Call applyLocalForce(force: Vector, point: Option<Vector>) => {
        let point = point.unwrap_or(view(call)?.local_center_of_mass());
        edit(call)?.apply_local_force(force, point)
    };
    Call applyLocalImpulse(impulse: Vector, point: Option<Vector>) => {
        let point = point.unwrap_or(view(call)?.local_center_of_mass());
        edit(call)?.apply_local_impulse(impulse, point)
    };
    Call applyTorque(torque: Real) => edit(call)?.apply_torque(torque);
    Call applyAngularImpulse(impulse: Real) => edit(call)?.apply_angular_impulse(impulse);
    Call moveTo(position: Vector, angle: Option<Real>) => {
        let angle = angle.unwrap_or(view(call)?.angle());
        edit(call)?.move_to(position, angle)
    };
    Call teleport(position: Vector, angle: Option<Real>) => {
        let angle = angle.unwrap_or(view(call)?.angle());
        edit(call)?.teleport(position, angle)
    };
    Call scale(factors: Factors) => edit(call)?.scale(factors.0);
    Call wake() => edit(call)?.wake();
    Call sleep() => edit(call)?.sleep();
    Build addShape(options: shape::Described) => options.1.on(edit(call)?.add_shape(options.0)?);
    Build remove() => call.world.remove_body(call.id());
};
