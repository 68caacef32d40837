//! What the pointer does to a world.

pub(crate) mod arranging;
mod breaking;
mod hand;
mod kinds;
mod particles;
pub(crate) mod shapes;
mod sketch;

use fastrand::Rng;
use jostle2d::{Body, BodyId, BodyType, Real, Vector, World};

pub(crate) use self::hand::Hand;
pub use self::kinds::Tool;
use self::sketch::{Outline, Placed};
use crate::joints::{self, marks};
use crate::session::{Change, Edit};
use crate::{Canvas, Color, JointKind, Outcome, Subject};

/// In pixels, like the next three: by how much a press may miss. Tools go by the screen, so that they suit a scene of any scale.
pub(crate) const REACH: Real = 8.0;

/// A press that moves less is a click.
const SLIP: Real = 4.0;
const DROP_RADIUS: Real = 26.0;
const BLAST_RADIUS: Real = 170.0;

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
    /// Time stands still, so a body is not pulled, but goes along at this offset from the pointer.
    Carrying {
        body: BodyId,
        offset: Vector,
    },
    Turning {
        body: BodyId,
    },
    /// The demo has taken the press.
    Scripted,
    Pouring {
        wait: Real,
    },
    Stretching,
    /// The outline had so many corners before.
    Tracing {
        is_freehand: bool,
        corners: usize,
    },
}

#[derive(Debug)]
pub(crate) struct Toolbox {
    pub tool: Tool,
    pub joint_kind: JointKind,
    pub draws_static: bool,
    pub pointer: Option<Pointer>,
    pub picked: Option<Subject>,
    gesture: Option<Gesture>,
    /// Where the button went down, and whether it has moved on from there.
    from: Vector,
    has_moved: bool,
    /// The joint to pick if the press turns out to be a click.
    clicked_joint: Option<Subject>,
    outline: Outline,
    /// The last blast, and its age in seconds.
    flash: Option<(Pointer, Real)>,
    rng: Rng,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: Tool::default(),
            joint_kind: JointKind::default(),
            draws_static: false,
            pointer: None,
            picked: None,
            gesture: None,
            from: Vector::zeros(),
            has_moved: false,
            clicked_joint: None,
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
    pub(crate) fn abandon(&mut self) {
        if let Some(Gesture::Tracing { corners, .. }) = self.gesture.take() {
            self.outline.shorten(corners);
        }
        self.flash = None;
    }

    /// Also forgets what was being drawn or picked.
    pub(crate) fn forget(&mut self) {
        self.abandon();
        (self.outline, self.picked) = (Outline::default(), None);
    }

    pub(crate) fn has_corners(&self) -> bool {
        self.outline.corner_count() > 0
    }

    pub(crate) fn take_back_corner(&mut self) {
        self.outline.shorten(self.outline.corner_count().saturating_sub(1));
    }

    /// Says whether the tool has a use for the press.
    pub(crate) fn press(&mut self, edit: &mut Edit<'_>, pointer: Pointer, is_paused: bool) -> Outcome<bool> {
        (self.gesture, self.from, self.has_moved, self.clicked_joint) = (None, pointer.at, false, None);
        let (world, _, hand) = edit.stage.parts();
        match self.tool {
            Tool::Drag => return self.take_hold(edit, pointer, is_paused),
            Tool::Drop if !is_paused && hand.grab(world, pointer)? => {
                (self.gesture, self.picked) = (Some(Gesture::Holding), hand.body(world).map(Subject::Body));
            }
            Tool::Drop => {
                self.gesture = Some(Gesture::Pouring { wait: POUR_TIMES.0 });
                self.drop_shape(edit, pointer, 0.0)?;
            }
            Tool::Polygon if self.outline.closes_at(pointer) => self.finish_polygon(edit, false)?,
            Tool::Polygon => {
                self.gesture = Some(Gesture::Tracing { is_freehand: false, corners: self.outline.corner_count() });
                self.outline.click(pointer);
            }
            Tool::Blast => {
                self.flash = Some((pointer, 0.0));
                breaking::blast(edit.world(Change::Play), pointer.at, BLAST_RADIUS * pointer.pixel)?;
            }
            _ => self.gesture = Some(Gesture::Stretching),
        }
        Ok(true)
    }

