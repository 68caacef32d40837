//! One running world.

use jostle2d::{Aabb, BodyId, BodyType, Form, Real, Result, Vector, World};
use jostle2d_scene::{Player, Scene};

use crate::script::{Controls, Script};
use crate::tools::Hand;
use crate::{Problem, SolverChoice};

/// Up to this many bodies each get a hue of their own. More are shaded from the first to the last, which shows mixing.
const FEW_BODIES: usize = 40;

/// A world with all that decides how it goes on, so that a clone is a moment to come back to.
#[derive(Clone, Debug)]
pub struct Stage {
    host: Host,
    pub(crate) script: Box<dyn Script>,
    pub(crate) hand: Hand,
    solver: SolverChoice,
    /// How far the hue turns from one body to the next.
    pub(crate) hue_step: Real,
    /// A number that is new after each edit in which something was built.
    pub(crate) revision: u64,
    finished_at: Option<f64>,
}

#[derive(Clone, Debug)]
enum Host {
    Scene(Box<Player>),
    Code(Box<World>),
}

impl Stage {
    /// The world must be on the default solver.
    pub(crate) fn new(world: World, script: impl Script + 'static) -> Self {
        Self::hosted(Host::Code(Box::new(world)), Box::new(script))
    }

    pub(crate) fn of_scene(scene: &Scene) -> Result<Self, Problem> {
        let mut stage =
            Self::hosted(Host::Scene(Box::new(Player::with_user_data(scene, jostle2d::world())?)), Box::new(()));
        stage.set_solver(SolverChoice::of_scene(scene, None)?)?;
        Ok(stage)
    }

    fn hosted(host: Host, script: Box<dyn Script>) -> Self {
        let mut stage = Self {
            host,
            script,
            hand: Hand::default(),
            solver: SolverChoice::default(),
            hue_step: 1.0,
            revision: 0,
            finished_at: None,
        };
        let count = stage.world().body_count();
        if count > FEW_BODIES {
            stage.hue_step = 7.0 / count as Real;
        }
        stage
    }

    /// The world as it stands.
    pub fn world(&self) -> &World {
        match &self.host {
            Host::Scene(player) => player.world(),
            Host::Code(world) => world,
        }
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.parts().0
    }

    pub(crate) fn parts(&mut self) -> (&mut World, &mut dyn Script, &mut Hand) {
        let world = match &mut self.host {
            Host::Scene(player) => player.world_mut(),
            Host::Code(world) => world,
        };
        (world, &mut *self.script, &mut self.hand)
    }

    pub(crate) fn step(&mut self, controls: Controls) -> Result<(), Problem> {
        let controls = Controls { held: self.hand.body(self.world()), ..controls };
        let (world, _, hand) = self.parts();
        hand.before_step(world)?;
        crate::joints::drive::obey(world, controls.keys)?;
        match &mut self.host {
            Host::Scene(player) => player.step()?,
            Host::Code(world) => self.script.step(world, &controls)?,
        }
        self.finished_at =
            self.finished_at.or_else(|| self.script.is_finished(self.world()).then(|| self.world().time()));
        Ok(())
    }

    /// When the demo's goal was reached, if it has been.
    pub fn finished_at(&self) -> Option<f64> {
        self.finished_at
    }

    pub(crate) fn let_go(&mut self) {
        let (world, _, hand) = self.parts();
        hand.release(world);
    }

    /// The solver that runs it.
    pub fn solver(&self) -> SolverChoice {
        self.solver
    }

    pub(crate) fn set_solver(&mut self, solver: SolverChoice) -> Result<()> {
        if solver != self.solver {
            self.world_mut().set_solver(solver.solver()?);
            self.solver = solver;
        }
        Ok(())
    }

    /// The world as it stands, without the pull of the pointer.
    pub(crate) fn to_scene(&self) -> Result<Scene, Problem> {
        let mut copy = self.clone();
        copy.let_go();
        crate::picture::fix_colors(copy.world_mut(), self.hue_step)?;
        let scene = match &copy.host {
            Host::Scene(player) => player.to_scene()?,
            Host::Code(world) => Scene::from_world(world)?,
        };
        Ok(scene.with_solver(self.solver.settings())?)
    }

    /// The name that a scene file gives a body.
    pub fn body_name(&self, id: BodyId) -> Option<&str> {
        let Host::Scene(player) = &self.host else { return None };
        player.bodies().find(|(_, body)| body.id() == id).map(|(name, _)| name)
    }

    /// A score or a reading, if the demo has one.
    pub fn status(&self) -> Option<String> {
        self.script.status(self.world())
    }

    /// A box with some room around all that is finite, for a first look at a scene.
    pub(crate) fn extent(&self) -> Aabb {
        let world = self.world();
        let shapes = world.bodies().flat_map(|body| body.shapes());
        let boxes = shapes.map(|shape| match shape.geometry().form() {
            Form::Plane => Aabb::new(shape.pose().position, shape.pose().position),
            Form::Heightfield { heights, element_width, .. } => {
                let tops =
                    heights.iter().enumerate().map(|(i, &y)| shape.pose().to_world([i as Real * element_width, y]));
                around(tops.map(|top| Aabb::new(top, top))).unwrap_or_else(|| shape.aabb())
            }
            _ => shape.aabb(),
        });
        let points = world.particle_systems().flat_map(|(_, system)| system.points());
        let boxes = boxes.chain(points.map(|(_, point)| Aabb::new(point.position, point.position)));
        let all = around(boxes).unwrap_or_else(|| Aabb::new(Vector::zeros(), Vector::zeros()));
        all.padded((0.08 * all.size().max()).max(world.units_per_meter()))
    }

    /// A measure of the memory that a copy takes.
    pub(crate) fn weight(&self) -> usize {
        let stats = self.world().stats();
        let points = self.world().particle_systems().map(|(_, system)| system.point_count() + system.link_count());
        stats.bodies + stats.pairs + stats.constraints + points.sum::<usize>() / 4
    }

    /// The density at which a new body is a match for those that are there.
    pub(crate) fn usual_density(&self) -> Real {
        /// Enough for a median, and few enough to take on each step while shapes are poured.
        const SAMPLE: usize = 64;
        let dynamic = self.world().bodies().filter(|body| body.body_type() == BodyType::Dynamic);
        let densities = dynamic.map(|body| match body.stated_mass() {
            Some(mass) => mass / body.aabb().size().product(),
            None => body.shapes().map(|shape| shape.density()).fold(0.0, Real::max),
        });
        let mut densities: Vec<_> = densities.filter(|density| density.is_normal()).take(SAMPLE).collect();
        densities.sort_by(Real::total_cmp);
        densities.get(densities.len() / 2).copied().unwrap_or(1.0)
    }
}

fn around(boxes: impl Iterator<Item = Aabb>) -> Option<Aabb> {
    boxes.reduce(|all, next| all.union(&next))
}
