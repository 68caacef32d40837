//! Writes marks as SVG. Each body is a group, with its name as a title that viewers show on hovering.

use std::io::{self, Write};

use jostle2d::Vector;
use jostle2d_scene::Player;

use super::palette::{BACKGROUND, Color};
use super::picture::{Figure, LINE_WIDTH, Mark};

pub(super) fn encode(marks: &[Mark], [width, height]: [u16; 2], title: &str, player: &Player) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    write!(out, r#"viewBox="0 0 {width} {height}" stroke-width="{LINE_WIDTH}" "#)?;
    writeln!(out, r#"stroke-linecap="round" stroke-linejoin="round">"#)?;
    writeln!(out, "<title>{}</title>", escaped(title))?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, paint(Some(BACKGROUND)))?;
    for group in marks.chunk_by(|a, b| a.body == b.body) {
        let body = group[0].body.and_then(|body| player.world().body(body));
        match body.and_then(|body| player.body_name(body.user_data())) {
            Some(name) => writeln!(out, "<g><title>{}</title>", escaped(name))?,
            None => writeln!(out, "<g>")?,
        }
        group.iter().try_for_each(|mark| write_mark(mark, &mut out))?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")?;
    Ok(out)
}

fn write_mark(mark: &Mark, out: &mut impl Write) -> io::Result<()> {
    match &mark.figure {
        Figure::Area(parts) => {
            write!(out, r#"<path d="{}""#, parts.iter().map(|part| data(part, true)).collect::<String>())
        }
        Figure::Line { points, is_closed } => write!(out, r#"<path d="{}""#, data(points, *is_closed)),
        Figure::Disc { center, radius } => {
            write!(out, r#"<circle cx="{:.2}" cy="{:.2}" r="{radius:.2}""#, center.x, center.y)
        }
    }?;
    writeln!(out, r#" fill="{}" stroke="{}"/>"#, paint(mark.fill), paint(mark.line))
}

fn data(points: &[Vector], is_closed: bool) -> String {
    let places: Vec<_> = points.iter().map(|point| format!("{:.2},{:.2}", point.x, point.y)).collect();
    if places.is_empty() { String::new() } else { format!("M{}{}", places.join(" "), if is_closed { "Z" } else { "" }) }
}

fn paint(color: Option<Color>) -> String {
    color.map_or("none".to_owned(), |[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"))
}

fn escaped(text: &str) -> String {
    // XML has no way to write these, not even by number.
    let is_forbidden =
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, "\u{fffd}")
}
