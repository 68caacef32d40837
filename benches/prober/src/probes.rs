//! Times a file of casts. The peers' runners include this file too, so that all three engines are timed by the same code.

use std::hint::black_box;
use std::time::Instant;

/// Passes over the casts, of which the quickest counts.
const PASSES: usize = 20;

#[derive(serde::Deserialize)]
struct Probes {
    /// Each is a start and a way.
    rays: Vec<[[f32; 2]; 2]>,
    squares: Vec<[[f32; 2]; 2]>,
    half_side: f32,
}

/// Prints, for the rays and for the squares, the milliseconds that all took and the share of its way that each went.
pub(crate) fn answer(
    probes: &str,
    cast_ray: impl Fn([f32; 2], [f32; 2]) -> Option<f32>,
    cast_square: impl Fn(f32, [f32; 2], [f32; 2]) -> Option<f32>,
) -> serde_json::Result<()> {
    let Probes { rays, squares, half_side } = serde_json::from_str(probes)?;
    let results = [time(&rays, cast_ray), time(&squares, |center, way| cast_square(half_side, center, way))];
    serde_json::to_writer(std::io::stdout().lock(), &results)
}

fn time(casts: &[[[f32; 2]; 2]], cast: impl Fn([f32; 2], [f32; 2]) -> Option<f32>) -> (f64, Vec<f32>) {
    let (mut quickest, mut shares) = (f64::INFINITY, Vec::with_capacity(casts.len()));
    for _ in 0..PASSES {
        shares.clear();
        let start = Instant::now();
        shares.extend(black_box(casts).iter().map(|&[start, way]| cast(start, way).unwrap_or(1.0)));
        quickest = quickest.min(1e3 * start.elapsed().as_secs_f64());
    }
    (quickest, shares)
}
