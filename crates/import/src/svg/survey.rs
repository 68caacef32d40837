//! Decides which elements make up which object, and what properties they have.

use roxmltree::Node;

use super::faults;
use super::source::{Role, Source, attribute, attributes, role};
use crate::report::Report;
use crate::settings::Settings;
use crate::{Object, Properties, xml};

/// An object to come.
pub(super) struct Subject {
    pub(super) object: Object,
    /// Its name in messages.
    pub(super) owner: String,
    pub(super) members: Vec<Member>,
}

/// A shape or a `use`.
pub(super) struct Member {
    pub(super) key: String,
    pub(super) owner: String,
    pub(super) settings: Settings,
    /// How many shapes it would draw if none were hidden.
    pub(super) shapes: usize,
}

/// What an element has from the groups around it.
#[derive(Clone, Default)]
struct Scope<'a> {
    properties: Properties,
    layer: &'a str,
    /// The subject that elements without a name join.
    subject: Option<usize>,
}

/// The subjects, and the properties of the root.
pub(super) fn subjects(source: &Source<'_, '_>, report: &mut Report) -> (Vec<Subject>, Properties) {
    let root = source.xml.root();
    faults::of_drawing(source, report);
    faults::of_element(source, root, report);
    let mut survey = Survey { source, report, subjects: Vec::new() };
    let scope = Scope { properties: survey.properties(root), ..Scope::default() };
    xml::elements(root).for_each(|child| survey.visit(child, &scope));
    (survey.subjects, scope.properties)
}

struct Survey<'s, 'a, 't> {
    source: &'s Source<'a, 't>,
    report: &'s mut Report,
    subjects: Vec<Subject>,
}

impl<'a, 't> Survey<'_, 'a, 't> {
    fn visit(&mut self, node: Node<'a, 't>, outer: &Scope<'a>) {
        let (source, role) = (self.source, role(node));
        if !matches!(role, Role::Group | Role::Shape | Role::Use) {
            if role == Role::Unusable {
                faults::of_element(source, node, self.report);
            }
            return;
        }
        let shown = source.target(node).filter(|_| role == Role::Use);
        let own = self.properties(node).within(&shown.map(|shown| self.properties(shown)).unwrap_or_default());
        let name = attribute(node, "id");
        let mut scope =
            Scope { properties: own.within(&outer.properties), layer: name.unwrap_or(outer.layer), ..*outer };

        let is_a_body = own.settings.body_type.is_some() || own.settings.mass.is_some();
        if name.is_some() || is_a_body || (role != Role::Group && outer.subject.is_none()) {
            let class = attribute(node, "class").or_else(|| attribute(shown?, "class"));
            let object = Object {
                name: name.unwrap_or_default().to_owned(),
                class: class.unwrap_or_default().to_owned(),
                layer: outer.layer.to_owned(),
                properties: scope.properties.clone(),
                ..Object::default()
            };
            scope.subject = Some(self.subjects.len());
            self.subjects.push(Subject { object, owner: source.owner(node), members: Vec::new() });
        }
        if role == Role::Group {
            faults::of_element(source, node, self.report);
            xml::elements(node).for_each(|child| self.visit(child, &scope));
        } else if let Some(subject) = scope.subject {
            let (shapes, settings) = (self.count_shapes(node, true), scope.properties.settings);
            self.subjects[subject].members.push(Member {
                key: source.key(node),
                owner: source.owner(node),
                settings,
                shapes,
            });
        }
    }

    /// Also names the faults of all that a member shows. Weighing has found that this comes to an end.
    fn count_shapes(&mut self, node: Node<'a, 't>, has_properties: bool) -> usize {
        let is_symbol = role(node) == Role::Store && node.has_tag_name("symbol");
        if !matches!(role(node), Role::Group | Role::Shape | Role::Use | Role::Unusable) && !is_symbol {
            return 0;
        }
        faults::of_element(self.source, node, self.report);
        if !has_properties && data(node).next().is_some() {
            self.report.tell(&self.source.owner(node), "its data- attributes are not used; set them on the <use>");
        }
        let children = xml::elements(node).filter(|child| !child.has_tag_name("symbol"));
        match role(node) {
            Role::Unusable => 0,
            Role::Use => match self.source.target(node) {
                Some(target) => self.count_shapes(target, has_properties),
                None => {
                    self.report.tell(&self.source.owner(node), "what it shows is not in this file, and is left out");
                    0
                }
            },
            Role::Shape => {
                children
                    .filter(|&child| role(child) == Role::Unusable)
                    .for_each(|child| faults::of_element(self.source, child, self.report));
                1
            }
            _ => children.map(|child| self.count_shapes(child, false)).sum(),
        }
    }

    fn properties(&mut self, node: Node<'_, '_>) -> Properties {
        if data(node).next().is_none() {
            return Properties::default();
        }
        let table = data(node).map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Properties::new(table, &self.source.owner(node), self.report)
    }
}

fn data<'a>(node: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes(node).filter_map(|(name, value)| Some((name.strip_prefix("data-")?, value)))
}
