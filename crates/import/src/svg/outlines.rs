//! From drawn paths to figures: what is filled is solid, and what is only stroked is a line.

use std::f64::consts::FRAC_PI_4;

use jostle2d_geometry::FillRule;
use kurbo::{BezPath, ParamCurve, PathEl, PathSeg, Point, Rect, Shape};

use super::survey::Member;
use super::trace::{self, Drawn};
use crate::draft::Draft;
use crate::error::Result;
use crate::figure::{self, Figure};
use crate::solid::is_straight;
use crate::units::is_in_reach;

/// In pixels: a stroke up to this wide only shows where an outline runs. A wider one looks like a part of the shape.
const HAIRLINE: f64 = 4.0;

/// In pixels: what a clip path may take off unnamed, as editors round the page's size.
const TRIM: f64 = 0.01;

/// As a share of the radius: how far the curves that editors write for an ellipse stray from it, with room to spare.
const OVAL: f64 = 1e-3;

/// The figures of a member, in the page's pixels.
pub(super) fn of(member: &Member, drawn: &[Drawn<'_>], draft: &mut Draft) -> Result<Vec<Figure>> {
    let tell = |draft: &mut Draft, what: &str| {
        if !member.settings.is_left_out() {
            draft.report.tell(&member.owner, what);
        }
    };
    if drawn.len() < member.shapes {
        let subject = if drawn.is_empty() { "it" } else { "some of it" };
        tell(draft, &format!("{subject} is hidden, unpainted or of no size, and is left out"));
    }
    let mut figures = Vec::new();
    for Drawn { path, transform, window } in drawn {
        let own = trace::curves(path.data());
        let on_page = *transform * &own;
        if !on_page.is_finite() || !is_in_reach(on_page.control_box()) {
            tell(draft, "it reaches farther than 1e9 pixels, and is left out");
            continue;
        }
        if window.is_some_and(|window| !window.inflate(TRIM, TRIM).contains_rect(on_page.bounding_box())) {
            tell(draft, "its clip path or mask is not applied, so all of it collides");
        }
        if path
            .stroke()
            .is_some_and(|stroke| f64::from(stroke.width().get()) * transform.determinant().abs().sqrt() > HAIRLINE)
        {
            tell(draft, "the width of its stroke is not used; turn the stroke into a path for that");
        }

        let exact =
            || trace::as_rectangle(&own).map(Figure::rectangle).or_else(|| as_ellipse(&own).map(Figure::ellipse));
        if let Some(figure) = path.fill().and_then(|_| exact()) {
            draft.corners.spend(figure.point_count())?;
            figures.push(figure.moved(*transform));
            continue;
        }
        // A straight line has a fill unless it says otherwise, and yet only its stroke shows.
        let is_line = |(points, _): &(Vec<Point>, bool)| {
            path.fill().is_none() || (path.stroke().is_some() && is_straight(points))
        };
        let (lines, rings): (Vec<_>, Vec<_>) = sub_paths(&on_page, draft)?.into_iter().partition(is_line);
        figures.extend(lines.into_iter().map(|(points, is_closed)| Figure::Line { points, is_closed }));
        if let Some(fill) = path.fill().filter(|_| !rings.is_empty()) {
            let rule = if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
            figures.push(Figure::Area { rings: rings.into_iter().map(|(points, _)| points).collect(), rule });
        }
    }
    Ok(figures)
}

/// The points of each, and whether it is closed.
fn sub_paths(path: &BezPath, draft: &mut Draft) -> Result<Vec<(Vec<Point>, bool)>> {
    let tolerance = draft.scale.tolerance(path.control_box());
    let mut all: Vec<(Vec<Point>, bool)> = Vec::new();
    for &element in path.elements() {
        match (element, all.last_mut()) {
            (PathEl::MoveTo(point), _) => all.push((vec![point], false)),
            (PathEl::ClosePath, Some((_, is_closed))) => *is_closed = true,
            // A path that is all in one place has no tolerance to flatten by.
            (_, Some((points, _))) if tolerance > 0.0 => {
                let (before, from) = (points.len(), PathEl::MoveTo(points[points.len() - 1]));
                kurbo::flatten([from, element], tolerance, |flat| match flat {
                    // A curve whose controls lie in one line may be given points that are not numbers.
                    PathEl::LineTo(point) if point.is_finite() => points.push(point),
                    _ => {}
                });
                draft.corners.spend(points.len() - before)?;
            }
            _ => {}
        }
    }
    Ok(all)
}

/// The box of a path that is one upright ellipse, be it written as one or as curves.
fn as_ellipse(path: &BezPath) -> Option<Rect> {
    let bounds = path.bounding_box();
    let is_on_it = |point: Point| {
        let spoke = 2.0 * (point - bounds.center());
        (figure::length((spoke.x / bounds.width(), spoke.y / bounds.height()).into()) - 1.0).abs() < OVAL
    };
    let follows_it = |curve: PathSeg| [0.0, 0.25, 0.5, 0.75].into_iter().all(|share| is_on_it(curve.eval(share)));
    let is_one_lap = (path.area().abs() / bounds.area() - FRAC_PI_4).abs() < OVAL;
    let starts = path.iter().filter(|element| matches!(element, PathEl::MoveTo(_))).count();
    (is_one_lap && starts == 1 && path.segments().all(follows_it)).then_some(bounds)
}
