//! Any outline is refused, or cut into convex parts that fill it. The first byte says how to read the others.

#![no_main]

use jostle2d::{Form, Geometry, Real, Vector};

/// In the coarse form, the byte that starts a hole.
const NEXT_RING: u8 = 0xff;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let polygons = match bytes {
        [b'M' | b'm', ..] => Geometry::from_svg_path(&String::from_utf8_lossy(bytes), 0.1).unwrap_or_default(),
        [mode, rest @ ..] if mode % 2 == 0 => polygon(coarse_rings(rest, *mode)),
        [_, rest @ ..] => polygon(exact_rings(rest)),
        [] => return,
    };
    polygons.iter().for_each(check);
});

/// A byte is a point of a small lattice, so that outlines often touch and run along each other. Stretching the lattice
/// by an inexact factor turns those cases into near misses.
fn coarse_rings(bytes: &[u8], mode: u8) -> Vec<Vec<Vector>> {
    let pitch = 1.0 + Real::from(mode) / 70.0;
    let point = |&byte: &u8| Vector::new(Real::from(byte >> 4), Real::from(byte & 15)) * pitch;
    bytes.split(|&byte| byte == NEXT_RING).map(|ring| ring.iter().map(point).collect()).collect()
}

/// Any floats at all. A NaN for x starts a hole.
fn exact_rings(bytes: &[u8]) -> Vec<Vec<Vector>> {
    let numbers: Vec<_> = bytes.as_chunks().0.iter().copied().map(Real::from_le_bytes).collect();
    let rings = numbers.as_chunks::<2>().0.split(|[x, _]| x.is_nan());
    rings.map(|ring| ring.iter().copied().map(Vector::from).collect()).collect()
}

fn polygon(rings: Vec<Vec<Vector>>) -> Vec<Geometry> {
    Geometry::polygon(rings[0].iter().copied(), &rings[1..]).into_iter().collect()
}

fn check(polygon: &Geometry) {
    let Form::Polygon(whole) = polygon.form() else { panic!("not a polygon: {polygon:?}") };
    let (vertices, holes, parts) = (whole.vertices(), whole.holes(), whole.parts());
    for part in parts {
        let corner = |index: usize| part[index % part.len()];
        let turns_left = |index: usize| area(&[corner(index), corner(index + 1), corner(index + 2)]) > 0.0;
        assert!(part.len() >= 3 && (0..part.len()).all(turns_left), "{part:?} is not convex, in {polygon:?}");
    }
    let filled: f64 = parts.iter().map(|part| area(part)).sum();
    let enclosed = area(vertices) - holes.iter().map(|hole| area(hole)).sum::<f64>();
    // Each corner may cost a sliver that is as long as the polygon, and a few roundings wide.
    let size = f64::from(vertices.iter().map(|vertex| vertex.amax()).fold(0.0, Real::max));
    let corners = vertices.len() + holes.iter().map(Vec::len).sum::<usize>();
    let slack = 8.0 * f64::from(Real::EPSILON) * size * size * corners as f64;
    assert!((filled - enclosed).abs() <= slack, "the parts fill {filled} of {enclosed}, in {polygon:?}");
}

fn area(ring: &[Vector]) -> f64 {
    let from_first = |point: Vector| point.cast::<f64>() - ring[0].cast::<f64>();
    ring.windows(2).map(|edge| from_first(edge[0]).perp(&from_first(edge[1]))).sum::<f64>() / 2.0
}
