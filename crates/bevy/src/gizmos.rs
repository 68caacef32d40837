//! Debug drawing.

use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::{Rect, Vec2};
use jostle2d::{Aabb, DebugDraw, DrawLayers, DrawStyle, Vector};

use crate::show::Shown;
use crate::{PhysicsSystems, PhysicsWorld};

/// In metres: half the width of the cross that marks a point.
const MARK: f32 = 0.05;

/// In metres: how far from the origin things are drawn by default. A plane must end somewhere.
const HORIZON: f32 = 10_000.0;

/// Draws the engine's world with Bevy's gizmos, in each frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct PhysicsGizmosPlugin;

/// What the [`PhysicsGizmosPlugin`] draws.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct PhysicsGizmos {
    /// With none, it draws nothing.
    pub layers: DrawLayers,
    /// The part of the world to draw. By default that is 10 km each way from the origin.
    pub view: Option<Rect>,
}

impl Plugin for PhysicsGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<PhysicsGizmos>().add_systems(PostUpdate, draw.after(PhysicsSystems::Finish));
    }
}

struct Pen<'a, 'w, 's> {
    gizmos: &'a mut Gizmos<'w, 's>,
    mark: f32,
}

impl DebugDraw for Pen<'_, '_, '_> {
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        let [red, green, blue] = style.color();
        self.gizmos.line_2d(from.into(), to.into(), Color::srgb_u8(red, green, blue));
    }

    fn point(&mut self, point: Vector, style: DrawStyle) {
        for arm in [Vector::x(), Vector::y()].map(|axis| axis * self.mark) {
            self.line(point - arm, point + arm, style);
        }
    }
}

fn draw(physics: Res<PhysicsWorld>, settings: Res<PhysicsGizmos>, shown: Res<Shown>, mut gizmos: Gizmos) {
    let meter = physics.units_per_meter();
    let view = settings.view.unwrap_or(Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(HORIZON * meter)));
    let mut pen = Pen { gizmos: &mut gizmos, mark: MARK * meter };
    physics.debug_draw_at(1.0 - shown.lag, &mut pen, Aabb::new(view.min, view.max), settings.layers);
}
