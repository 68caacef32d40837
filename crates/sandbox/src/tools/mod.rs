//! What the pointer does to a world.

mod hand;
mod kinds;
pub(crate) mod shapes;
mod sketch;

use fastrand::Rng;
use jostle2d::gameplay::{Blade, Explosion};
use jostle2d::{Body, BodyId, BodyType, Real, Result, Vector, World};

pub(crate) use self::hand::Hand;
pub use self::kinds::Tool;
use self::sketch::{Outline, Placed};
use crate::{Canvas, Color, Stage};

/// In pixels, like the next: tools go by the screen, so that they suit a scene of any scale.
const DROP_RADIUS: Real = 26.0;
const BLAST_RADIUS: Real = 170.0;

/// How fast a blast throws a body of the median mass at its centre, in radii of the blast a second.
const BLAST_SPEED: Real = 5.0;

/// In seconds: the wait before a held button starts to pour, and between two shapes.
const POUR_TIMES: (Real, Real) = (0.25, 0.08);

/// In seconds: how long the ring of a blast shows.
const FLASH_TIME: Real = 0.3;

/// Where the pointer is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// The point of the world under it.
    pub at: Vector,
    /// The size of a pixel in the world.
    pub pixel: Real,
}

/// What goes on while the button is down.
#[derive(Clone, Copy, Debug)]
enum Gesture {
    Holding,
    /// The demo has taken the press.
    Scripted,
    Pouring {
        wait: Real,
    },
    Stretching {
        from: Vector,
    },
    Tracing {
        is_freehand: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Toolbox {
    pub tool: Tool,
    pub draws_static: bool,
    pub pointer: Option<Pointer>,
    pub picked: Option<BodyId>,
    gesture: Option<Gesture>,
    outline: Outline,
    /// The last blast, and its age in seconds.
    flash: Option<(Pointer, Real)>,
    rng: Rng,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: Tool::default(),
            draws_static: false,
            pointer: None,
            picked: None,
            gesture: None,
            outline: Outline::default(),
            flash: None,
            rng: Rng::with_seed(1),
        }
    }
}

impl Toolbox {
    pub(crate) fn is_pressed(&self) -> bool {
        self.gesture.is_some()
    }

    /// Ends the gesture with no result.
    pub(crate) fn cancel(&mut self) {
        (self.gesture, self.outline, self.flash) = (None, Outline::default(), None);
    }

    pub(crate) fn forget(&mut self) {
        self.cancel();
        self.picked = None;
    }

    /// Says whether the tool has a use for the press.
    pub(crate) fn press(&mut self, stage: &mut Stage, pointer: Pointer) -> Result<bool> {
        let (world, script, hand) = stage.parts();
        self.gesture = None;
        match self.tool {
            Tool::Drag if script.press(world, pointer.at) => self.gesture = Some(Gesture::Scripted),
            Tool::Drag | Tool::Drop if hand.grab(world, pointer)? => {
                (self.gesture, self.picked) = (Some(Gesture::Holding), hand.body(world));
            }
            Tool::Drag => {
                let nearest = world.query().sensors(true).nearest(pointer.at, hand::REACH * pointer.pixel)?;
                self.picked = nearest.map(|hit| hit.body);
                return Ok(false);
            }
            Tool::Drop => {
                self.gesture = Some(Gesture::Pouring { wait: POUR_TIMES.0 });
                self.drop_shape(stage, pointer, 0.0)?;
            }
            Tool::Circle | Tool::Box | Tool::Cut => self.gesture = Some(Gesture::Stretching { from: pointer.at }),
            Tool::Polygon if self.outline.closes_at(pointer) => self.finish_polygon(stage)?,
            Tool::Polygon => {
                self.outline.click(pointer);
                self.gesture = Some(Gesture::Tracing { is_freehand: false });
            }
            Tool::Blast => self.blast(stage, pointer)?,
        }
        Ok(true)
    }

