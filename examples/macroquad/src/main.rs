//! A game loop in macroquad. The left button drags, the right one drops a crate, and the space bar sets off a blast.
//!
//! The world is in pixels with y down, as the screen is, so nothing needs converting.

use jostle2d::gameplay::assemblies::Stack;
use jostle2d::gameplay::{DragTool, Explosion};
use jostle2d::prelude::{Body, Form, Shape, World};
use macroquad::prelude::*;

const PIXELS_PER_METER: f32 = 50.0;

/// In pixels, within macroquad's window of 800 by 600.
const FLOOR: f32 = 560.0;
const CRATE_SIDE: f32 = 36.0;
const BLAST_RADIUS: f32 = 250.0;

/// In kg · pixels/s: it throws a crate of 1 kg at up to 12 m/s.
const BLAST_IMPULSE: f32 = 12.0 * PIXELS_PER_METER;

#[macroquad::main("jostle2d")]
async fn main() -> jostle2d::Result<()> {
    let mut world = level()?;
    let mut hand = DragTool::new();
    while !is_key_pressed(KeyCode::Escape) {
        obey_input(&mut world, &mut hand)?;
        // This takes as many fixed steps as the frame's time holds, which may be none.
        world.advance(get_frame_time());
        remove_fallen(&mut world);
        draw(&world);
        next_frame().await;
    }
    Ok(())
}

fn wooden_crate() -> Body {
    Body::dynamic().mass(1.0).shape(Shape::rectangle(CRATE_SIDE, CRATE_SIDE).friction(0.6))
}

fn level() -> jostle2d::Result<World> {
    let mut world =
        jostle2d::world().units_per_meter(PIXELS_PER_METER).gravity([0.0, 9.82 * PIXELS_PER_METER]).build()?;
    world.add_body(Body::fixed().position([400.0, FLOOR + 10.0]).shape(Shape::rectangle(720.0, 20.0)))?;
    Stack::pyramid(wooden_crate(), 8).at([480.0, FLOOR]).add_to(&mut world)?;
    world.add_body(Body::dynamic().mass(8.0).position([130.0, 200.0]).shape(Shape::circle(40.0).restitution(0.5)))?;
    Ok(world)
}

fn obey_input(world: &mut World, hand: &mut DragTool) -> jostle2d::Result<()> {
    let mouse: [f32; 2] = mouse_position().into();
    if is_mouse_button_pressed(MouseButton::Left) {
        hand.grab(world, mouse)?;
    }
    if is_mouse_button_down(MouseButton::Left) {
        hand.move_to(world, mouse)?;
    } else {
        hand.release(world);
    }
    if is_mouse_button_pressed(MouseButton::Right) {
        world.add_body(wooden_crate().position(mouse))?;
    }
    if is_key_pressed(KeyCode::Space) {
        Explosion::new(mouse, BLAST_RADIUS, BLAST_IMPULSE).apply(world)?;
    }
    Ok(())
}

fn remove_fallen(world: &mut World) {
    let fallen: Vec<_> =
        world.moved_bodies().filter(|body| body.position().y > 2.0 * FLOOR).map(|body| body.id()).collect();
    for body in fallen {
        world.remove_body(body);
    }
}

fn draw(world: &World) {
    clear_background(Color::from_hex(0x161a24));
    for body in world.bodies() {
        let color = if body.mass() > 0.0 { ORANGE } else { GRAY };
        for shape in body.shapes() {
            // Between the last two steps, so that motion is smooth at any frame rate.
            let pose = body.interpolated_pose() * shape.offset();
            let (x, y, rotation) = (pose.position.x, pose.position.y, pose.rotation.angle());
            match *shape.geometry().form() {
                Form::Circle { radius, .. } => draw_poly(x, y, 40, radius, rotation.to_degrees(), SKYBLUE),
                Form::Rectangle { width, height, .. } => {
                    let look = DrawRectangleParams { offset: vec2(0.5, 0.5), rotation, color };
                    draw_rectangle_ex(x, y, width - 1.0, height - 1.0, look);
                }
                _ => {}
            }
        }
    }
    draw_text("Left button: drag    Right button: drop a crate    Space: blast", 20.0, 30.0, 22.0, LIGHTGRAY);
}
