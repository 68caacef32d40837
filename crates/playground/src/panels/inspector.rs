//! The picked body.

use eframe::egui::{DragValue, Grid, TextStyle, Ui, vec2};
use jostle2d::{BodyMut, BodyType, Real, Vector};
use jostle2d_sandbox::Session;

use super::Landmark;
use crate::theme;

const TYPES: [(BodyType, &str); 3] =
    [(BodyType::Dynamic, "dynamic"), (BodyType::Kinematic, "kinematic"), (BodyType::Static, "static")];

pub(crate) fn inspector(ui: &mut Ui, session: &mut Session) {
    let Some(body) = session.picked() else { return };
    let number = || format!("Body {}", body.id().to_bits() as u32);
    let name = session.stage().body_name(body.id()).map_or_else(number, |name| name.chars().take(24).collect());
    theme::section(ui, &name);
    ui.style_mut().override_text_style = Some(TextStyle::Small);
    (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) = (vec2(4.0, 2.0), vec2(7.0, 1.0));
    ui.horizontal(|ui| {
        body_type(ui, session);
        if ui.button("Remove").landmark("Remove").clicked() {
            session.remove_picked();
        }
    });
    Grid::new("body").min_col_width(114.0).min_row_height(14.0).show(ui, |ui| {
        readings(ui, session);
        properties(ui, session);
    });
}

fn body_type(ui: &mut Ui, session: &mut Session) {
    let current = session.picked().map(|body| body.body_type());
    ui.horizontal(|ui| {
        for (body_type, name) in TYPES {
            if ui.selectable_label(current == Some(body_type), name).clicked() {
                session.edit_picked(|body| body.set_body_type(body_type));
            }
        }
    });
}

fn readings(ui: &mut Ui, session: &Session) {
    let Some(body) = session.picked() else { return };
    let pair = |vector: Vector| format!("{:.2}, {:.2}", vector.x, vector.y);
    let counts = [body.shapes().count(), body.contacts().len(), body.constraints().count()];
    for (label, value) in [
        ("State", if body.is_asleep() { "asleep" } else { "awake" }.to_owned()),
        ("Position", pair(body.position())),
        ("Velocity", pair(body.velocity())),
        ("Angle, spin", pair(Vector::new(body.angle(), body.angular_velocity()))),
        ("Inertia", format!("{:.3}", body.inertia())),
        ("Shapes", counts[0].to_string()),
        ("Contacts, joints", format!("{}, {}", counts[1], counts[2])),
    ] {
        ui.label(theme::muted(label));
        ui.label(value);
        ui.end_row();
    }
}

/// The new value, if the user has changed it. What the engine refuses is shown as a problem.
fn field(ui: &mut Ui, label: &str, mut value: Real, least: Real) -> Option<Real> {
    ui.label(theme::muted(label));
    let speed = 0.01 * value.abs().max(0.5);
    let field = DragValue::new(&mut value).speed(speed).max_decimals(3).range(least..=Real::MAX);
    let is_changed = ui.add(field.clamp_existing_to_range(false).update_while_editing(false)).changed();
    ui.end_row();
    is_changed.then_some(value)
}

fn properties(ui: &mut Ui, session: &mut Session) {
    type Setter = fn(&mut BodyMut<'_>, Real) -> jostle2d::Result<()>;
    let Some(body) = session.picked() else { return };
    let surface = body.shapes().next().map(|shape| (shape.friction(), shape.restitution()));
    if body.body_type() == BodyType::Dynamic {
        let fields: [(&str, Real, Real, Setter); 3] = [
            ("Mass", body.mass(), 1e-3, |body, mass| body.set_mass(mass)),
            ("Damping", body.linear_damping(), 0.0, |body, damping| body.set_linear_damping(damping)),
            ("Gravity scale", body.gravity_scale(), Real::MIN, |body, scale| body.set_gravity_scale(scale)),
        ];
        for (label, value, least, set) in fields {
            if let Some(value) = field(ui, label, value, least) {
                session.edit_picked(|body| set(body, value));
            }
        }
    }
    let Some((friction, restitution)) = surface else { return };
    if let Some(friction) = field(ui, "Friction", friction, 0.0) {
        session.edit_picked_shapes(|shape| shape.set_friction(friction));
    }
    if let Some(restitution) = field(ui, "Restitution", restitution, 0.0) {
        session.edit_picked_shapes(|shape| shape.set_restitution(restitution));
    }
}