    fn take_hold(&mut self, edit: &mut Edit<'_>, pointer: Pointer, is_paused: bool) -> Outcome<bool> {
        let ((world, script, hand), reach) = (edit.stage.parts(), REACH * pointer.pixel);
        let earlier = self.picked;
        if let Some((body, pose)) = self.turnable(world).filter(|_| is_paused)
            && (arranging::knob(pose, pointer.pixel) - pointer.at).norm() < arranging::KNOB_WIDTH * pointer.pixel
        {
            self.gesture = Some(Gesture::Turning { body });
            return Ok(true);
        }
        if script.press(world, pointer.at) {
            self.gesture = Some(Gesture::Scripted);
            return Ok(true);
        }
        let is_over_body = !world
            .query()
            .only(|shape| shape.body().body_type() == BodyType::Dynamic)
            .at_point(pointer.at, 0.0)?
            .is_empty();
        // A second click gets past a joint, to the body under it.
        let joint =
            marks::joint_at(world, pointer, is_over_body).map(Subject::Joint).filter(|&joint| Some(joint) != earlier);
        let is_held = hand.grab(world, pointer)?;
        let body = if is_held {
            hand.body(world)
        } else {
            world.query().sensors(true).nearest(pointer.at, reach)?.map(|hit| hit.body)
        };
        let liquid = world.query_particles().nearest(pointer.at, reach)?.map(|hit| hit.system).filter(|_| !is_held);
        self.picked = hand.system().or(liquid).map(Subject::Particles).or(body.map(Subject::Body));
        // Scenery is carried only once it has been picked, or one could not pan by it.
        let carried = body
            .and_then(|body| world.body(body))
            .filter(|body| is_paused && (is_held || earlier == Some(Subject::Body(body.id()))));
        self.gesture = match carried {
            Some(body) => {
                let gesture = Gesture::Carrying { body: body.id(), offset: body.position() - pointer.at };
                hand.release(world);
                Some(gesture)
            }
            None => is_held.then_some(Gesture::Holding),
        };
        match self.gesture {
            Some(_) => self.clicked_joint = joint,
            None => self.picked = joint.or(self.picked),
        }
        Ok(self.gesture.is_some())
    }

    fn turnable(&self, world: &World) -> Option<(BodyId, jostle2d::Pose)> {
        let Some(Subject::Body(id)) = self.picked.filter(|_| self.tool == Tool::Drag) else { return None };
        Some((id, world.body(id)?.pose()))
    }

