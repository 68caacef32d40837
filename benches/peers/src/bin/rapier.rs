//! Runs a standard scene on Rapier.

use jostle2d_peers::scene::{self, Body, BodyKind, Form, Hinge, Shape, TIME_STEP, World};
use jostle2d_peers::{Engine, Result, State};
use rapier2d::parry::query::ShapeCastOptions;
use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, Cuboid, GenericJointBuilder, Group, InteractionGroups,
    InteractionTestMode, JointAxesMask, JointAxis, PhysicsWorld, Pose, QueryFilter, Ray, RigidBodyBuilder,
    RigidBodyHandle, Vector,
};

/// In 1/s. So high that a motor gives way only at its torque cap, as the scene format asks.
const MOTOR_GAIN: f32 = 1e7;

fn main() -> std::process::ExitCode {
    jostle2d_peers::main::<Rapier>()
}

struct Rapier {
    world: PhysicsWorld,
    sleep: bool,
}

impl Engine for Rapier {
    type Handle = RigidBodyHandle;

    fn new(settings: &World, threads: u16) -> Result<Self> {
        start_threads(threads)?;
        let mut world = PhysicsWorld::new();
        world.gravity = settings.gravity.into();
        world.integration_parameters.dt = TIME_STEP;
        Ok(Self { world, sleep: settings.sleep })
    }

    fn add_body(&mut self, body: &Body) -> Result<Self::Handle> {
        let builder = match body.kind {
            BodyKind::Static => RigidBodyBuilder::fixed(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
        };
        let builder = builder
            .pose(Pose::new(body.position.into(), body.angle))
            .linvel(body.velocity.into())
            .angvel(body.angular_velocity)
            .can_sleep(self.sleep)
            .sleeping(self.sleep && body.asleep)
            .allow_fast_rotation(body.is_round());
        let handle = self.world.insert_body(builder);
        for shape in &body.shapes {
            self.world.insert_collider(collider(shape)?, Some(handle));
        }
        // Rapier would wait for the next step, and an impulse before that would find no mass.
        self.world.bodies[handle].recompute_mass_properties_from_colliders(&self.world.colliders);
        Ok(handle)
    }

    fn add_hinge(&mut self, hinge: &Hinge, [body_a, body_b]: [Self::Handle; 2]) {
        // Both frames start along the world's axes, which makes the hinge's angle zero.
        let frame =
            |body: Self::Handle| self.world.bodies[body].position().inverse() * Pose::new(hinge.anchor.into(), 0.0);
        let mut joint = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
            .local_frame1(frame(body_a))
            .local_frame2(frame(body_b))
            .contacts_enabled(false);
        if let Some(limits) = hinge.limits {
            joint = joint.limits(JointAxis::AngX, limits);
        }
        if let Some(motor) = hinge.motor {
            joint = joint
                .motor_velocity(JointAxis::AngX, motor.speed, MOTOR_GAIN)
                .motor_max_force(JointAxis::AngX, motor.max_force);
        }
        self.world.impulse_joints.insert(body_a, body_b, joint, false);
    }

    fn remove_body(&mut self, body: Self::Handle) {
        self.world.remove_body(body);
    }

    fn apply_impulse(&mut self, body: Self::Handle, impulse: scene::Vector) {
        self.world.bodies[body].apply_impulse(impulse.into(), true);
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn cast_ray(&self, origin: scene::Vector, way: scene::Vector) -> Option<f32> {
        let ray = Ray::new(origin.into(), way.into());
        Some(self.world.cast_ray_and_get_normal(&ray, 1.0, true, QueryFilter::default())?.1.time_of_impact)
    }

    fn cast_square(&self, half_side: f32, center: scene::Vector, way: scene::Vector) -> Option<f32> {
        let (square, options) = (Cuboid::new(Vector::splat(half_side)), ShapeCastOptions::with_max_time_of_impact(1.0));
        let hit =
            self.world.cast_shape(&Pose::new(center.into(), 0.0), way.into(), &square, options, QueryFilter::default());
        Some(hit?.1.time_of_impact)
    }

    fn state(&self, body: Self::Handle) -> State {
        let body = &self.world.bodies[body];
        State { position: body.translation().into(), angle: body.rotation().angle(), velocity: body.linvel().into() }
    }
}

fn collider(shape: &Shape) -> Result<ColliderBuilder> {
    let builder = match &shape.form {
        Form::Circle { radius } => ColliderBuilder::ball(*radius),
        Form::Box { width, height } => ColliderBuilder::cuboid(width / 2.0, height / 2.0),
        Form::Capsule { length, radius } => ColliderBuilder::capsule_x(length / 2.0, *radius),
        Form::Convex { vertices } => {
            ColliderBuilder::convex_polyline(vertices.iter().copied().map(Vector::from).collect())
                .ok_or("Rapier finds no area in a convex shape")?
        }
        Form::Chain { vertices, .. } => {
            // An oriented edge blocks on its right, so the inside of a bowl runs clockwise.
            let count = vertices.len() as u32;
            let edges = (0..count).map(|index| [index, (index + 1) % count]).collect();
            ColliderBuilder::oriented_polyline(vertices.iter().rev().copied().map(Vector::from).collect(), Some(edges))
        }
    };
    let [group, mask] = [shape.group, shape.mask].map(Group::from_bits_retain);
    Ok(builder
        .position(Pose::new(shape.position.into(), shape.angle))
        .density(shape.density)
        .friction(shape.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(shape.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(InteractionGroups::new(group, mask, InteractionTestMode::And)))
}

/// The calling thread joins the pool, which spares each step a hand-over.
#[cfg(feature = "parallel")]
fn start_threads(count: u16) -> Result<()> {
    let pool = rapier2d::rayon::ThreadPoolBuilder::new().num_threads(count.into()).use_current_thread();
    pool.build_global().map_err(|cause| format!("cannot start {count} threads: {cause}"))
}

#[cfg(not(feature = "parallel"))]
fn start_threads(count: u16) -> Result<()> {
    if count == 1 { Ok(()) } else { Err("more than one thread needs a build with the feature `parallel`".into()) }
}
