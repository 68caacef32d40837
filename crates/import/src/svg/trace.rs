//! Finds the paths that usvg made of each element, and where they are on the page.

use std::collections::HashMap;

use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ClipPath, Group, Node, Transform, Tree};

use crate::figure;

/// As a share: what single precision leaves between a rectangle and its box.
const ROUNDING: f64 = 1e-5;

pub(super) struct Drawn<'t> {
    pub(super) path: &'t usvg::Path,
    /// From its own coordinates to the page's pixels.
    pub(super) transform: Affine,
    /// A box on the page within which no clip path or mask hides anything. With none, nothing hides it anywhere.
    pub(super) window: Option<Rect>,
}

/// For each key, the visible paths of the element that has it.
pub(super) fn drawn_paths<'k, 't>(
    tree: &'t Tree,
    keys: impl Iterator<Item = &'k str>,
) -> HashMap<&'k str, Vec<Drawn<'t>>> {
    let mut found = keys.map(|key| (key, Vec::new())).collect();
    gather(tree.root(), "", Affine::IDENTITY, None, &mut found);
    found
}

/// The transforms are multiplied here, since those that usvg has multiplied are in single precision.
fn gather<'t>(
    group: &'t Group,
    key: &str,
    outer: Affine,
    window: Option<Rect>,
    found: &mut HashMap<&str, Vec<Drawn<'t>>>,
) {
    let transform = outer * affine(group.transform());
    let clip = group.clip_path().map(|clip| window_of(clip, transform).unwrap_or_default());
    let window = [window, clip, group.mask().map(|_| Rect::ZERO)].into_iter().flatten().reduce(|a, b| a.intersect(b));
    for node in group.children() {
        // What a `use` shows has no ids of its own.
        let key = if found.contains_key(node.id()) { node.id() } else { key };
        match (node, found.get_mut(key)) {
            (Node::Group(inner), _) => gather(inner, key, transform, window, found),
            (Node::Path(path), Some(list)) if path.is_visible() => list.push(Drawn { path, transform, window }),
            _ => {}
        }
    }
}

/// The box of a clip path that is one upright rectangle.
fn window_of(clip: &ClipPath, outer: Affine) -> Option<Rect> {
    let (mut group, mut transform) = (clip.root(), outer * affine(clip.transform()));
    loop {
        transform *= affine(group.transform());
        match group.children() {
            [Node::Group(inner)] => group = inner,
            [Node::Path(path)] => return as_rectangle(&(transform * curves(path.data()))),
            _ => return None,
        }
    }
}

/// The box of a path that is one upright rectangle.
pub(super) fn as_rectangle(path: &BezPath) -> Option<Rect> {
    let corner = |(index, element): (usize, &PathEl)| match *element {
        PathEl::MoveTo(point) if index == 0 => Some(point),
        PathEl::LineTo(point) => Some(point),
        _ => None,
    };
    let elements = path.elements().strip_suffix(&[PathEl::ClosePath]).unwrap_or(path.elements());
    let corners: Vec<Point> = elements.iter().enumerate().map(corner).collect::<Option<_>>()?;
    let bounds = figure::bounds(corners.iter().copied());
    let fan = corners.windows(2).map(|edge| kurbo::Triangle::new(corners[0], edge[0], edge[1]).area());
    let is_full = (fan.sum::<f64>().abs() - bounds.area()).abs() < ROUNDING * bounds.area();
    (is_full && corners.len() <= 5).then_some(bounds)
}

fn affine(transform: Transform) -> Affine {
    let Transform { sx, ky, kx, sy, tx, ty } = transform;
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

pub(super) fn curves(path: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(control, to) => PathEl::QuadTo(point(control), point(to)),
        PathSegment::CubicTo(first, second, to) => PathEl::CurveTo(point(first), point(second), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    };
    path.segments().map(element).collect()
}
