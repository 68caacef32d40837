//! The look of the panels.

use eframe::egui::{self, Color32, Context, FontId, Frame, Margin, RichText, Stroke, TextStyle, Theme, Ui, vec2};
use jostle2d_sandbox::Color;

pub(crate) const PANEL: Color32 = Color32::from_rgb(0x1c, 0x22, 0x31);
pub(crate) const WELL: Color32 = Color32::from_rgb(0x12, 0x16, 0x20);
pub(crate) const EDGE: Color32 = Color32::from_rgb(0x2d, 0x36, 0x4b);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xd5, 0xdc, 0xec);
pub(crate) const MUTED: Color32 = Color32::from_rgb(0x94, 0xa1, 0xbd);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x4f, 0xd0, 0xc0);
pub(crate) const ALARM: Color32 = Color32::from_rgb(0xff, 0x9a, 0x94);

pub(crate) fn color32(Color([red, green, blue, opacity]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

pub(crate) fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        let sizes =
            [(TextStyle::Heading, 19.0), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5)];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.slider_width = 86.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        visuals.selection.bg_fill = Color32::from_rgb(0x22, 0x6a, 0x6c);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, EDGE);
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
        let lit = Color32::from_rgb(0x3a, 0x46, 0x61);
        for (state, fill) in [(&mut widgets.inactive, EDGE), (&mut widgets.hovered, lit), (&mut widgets.active, lit)] {
            (state.bg_fill, state.weak_bg_fill, state.bg_stroke, state.expansion) = (fill, fill, Stroke::NONE, 0.0);
            state.corner_radius = 5.into();
        }
    });
}

pub(crate) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 9))
}

/// For what floats over the picture.
pub(crate) fn card() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, EDGE)).corner_radius(8).inner_margin(6)
}

pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(heading(title));
}

pub(crate) fn heading(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).small().color(ACCENT).extra_letter_spacing(0.8)
}

pub(crate) fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(MUTED)
}
