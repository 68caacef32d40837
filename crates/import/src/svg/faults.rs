//! Names what a browser, and usvg too, would pass over in silence.

use roxmltree::Node;
use svgtypes::{Length, NumberListParser, PathParser, Transform, ViewBox};

use super::source::{Role, Source, attributes, role};
use crate::report::Report;
use crate::xml;

/// Those of what is not drawn where it stands, but bears on the whole drawing.
pub(super) fn of_drawing(source: &Source<'_, '_>, report: &mut Report) {
    for node in source.xml.root().document().descendants() {
        if node.pi().is_some_and(|instruction| instruction.target == "xml-stylesheet")
            || (role(node) == Role::Style && xml::text(node).contains("@import"))
        {
            report.tell(&format!("line {}", source.xml.line(node)), "a style sheet in another file is not read");
        } else if is_effect(node) {
            report.tell(&source.owner(node), "it changes no outline, and is left out");
        }
    }
}

/// Those of an element that is drawn.
pub(super) fn of_element(source: &Source<'_, '_>, node: Node<'_, '_>, report: &mut Report) {
    if role(node) == Role::Unusable {
        if !is_effect(node) {
            report.tell(&source.owner(node), "it has no outline, and is left out");
        }
        return;
    }
    for (name, value) in attributes(node) {
        let is_readable = match name {
            "d" => PathParser::from(value).all(|segment| segment.is_ok()),
            "points" => NumberListParser::from(value)
                .try_fold(true, |is_even, number| number.map(|_| !is_even))
                .unwrap_or(false),
            "transform" => value == "none" || value.parse::<Transform>().is_ok(),
            "viewBox" => value.parse::<ViewBox>().is_ok(),
            "x" | "y" | "x1" | "y1" | "x2" | "y2" | "cx" | "cy" | "r" | "rx" | "ry" | "width" | "height" => {
                value == "auto" || value.trim().parse::<Length>().is_ok()
            }
            _ => true,
        };
        if !is_readable {
            let outcome = if matches!(name, "d" | "points") { "is used only up to there" } else { "is not used" };
            report.tell(&source.owner(node), format_args!("its attribute {name} has a fault, and {outcome}"));
        }
    }
}

fn is_effect(node: Node<'_, '_>) -> bool {
    role(node) == Role::Unusable && matches!(node.tag_name().name(), "marker" | "filter")
}