    pub(crate) fn drag(&mut self, stage: &mut Stage, pointer: Pointer, is_paused: bool) -> Result<()> {
        let (world, _, hand) = stage.parts();
        match &mut self.gesture {
            Some(Gesture::Holding) => hand.move_to(world, pointer.at, is_paused)?,
            Some(Gesture::Tracing { is_freehand }) => *is_freehand |= self.outline.trace(pointer),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn release(&mut self, stage: &mut Stage) -> Result<()> {
        stage.let_go();
        let (Some(gesture), Some(pointer)) = (self.gesture.take(), self.pointer) else { return Ok(()) };
        let (world, script, _) = stage.parts();
        match (gesture, self.tool) {
            (Gesture::Scripted, _) => script.release(world, pointer.at),
            (Gesture::Stretching { from }, Tool::Circle) => self.add(stage, sketch::circle(from, pointer)),
            (Gesture::Stretching { from }, Tool::Box) => self.add(stage, sketch::rectangle(from, pointer)),
            (Gesture::Stretching { from }, _) if from != pointer.at => cut(world, from, pointer.at),
            (Gesture::Tracing { is_freehand: true }, _) => self.finish_polygon(stage),
            _ => Ok(()),
        }
    }

    pub(crate) fn finish_polygon(&mut self, stage: &mut Stage) -> Result<()> {
        let polygon = self.outline.close();
        self.add(stage, polygon)
    }

    pub(crate) fn before_step(&mut self, stage: &mut Stage) -> Result<()> {
        let dt = stage.world().dt();
        self.flash = self.flash.map(|(at, age)| (at, age + dt)).filter(|&(_, age)| age < FLASH_TIME);
        let (Some(Gesture::Pouring { wait }), Some(pointer)) = (&mut self.gesture, self.pointer) else { return Ok(()) };
        *wait -= dt;
        if *wait > 0.0 {
            return Ok(());
        }
        *wait = POUR_TIMES.1;
        // Fast enough to be out of the way of the next.
        self.drop_shape(stage, pointer, 1.2 * DROP_RADIUS * pointer.pixel / POUR_TIMES.1)
    }

    fn drop_shape(&mut self, stage: &mut Stage, pointer: Pointer, speed: Real) -> Result<()> {
        let body = shapes::random_body(&mut self.rng, DROP_RADIUS * pointer.pixel, stage.usual_density());
        let velocity = Vector::new(shapes::between(&mut self.rng, -0.4, 0.4), -1.0) * speed;
        stage.world_mut().add_body(body.position(pointer.at).velocity(velocity)).map(drop)
    }

    fn add(&mut self, stage: &mut Stage, drawn: Option<Placed>) -> Result<()> {
        let Some((position, shape)) = drawn else { return Ok(()) };
        let body = match self.draws_static {
            true => Body::new(BodyType::Static),
            false => Body::dynamic().user_data(Color::nth(self.rng.u8(..).into()).tint()),
        };
        let body = body.position(position).shape(shape.density(stage.usual_density()).friction(0.5));
        stage.world_mut().add_body(body).map(|id| self.picked = Some(id))
    }

    fn blast(&mut self, stage: &mut Stage, pointer: Pointer) -> Result<()> {
        let radius = BLAST_RADIUS * pointer.pixel;
        let world = stage.world();
        let near = world.query().at_point(pointer.at, radius)?;
        let masses = near.iter().filter_map(|hit| world.body(hit.body)).map(|body| body.mass());
        let mut masses: Vec<_> = masses.filter(|mass| mass.is_normal()).collect();
        masses.sort_by(Real::total_cmp);
        let impulse = masses.get(masses.len() / 2).map_or(0.0, |mass| mass * BLAST_SPEED * radius);
        self.flash = Some((pointer, 0.0));
        Explosion::new(pointer.at, radius, impulse).apply(stage.world_mut()).map(drop)
    }

    pub(crate) fn draw(&self, canvas: &mut dyn Canvas) {
        if let Some((Pointer { at, pixel }, age)) = self.flash {
            let (grown, left) = ((age / FLASH_TIME).sqrt(), 1.0 - age / FLASH_TIME);
            canvas.disc(at, grown * BLAST_RADIUS * pixel, Color::ORANGE.faded(0.4 * left), Color::YELLOW.faded(left));
        }
        let Some(pointer) = self.pointer else { return };
        self.outline.draw(pointer, canvas);
        match (self.gesture, self.tool) {
            (Some(Gesture::Stretching { from }), Tool::Circle) => sketch::draw_circle(from, pointer.at, canvas),
            (Some(Gesture::Stretching { from }), Tool::Box) => sketch::draw_rectangle(from, pointer.at, canvas),
            (Some(Gesture::Stretching { from }), _) => canvas.line(from, pointer.at, 2.0, Color::CHALK),
            _ => {}
        }
    }
}

fn cut(world: &mut World, from: Vector, to: Vector) -> Result<()> {
    let systems: Vec<_> = world.particle_systems().map(|(id, _)| id).collect();
    systems.into_iter().try_for_each(|id| world.particles_mut(id)?.cut(from, to).map(drop))?;
    Blade::segment(from, to).slice_all(world).map(drop)
}
