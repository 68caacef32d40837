//! Outlines from alpha.

use std::f32::consts::PI;

use fastrand::Rng;
use jostle2d_geometry::Geometry;
use jostle2d_math::{Real, Vector};

fn areas(parts: &[Geometry]) -> Vec<Real> {
    parts.iter().map(|part| part.mass_properties(1.0).unwrap().mass).collect()
}

#[test]
fn a_ring_has_its_area_with_a_hard_or_a_soft_edge() {
    for (size, sharpness, tolerance) in [(32, 1.0, 0.05), (100, 99.0, 0.5), (600, 1.0, 0.25)] {
        let half = 0.5 * size as Real;
        let alpha = |x: u32, y: u32| {
            let radius = Vector::new(x as Real + 0.5 - half, y as Real + 0.5 - half).norm();
            (255.0 * (0.5 + sharpness * Real::min(0.9 * half - radius, radius - 0.4 * half))) as u8
        };
        let parts = Geometry::from_bitmap(size, size, tolerance, alpha).unwrap();
        assert!(parts.len() == 1 && !parts[0].contains([half, half]));
        assert!((areas(&parts)[0] / (0.65 * PI * half * half) - 1.0).abs() < 0.015, "{:?}", areas(&parts));
    }
}

#[test]
fn blocks_keep_their_corners_and_come_largest_first() {
    let alpha = |x, y| if (x < 4 && y < 3) || (x >= 10 && y >= 5) { 200 } else { 100 };
    let parts = Geometry::from_bitmap(20, 12, 0.5, |x, y| if alpha(x, y) > 127 { 255 } else { 0 }).unwrap();
    assert_eq!(areas(&parts), [70.0, 12.0]);
    assert_eq!(Geometry::from_bitmap(20, 12, 0.5, alpha).unwrap().len(), 2);
    assert_eq!(Geometry::from_bitmap(0, 9, 0.5, alpha), Ok(vec![]));
}

#[test]
fn in_noise_each_pixels_centre_is_on_its_own_side() {
    let mut random = Rng::with_seed(3);
    let pixels: Vec<bool> = (0..1600).map(|_| random.bool()).collect();
    let parts = Geometry::from_bitmap(40, 40, 0.0, |x, y| 255 * u8::from(pixels[(40 * y + x) as usize])).unwrap();
    for (index, &is_solid) in pixels.iter().enumerate() {
        let center = [index % 40, index / 40].map(|part| part as Real + 0.5);
        assert_eq!(parts.iter().any(|part| part.contains(center)), is_solid, "{center:?}");
    }
}

#[test]
fn a_huge_picture_or_a_bad_tolerance_is_refused() {
    assert!(Geometry::from_bitmap(u32::MAX, u32::MAX, 0.5, |_, _| 0).is_err());
    assert!(Geometry::from_bitmap(4, 4, -1.0, |_, _| 0).is_err());
}
