//! Runs a standard scene on Box2D.

mod shapes;

use std::ffi::c_void;

use boxdd_sys::ffi;
use jostle2d_peers::scene::{Body, BodyKind, Hinge, TIME_STEP, Vector, World};
use jostle2d_peers::{Engine, Result, State};

/// The count that Box2D's manual recommends.
const SUB_STEPS: i32 = 4;

fn main() -> std::process::ExitCode {
    jostle2d_peers::main::<Box2d>()
}

fn vector([x, y]: Vector) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}

fn rotation(angle: f32) -> ffi::b2Rot {
    ffi::b2Rot { c: angle.cos(), s: angle.sin() }
}

/// The world is never destroyed, so its id stays valid. Body ids are valid by the contract of [`Engine`].
struct Box2d {
    world: ffi::b2WorldId,
}

impl Engine for Box2d {
    type Handle = ffi::b2BodyId;

    fn new(settings: &World, threads: u16) -> Result<Self> {
        // SAFETY: the definition starts from Box2D's default, and outlives the call.
        let world = unsafe {
            ffi::b2CreateWorld(&ffi::b2WorldDef {
                gravity: vector(settings.gravity),
                enableSleep: settings.sleep,
                workerCount: threads.into(),
                ..ffi::b2DefaultWorldDef()
            })
        };
        Ok(Self { world })
    }

    fn add_body(&mut self, body: &Body) -> Result<Self::Handle> {
        let kind = match body.kind {
            BodyKind::Static => ffi::b2BodyType_b2_staticBody,
            BodyKind::Kinematic => ffi::b2BodyType_b2_kinematicBody,
            BodyKind::Dynamic => ffi::b2BodyType_b2_dynamicBody,
        };
        // SAFETY: the world is valid, and the definition starts from Box2D's default. The body is live from the first
        // call on.
        unsafe {
            let definition = ffi::b2BodyDef {
                type_: kind,
                position: vector(body.position),
                rotation: rotation(body.angle),
                isAwake: !body.asleep,
                allowFastRotation: body.is_round(),
                ..ffi::b2DefaultBodyDef()
            };
            let handle = ffi::b2CreateBody(self.world, &definition);
            body.shapes.iter().try_for_each(|shape| shapes::attach(handle, shape))?;
            ffi::b2Body_ApplyMassFromShapes(handle);
            // Only now, since moving the centre of mass would change the velocity.
            ffi::b2Body_SetLinearVelocity(handle, vector(body.velocity));
            ffi::b2Body_SetAngularVelocity(handle, body.angular_velocity);
            Ok(handle)
        }
    }

    fn add_hinge(&mut self, hinge: &Hinge, [body_a, body_b]: [Self::Handle; 2]) {
        // SAFETY: the world and both bodies are valid, and the definition starts from Box2D's default.
        unsafe {
            // Both frames start along the world's axes, which makes the hinge's angle zero.
            let frame = |body| {
                let turn = ffi::b2Body_GetRotation(body);
                let anchor = ffi::b2Body_GetLocalPoint(body, vector(hinge.anchor));
                ffi::b2Transform { p: anchor, q: ffi::b2Rot { c: turn.c, s: -turn.s } }
            };
            let mut definition = ffi::b2DefaultRevoluteJointDef();
            (definition.base.bodyIdA, definition.base.localFrameA) = (body_a, frame(body_a));
            (definition.base.bodyIdB, definition.base.localFrameB) = (body_b, frame(body_b));
            if let Some([lower, upper]) = hinge.limits {
                definition.enableLimit = true;
                (definition.lowerAngle, definition.upperAngle) = (lower, upper);
            }
            if let Some(motor) = hinge.motor {
                definition.enableMotor = true;
                (definition.motorSpeed, definition.maxMotorTorque) = (motor.speed, motor.max_force);
            }
            ffi::b2CreateRevoluteJoint(self.world, &definition);
        }
    }

    fn finish_loading(&mut self) {
        // SAFETY: the world is valid.
        unsafe { ffi::b2World_RebuildStaticTree(self.world) }
    }

    fn remove_body(&mut self, body: Self::Handle) {
        // SAFETY: the body is valid, and the caller will not pass it again.
        unsafe { ffi::b2DestroyBody(body) }
    }

    fn apply_impulse(&mut self, body: Self::Handle, impulse: Vector) {
        // SAFETY: the body is valid.
        unsafe { ffi::b2Body_ApplyLinearImpulseToCenter(body, vector(impulse), true) }
    }

    fn step(&mut self) {
        // SAFETY: the world is valid.
        unsafe { ffi::b2World_Step(self.world, TIME_STEP, SUB_STEPS) }
    }

    fn cast_ray(&self, origin: Vector, way: Vector) -> Option<f32> {
        // SAFETY: the world is valid.
        let result = unsafe {
            ffi::b2World_CastRayClosest(self.world, vector(origin), vector(way), ffi::b2DefaultQueryFilter())
        };
        result.hit.then_some(result.fraction)
    }

    fn cast_square(&self, half_side: f32, center: Vector, way: Vector) -> Option<f32> {
        unsafe extern "C" fn keep(
            _: ffi::b2ShapeId,
            _: ffi::b2Vec2,
            _: ffi::b2Vec2,
            share: f32,
            first: *mut c_void,
        ) -> f32 {
            // SAFETY: this is the pointer to `first` below, which outlives the cast.
            unsafe { *first.cast::<Option<f32>>() = Some(share) };
            share
        }
        let corners =
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|unit| vector(unit.map(|part| part * half_side)));
        let mut first: Option<f32> = None;
        // SAFETY: the world is valid, there are four corners, and `keep` takes the context for what it is.
        unsafe {
            let (proxy, filter) = (ffi::b2MakeProxy(corners.as_ptr(), 4, 0.0), ffi::b2DefaultQueryFilter());
            ffi::b2World_CastShape(
                self.world,
                vector(center),
                &proxy,
                vector(way),
                filter,
                Some(keep),
                (&raw mut first).cast(),
            );
        }
        first
    }

    fn state(&self, body: Self::Handle) -> State {
        // SAFETY: the body is valid.
        let (pose, velocity) = unsafe { (ffi::b2Body_GetTransform(body), ffi::b2Body_GetLinearVelocity(body)) };
        State { position: [pose.p.x, pose.p.y], angle: pose.q.s.atan2(pose.q.c), velocity: [velocity.x, velocity.y] }
    }
}
