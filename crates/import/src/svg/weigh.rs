//! Refuses a drawing that is past a limit, before usvg does the work that it asks for.

use roxmltree::Node;
use simplecss::StyleSheet;
use svgtypes::{Length, PathParser, PathSegment, SimplifyingPathParser};

use super::source::{Role, Source, attributes, role};
use super::tidy;
use crate::error::{Error, Result};
use crate::limits::{self, Allowance, DEEPEST, FARTHEST};
use crate::xml;

/// How many times as long as it is wide the ellipse of an arc may be. A thinner one is grown without bound.
const THINNEST_ARC: f64 = 1e6;

/// In the parts of a selector, which are matched by recursion.
const LONGEST_SELECTOR: usize = 64;

pub(super) fn check(source: &Source<'_, '_>) -> Result<()> {
    let mut scales = Scales { source, elements: limits::ELEMENTS, bytes: limits::BYTES, corners: limits::CORNERS };
    scales.weigh(source.xml.root(), 1)?;
    check_styles(source, limits::ELEMENTS.left() - scales.elements.left())
}

struct Scales<'s, 'a, 't> {
    source: &'s Source<'a, 't>,
    elements: Allowance,
    bytes: Allowance,
    corners: Allowance,
}

impl Scales<'_, '_, '_> {
    /// usvg makes a copy for each `use`, drawn or not.
    fn weigh(&mut self, node: Node<'_, '_>, depth: usize) -> Result<()> {
        self.weigh_own(node, depth).map_err(|error| error.on_line(self.source.xml.line(node)))?;
        match role(node) {
            Role::Group | Role::Store => xml::elements(node).try_for_each(|child| self.weigh(child, depth + 1)),
            Role::Clip => tidy::plain_clip(node).map_or(Ok(()), |shape| self.weigh(shape, depth + 1)),
            Role::Use => self.source.target(node).map_or(Ok(()), |target| self.weigh(target, depth + 1)),
            _ => Ok(()),
        }
    }

    fn weigh_own(&mut self, node: Node<'_, '_>, depth: usize) -> Result<()> {
        if depth > DEEPEST {
            return Err(Error::new("a <use> must not lead back to itself, or nest elements over 128 deep"));
        }
        self.elements.spend(1)?;
        if !matches!(role(node), Role::Group | Role::Store | Role::Shape | Role::Use) {
            return Ok(());
        }
        for (name, value) in attributes(node) {
            self.bytes.spend(name.len() + value.len())?;
            match name {
                "d" => self.weigh_path(value)?,
                // The larger a curve is, the more parts usvg cuts it into.
                "r" | "rx" | "ry" | "width" | "height" => {
                    in_reach(value.parse().map_or(0.0, |length: Length| length.number))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn weigh_path(&mut self, data: &str) -> Result<()> {
        for segment in PathParser::from(data).map_while(std::result::Result::ok) {
            if let PathSegment::EllipticalArc { rx, ry, x, y, .. } = segment {
                [rx, ry, x, y].into_iter().try_for_each(in_reach)?;
                if rx * ry != 0.0 && !(1.0 / THINNEST_ARC..=THINNEST_ARC).contains(&(rx / ry).abs()) {
                    return Err(Error::new("one radius of an arc must be at most 1e6 times the other"));
                }
            }
        }
        // An arc is cut up as it is reached, so the place that it starts from has to be checked before.
        for segment in SimplifyingPathParser::from(data).map_while(std::result::Result::ok) {
            use svgtypes::SimplePathSegment::{CurveTo, LineTo, MoveTo, Quadratic};
            if let MoveTo { x, y } | LineTo { x, y } | Quadratic { x, y, .. } | CurveTo { x, y, .. } = segment {
                in_reach(x).and(in_reach(y)).and(self.corners.spend(1))?;
            }
        }
        Ok(())
    }
}

fn in_reach(number: f64) -> Result<()> {
    (number.abs() <= FARTHEST).then_some(()).ok_or_else(|| Error::new("a coordinate or a size must be at most 1e9"))
}

fn check_styles(source: &Source<'_, '_>, elements: u64) -> Result<()> {
    let (mut tests, depth) = (limits::STYLE_TESTS, source.xml.depth as u64);
    for node in source.xml.root().descendants().filter(|&node| role(node) == Role::Style) {
        let refusal = |error: Error| error.on_line(source.xml.line(node));
        for rule in StyleSheet::parse(&xml::text(node)).rules {
            let selector = rule.selector.to_string();
            let words = || selector.split(' ');
            let near = words().filter(|word| matches!(*word, ">" | "+")).count();
            let parts = words().count() - near;
            if parts > LONGEST_SELECTOR {
                return Err(refusal(Error::new("a selector must have at most 64 parts")));
            }
            // The parts that stand for any ancestor are tried on every choice of that many among them.
            let far = (parts.saturating_sub(near + 1) as u64).min(depth / 2);
            let choices =
                (0..far).fold(1u64, |choices, taken| (choices / (taken + 1) + 1).saturating_mul(depth - taken));
            tests.spend(choices.saturating_mul(elements)).map_err(refusal)?;
        }
    }
    Ok(())
}