    pub(crate) fn drag(&mut self, edit: &mut Edit<'_>, pointer: Pointer, is_paused: bool) -> Outcome {
        self.has_moved |= (pointer.at - self.from).norm() > SLIP * pointer.pixel;
        let stance = |edit: &Edit<'_>, id| {
            edit.stage.world().body(id).map(|body| (body.pose(), body.angle())).ok_or("the body has gone")
        };
        match &mut self.gesture {
            Some(Gesture::Tracing { is_freehand, .. }) => *is_freehand |= self.outline.trace(pointer),
            _ if !self.has_moved => {}
            Some(Gesture::Holding) => {
                if is_paused {
                    edit.world(Change::Play);
                }
                let (world, _, hand) = edit.stage.parts();
                hand.move_to(world, pointer.at, is_paused)?;
            }
            &mut Some(Gesture::Carrying { body, offset }) => {
                let (_, angle) = stance(edit, body)?;
                arranging::place(edit.world(Change::Build), body, pointer.at + offset, angle)?;
            }
            &mut Some(Gesture::Turning { body }) => {
                let (pose, angle) = stance(edit, body)?;
                let aim = pose.to_local(pointer.at);
                arranging::place(edit.world(Change::Build), body, pose.position, angle + aim.y.atan2(aim.x))?;
            }
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn release(&mut self, edit: &mut Edit<'_>) -> Outcome {
        edit.stage.let_go();
        let (Some(gesture), Some(pointer)) = (self.gesture.take(), self.pointer) else { return Ok(()) };
        self.picked = self.clicked_joint.filter(|_| !self.has_moved).or(self.picked);
        match gesture {
            Gesture::Scripted => {
                edit.world(Change::Play);
                let (world, script, _) = edit.stage.parts();
                Ok(script.release(world, pointer.at)?)
            }
            Gesture::Stretching => self.finish_stroke(edit, pointer),
            Gesture::Tracing { is_freehand: true, .. } => self.finish_polygon(edit, true),
            _ => Ok(()),
        }
    }

    fn finish_stroke(&mut self, edit: &mut Edit<'_>, pointer: Pointer) -> Outcome {
        let (from, density) = (self.from, edit.stage.usual_density());
        self.picked = match self.tool {
            Tool::Circle => return self.add(edit, sketch::circle(from, pointer)),
            Tool::Box => return self.add(edit, sketch::rectangle(from, pointer)),
            Tool::Joint => {
                Some(Subject::Joint(joints::join(edit.world(Change::Build), self.joint_kind, from, pointer)?))
            }
            _ if (pointer.at - from).norm() <= SLIP * pointer.pixel => self.picked,
            Tool::Rope => Some(Subject::Particles(particles::rope(edit.world(Change::Build), from, pointer, density)?)),
            Tool::Water => {
                Some(Subject::Particles(particles::water(edit.world(Change::Build), from, pointer, density)?))
            }
            _ => {
                if !breaking::cut(edit.world(Change::Play), from, pointer.at)? {
                    edit.take_back();
                }
                self.picked
            }
        };
        Ok(())
    }

    pub(crate) fn finish_polygon(&mut self, edit: &mut Edit<'_>, is_freehand: bool) -> Outcome {
        let polygon = self.outline.close(is_freehand)?;
        self.add(edit, polygon)
    }

    pub(crate) fn before_step(&mut self, edit: &mut Edit<'_>) -> Outcome {
        let dt = edit.stage.world().dt();
        self.flash = self.flash.map(|(at, age)| (at, age + dt)).filter(|&(_, age)| age < FLASH_TIME);
        let (Some(Gesture::Pouring { wait }), Some(pointer)) = (&mut self.gesture, self.pointer) else { return Ok(()) };
        *wait -= dt;
        if *wait > 0.0 {
            return Ok(());
        }
        *wait = POUR_TIMES.1;
        // Fast enough to be out of the way of the next.
        self.drop_shape(edit, pointer, 1.2 * DROP_RADIUS * pointer.pixel / POUR_TIMES.1)
    }

    fn drop_shape(&mut self, edit: &mut Edit<'_>, pointer: Pointer, speed: Real) -> Outcome {
        let body = shapes::random_body(&mut self.rng, DROP_RADIUS * pointer.pixel, edit.stage.usual_density());
        let velocity = Vector::new(shapes::between(&mut self.rng, -0.4, 0.4), -1.0) * speed;
        Ok(edit.world(Change::Play).add_body(body.position(pointer.at).velocity(velocity)).map(drop)?)
    }

    fn add(&mut self, edit: &mut Edit<'_>, drawn: Option<Placed>) -> Outcome {
        let Some((position, shape)) = drawn else { return Ok(()) };
        let body = match self.draws_static {
            true => Body::new(BodyType::Static),
            false => Body::dynamic().user_data(Color::nth(self.rng.u8(..).into()).tint()),
        };
        let body = body.position(position).shape(shape.density(edit.stage.usual_density()).friction(0.5));
        self.picked = Some(Subject::Body(edit.world(Change::Build).add_body(body)?));
        Ok(())
    }

    pub(crate) fn draw(&self, world: &World, is_paused: bool, canvas: &mut dyn Canvas) {
        if let Some((Pointer { at, pixel }, age)) = self.flash {
            let (grown, left) = ((age / FLASH_TIME).sqrt(), 1.0 - age / FLASH_TIME);
            canvas.disc(at, grown * BLAST_RADIUS * pixel, Color::ORANGE.faded(0.4 * left), Color::YELLOW.faded(left));
        }
        if let Some((_, pose)) = self.turnable(world).filter(|_| is_paused) {
            arranging::draw_knob(pose, canvas);
        }
        let Some(pointer) = self.pointer else { return };
        self.outline.draw(pointer, canvas);
        match (self.gesture, self.tool) {
            (Some(Gesture::Stretching), Tool::Circle) => sketch::draw_circle(self.from, pointer.at, canvas),
            (Some(Gesture::Stretching), Tool::Box | Tool::Water) => {
                sketch::draw_rectangle(self.from, pointer.at, canvas)
            }
            (Some(Gesture::Stretching), _) => canvas.line(self.from, pointer.at, 2.0, Color::CHALK),
            _ => {}
        }
    }
}
