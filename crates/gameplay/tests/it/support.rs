//! Tests are written in metres with y up. A `Stage` runs them so, or in pixels with y down.

use jostle2d_base::BodyId;
use jostle2d_gameplay::{Character, CharacterBuilder};
use jostle2d_math::{Real, Vector};
use jostle2d_solver_direct::Direct;
use jostle2d_solver_soft::Soft;
use jostle2d_world::{Body, BodyRef, Hooks, Shape, World};

pub(crate) const GRAVITY: Real = 9.82;
pub(crate) const DT: Real = 1.0 / 60.0;

/// Of the character.
pub(crate) const WIDTH: Real = 0.6;
pub(crate) const HEIGHT: Real = 1.8;

#[track_caller]
pub(crate) fn assert_near(actual: Real, expected: Real, tolerance: Real) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} within {tolerance}");
}

pub(crate) fn world(gravity: [Real; 2]) -> World {
    World::builder(Direct::around(Soft::default())).gravity(gravity).build().unwrap()
}

pub(crate) fn run(world: &mut World, steps: usize, hooks: &mut impl Hooks) {
    (0..steps).for_each(|_| world.step_with(hooks));
}

#[derive(Clone)]
pub(crate) struct Stage {
    pub(crate) world: World,
    /// Units to the metre.
    pub(crate) scale: Real,
    /// 1 with y up, and −1 with y down.
    pub(crate) flip: Real,
    pub(crate) is_round: bool,
}

/// One in metres with y up, and one in pixels with y down.
pub(crate) fn stages() -> [Stage; 2] {
    [(1.0, 1.0), (32.0, -1.0)].map(|(scale, flip)| {
        let builder = World::builder(Direct::around(Soft::default())).units_per_meter(scale);
        Stage { world: builder.gravity([0.0, -GRAVITY * scale * flip]).build().unwrap(), scale, flip, is_round: true }
    })
}

/// Both stages, each for a capsule and for a box.
pub(crate) fn character_stages() -> impl Iterator<Item = Stage> {
    let all = [true, false].into_iter().flat_map(|is_round| stages().map(|stage| Stage { is_round, ..stage }));
    all.inspect(|stage| println!("{} units to the metre, round: {}", stage.scale, stage.is_round))
}

impl Stage {
    pub(crate) fn at(&self, x: Real, y: Real) -> Vector {
        Vector::new(x, y * self.flip) * self.scale
    }

    pub(crate) fn meters(&self, vector: Vector) -> Vector {
        Vector::new(vector.x, vector.y * self.flip) / self.scale
    }

    pub(crate) fn add(&mut self, body: Body) -> BodyId {
        self.world.add_body(body).unwrap()
    }

    pub(crate) fn body(&self, id: BodyId) -> BodyRef<'_> {
        self.world.body(id).unwrap()
    }

    pub(crate) fn place(&self, id: BodyId) -> Vector {
        self.meters(self.body(id).position())
    }

    pub(crate) fn set_velocity(&mut self, id: BodyId, [x, y]: [Real; 2]) {
        let velocity = self.at(x, y);
        self.world.body_mut(id).unwrap().set_velocity(velocity).unwrap();
    }

    pub(crate) fn rectangle(&self, width: Real, height: Real) -> Shape {
        Shape::rectangle(width * self.scale, height * self.scale)
    }

    /// A box between two corners, on a body of the given kind.
    pub(crate) fn block_of(
        &mut self,
        body: Body,
        low: [Real; 2],
        high: [Real; 2],
        style: impl Fn(Shape) -> Shape,
    ) -> BodyId {
        let middle = self.at(0.5 * (low[0] + high[0]), 0.5 * (low[1] + high[1]));
        self.add(body.position(middle).shape(style(self.rectangle(high[0] - low[0], high[1] - low[1]))))
    }

    pub(crate) fn block(&mut self, low: [Real; 2], high: [Real; 2]) -> BodyId {
        self.block_of(Body::fixed(), low, high, |shape| shape)
    }

    pub(crate) fn ledge(&mut self, body: Body, low: [Real; 2], high: [Real; 2]) -> BodyId {
        let up = [0.0, self.flip];
        self.block_of(body, low, high, |shape| shape.one_way(up))
    }

    pub(crate) fn fixed(&mut self, shape: Shape) -> BodyId {
        self.add(Body::fixed().shape(shape))
    }

    /// Solid below y = 0.
    pub(crate) fn floor(&mut self) -> BodyId {
        self.fixed(Shape::plane().angle(if self.flip > 0.0 { 0.0 } else { std::f32::consts::PI }))
    }

    pub(crate) fn points(&self, points: &[[Real; 2]]) -> Vec<Vector> {
        points.iter().map(|&[x, y]| self.at(x, y)).collect()
    }

    /// Square tiles from a bottom left corner on, with rows counted upward.
    pub(crate) fn tiles(
        &self,
        corner: [Real; 2],
        [columns, rows]: [u32; 2],
        size: Real,
        is_solid: impl Fn(u32, u32) -> bool,
    ) -> Shape {
        let origin = self.at(corner[0], corner[1] + if self.flip > 0.0 { 0.0 } else { rows as Real * size });
        let row_of = |row| if self.flip > 0.0 { row } else { rows - 1 - row };
        Shape::grid(columns, rows, [size * self.scale; 2], |column, row| is_solid(column, row_of(row))).position(origin)
    }

    pub(crate) fn hero_with(
        &mut self,
        feet: [Real; 2],
        style: impl Fn(CharacterBuilder) -> CharacterBuilder,
    ) -> Character {
        let start = if self.is_round { Character::capsule } else { Character::rectangle };
        let builder = start(WIDTH * self.scale, HEIGHT * self.scale).position(self.at(feet[0], feet[1] + 0.5 * HEIGHT));
        style(builder).add_to(&mut self.world).unwrap()
    }

    pub(crate) fn hero(&mut self, feet: [Real; 2]) -> Character {
        self.hero_with(feet, |builder| builder)
    }

    pub(crate) fn feet(&self, hero: &Character) -> Vector {
        self.place(hero.body()) - Vector::y() * (0.5 * HEIGHT)
    }

    /// Walks for some steps, and counts those in the air.
    pub(crate) fn walk(&mut self, hero: &mut Character, speed: Real, steps: usize) -> usize {
        hero.walk(speed * self.scale).unwrap();
        let mut step = || {
            hero.update(&mut self.world).unwrap();
            self.world.step();
            usize::from(!hero.is_grounded())
        };
        (0..steps).map(|_| step()).sum()
    }
}
