//! A drawing as it is written: what each element is for, and what it is called.

use std::collections::HashMap;

use roxmltree::Node;

use crate::xml::Xml;

pub(super) const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Group,
    Shape,
    Use,
    /// It holds what is drawn only through a `use`.
    Store,
    Style,
    Clip,
    Mask,
    /// A gradient or a pattern.
    Paint,
    /// It draws nothing: a title, or an editor's own data.
    Remark,
    /// Text, images, and all else that has no outline.
    Unusable,
}

pub(super) fn role(node: Node<'_, '_>) -> Role {
    if node.tag_name().namespace().is_some_and(|namespace| namespace != SVG) {
        return Role::Remark;
    }
    match node.tag_name().name() {
        "svg" | "g" | "a" | "switch" => Role::Group,
        "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon" | "path" => Role::Shape,
        "use" => Role::Use,
        "defs" | "symbol" => Role::Store,
        "style" => Role::Style,
        "clipPath" => Role::Clip,
        "mask" => Role::Mask,
        "linearGradient" | "radialGradient" | "pattern" => Role::Paint,
        "title" | "desc" | "metadata" | "view" => Role::Remark,
        _ => Role::Unusable,
    }
}

pub(super) fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let within = |namespace| node.attributes().find(|found| found.name() == "href" && found.namespace() == namespace);
    within(None).or_else(|| within(Some(XLINK))).map(|found| found.value())
}

/// Unlike [`Node::attribute`], this passes over an editor's own attributes of the same name.
pub(super) fn attributes<'a>(node: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    node.attributes().filter(|found| found.namespace().is_none()).map(|found| (found.name(), found.value()))
}

pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attributes(node).find(|&(found, value)| found == name && !value.is_empty()).map(|(_, value)| value)
}

pub(super) struct Source<'a, 't> {
    pub(super) xml: &'a Xml<'t>,
    /// The first element with each id.
    ids: HashMap<&'a str, Node<'a, 't>>,
}

impl<'a, 't> Source<'a, 't> {
    pub(super) fn new(xml: &'a Xml<'t>) -> Self {
        let named = xml.root().descendants().rev().filter_map(|node| Some((attribute(node, "id")?, node)));
        Self { xml, ids: named.collect() }
    }

    /// What a `use` shows.
    pub(super) fn target(&self, node: Node<'_, '_>) -> Option<Node<'a, 't>> {
        self.ids.get(svgtypes::IRI::from_str(href(node)?).ok()?.0).copied()
    }

    /// An id that no other element has, by which this one is found again in what usvg makes.
    pub(super) fn key(&self, node: Node<'_, '_>) -> String {
        if let Some(id) = attribute(node, "id").filter(|id| self.ids[id].id() == node.id()) {
            return id.to_owned();
        }
        let mut key = format!("element-{}", node.id().get());
        while self.ids.contains_key(&*key) {
            key.push('-');
        }
        key
    }

    /// An element's name in messages.
    pub(super) fn owner(&self, node: Node<'_, '_>) -> String {
        let name = |node| attribute(node, "id");
        let own = name(node).map(|id| format!(" {id:?}"));
        let group = node.ancestors().skip(1).filter(|outer| outer.parent_element().is_some()).find_map(name);
        let (own, group) = (own.unwrap_or_default(), group.map(|id| format!(" in {id:?}")).unwrap_or_default());
        format!("<{}>{own}{group}, line {}", node.tag_name().name(), self.xml.line(node))
    }
}
