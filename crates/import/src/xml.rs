//! XML that is safe to hand on, with the line of each element, and a way to write it again.

use roxmltree::{Document, Node, ParsingOptions};

use crate::error::{Error, Result};
use crate::limits::{Allowance, DEEPEST};

/// Elements and the text between them. Each takes about a hundred bytes.
const MOST_NODES: u32 = 4_000_000;

/// In bytes. A name is copied to all that lies within its owner, and into messages.
const LONGEST_NAME: usize = 1000;

/// How many other entities roxmltree expands for one reference.
const MOST_NESTED_ENTITIES: u64 = 256;

pub(crate) struct Xml<'t> {
    document: Document<'t>,
    line_starts: Vec<usize>,
    /// How many elements lie in each other at most.
    pub(crate) depth: usize,
}

impl<'t> Xml<'t> {
    pub(crate) fn parse(text: &'t str, bytes: &mut Allowance) -> Result<Self> {
        if text.trim_start().starts_with(['{', '[']) {
            return Err(Error::new(
                "JSON is not read; in Tiled, save maps as .tmx, tilesets as .tsx and templates as .tx",
            ));
        }
        bytes.spend(growth_by_entities(text))?;
        // Illustrator declares entities. With no resolver, none is fetched from outside.
        let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text, options).map_err(|error| match error {
            roxmltree::Error::NodesLimitReached => Error::new("a file must have at most 4,000,000 XML nodes"),
            _ => Error::new(format_args!("the file is not well-formed XML: {error}")),
        })?;
        let line_starts = text.match_indices('\n').map(|(newline, _)| newline + 1).collect();
        let mut xml = Self { document, line_starts, depth: 0 };
        xml.depth = xml.check(xml.root(), 1)?;
        Ok(xml)
    }

    /// Returns the depth of the deepest element within.
    fn check(&self, node: Node<'_, '_>, depth: usize) -> Result<usize> {
        let is_long = |name| node.attribute(name).is_some_and(|value| value.len() > LONGEST_NAME);
        if ["id", "name", "class", "type"].into_iter().any(is_long) {
            return Err(Error::new("a name or a class must have at most 1,000 bytes").on_line(self.line(node)));
        }
        if depth > DEEPEST {
            return Err(Error::new("elements must be nested at most 128 deep").on_line(self.line(node)));
        }
        elements(node).try_fold(depth, |deepest, child| Ok(deepest.max(self.check(child, depth + 1)?)))
    }

    pub(crate) fn root(&self) -> Node<'_, 't> {
        self.document.root_element()
    }

    pub(crate) fn line(&self, node: Node<'_, '_>) -> usize {
        self.line_starts.partition_point(|&start| start <= node.range().start) + 1
    }
}

/// An upper bound, in bytes, which has to be known before the text is parsed.
fn growth_by_entities(text: &str) -> u64 {
    let size = |declaration: &str| {
        let (_, rest) = declaration.split_at(declaration.find(['"', '\''])?);
        let (quote, rest) = rest.split_at(1);
        // A value that holds a declaration has been cut short here, and may be as long as the file.
        Some(rest.split_once(quote).map_or((text.len(), true), |(value, _)| (value.len(), value.contains('&'))))
    };
    let sizes = text.split("<!ENTITY").skip(1).filter_map(size);
    let (longest, nests) = sizes.fold((0, false), |all, one| (all.0.max(one.0), all.1 || one.1));
    let each = longest as u64 * if nests { MOST_NESTED_ENTITIES } else { 1 };
    each.saturating_mul(text.matches('&').count() as u64)
}

pub(crate) fn elements<'a, 't>(node: Node<'a, 't>) -> impl Iterator<Item = Node<'a, 't>> {
    node.children().filter(Node::is_element)
}

/// All the text straight within an element, which comments may cut into parts.
pub(crate) fn text(node: Node<'_, '_>) -> String {
    node.children().filter(Node::is_text).filter_map(|part| part.text()).collect()
}

/// XML as it is written.
#[derive(Default)]
pub(crate) struct Writer(pub(crate) String);

impl Writer {
    pub(crate) fn open<'a>(&mut self, tag: &str, attributes: impl IntoIterator<Item = (&'a str, impl AsRef<str>)>) {
        self.0.extend(["<", tag]);
        for (name, value) in attributes {
            self.0.extend([" ", name, "=\""]);
            self.text(value.as_ref());
            self.0.push('"');
        }
        self.0.push('>');
    }

    pub(crate) fn text(&mut self, text: &str) {
        for letter in text.chars() {
            match letter {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                '"' => self.0.push_str("&quot;"),
                _ => self.0.push(letter),
            }
        }
    }

    /// An element with nothing in it is written as one tag.
    pub(crate) fn close(&mut self, tag: &str) {
        // Text has no bare `>` or `"`, so only a start tag ends in these ways.
        let is_empty = self.0.strip_suffix('>').is_some_and(|rest| {
            rest.ends_with('"') || rest.strip_suffix(tag).is_some_and(|before| before.ends_with('<'))
        });
        if is_empty {
            self.0.insert(self.0.len() - 1, '/');
        } else {
            self.0.extend(["</", tag, ">"]);
        }
    }
}
