//! Writes a drawing again with only what bears on its outlines, and with an id on every element.
//!
//! usvg drops what it cannot draw without a word, and the ids tell afterward what that was. Patterns, masks and markers
//! can hold each other, and multiply its work without bound, so it never sees what is in them.

use roxmltree::Node;

use super::source::{Role, SVG, Source, attributes, href, role};
use crate::xml::{self, Writer};

/// It comes before the drawing's own. An element whose filter is missing would not be drawn at all.
pub(super) const STYLE_SHEET: &str = "* { filter: none !important; stroke-dasharray: none !important } \
    clipPath, clipPath > *, mask, mask > * { clip-path: none !important; mask: none !important }";

/// In bytes: ample for the data of a path that is a rectangle.
const SHORT_PATH: usize = 256;

/// What stands in a mask, or in a clip path that is not plain. It is no rectangle, so what it covers is named.
const STAND_IN: &str = r#"<path d="M0 0H1V1Z"/>"#;

pub(super) fn document(source: &Source<'_, '_>) -> String {
    let mut out = Writer::default();
    element(source, source.xml.root(), &mut out);
    out.0
}

/// The only shape of a clip path, if that may be a rectangle. Editors put one around the page, where it cuts nothing.
pub(super) fn plain_clip<'a, 't>(clip: Node<'a, 't>) -> Option<Node<'a, 't>> {
    let mut children = xml::elements(clip);
    let shape = children.next().filter(|&shape| role(shape) == Role::Shape && children.next().is_none())?;
    let is_plain = |(name, value): (&str, &str)| {
        value.len() <= SHORT_PATH && !name.contains("clip-path") && !value.contains("clip-path")
    };
    attributes(clip).chain(attributes(shape)).all(is_plain).then_some(shape)
}

fn element(source: &Source<'_, '_>, node: Node<'_, '_>, out: &mut Writer) {
    let (mut tag, role) = (node.tag_name().name(), role(node));
    if matches!(role, Role::Remark | Role::Unusable) {
        return;
    }
    let key = source.key(node);
    let id = [("id", &*key)];
    let own = attributes(node).filter(|(name, _)| !matches!(*name, "id" | "href"));
    let links = href(node)
        .map(|link| ("href", link))
        .into_iter()
        .chain(node.parent_element().is_none().then_some(("xmlns", SVG)));
    let all = own.chain(id).chain(links);
    match (role, plain_clip(node).filter(|_| role == Role::Clip)) {
        (Role::Paint, _) => {
            tag = "linearGradient";
            out.open(tag, id);
            out.0.push_str("<stop/>");
        }
        (_, Some(shape)) => {
            out.open(tag, all);
            element(source, shape, out);
        }
        (Role::Clip | Role::Mask, _) => {
            out.open(tag, id.into_iter().chain([("maskUnits", "userSpaceOnUse")]));
            out.0.push_str(STAND_IN);
        }
        (Role::Style, _) => {
            out.open(tag, all);
            out.text(&xml::text(node));
        }
        (Role::Group | Role::Store, _) => {
            out.open(tag, all);
            xml::elements(node).for_each(|child| element(source, child, out));
        }
        _ => out.open(tag, all),
    }
    out.close(tag);
}
