use jostle2d_parallel::lanes::{Backend, Lanes, WideVector, gather, scatter};
use jostle2d_parallel::{Executor, SimdLevel, dispatch};

fn backends() -> impl Iterator<Item = Backend> {
    [SimdLevel::Scalar, SimdLevel::Sse2, SimdLevel::Avx2, SimdLevel::Avx512, SimdLevel::Neon, SimdLevel::Wasm]
        .into_iter()
        .filter_map(|level| Executor::serial().with_simd(level).ok())
        .map(|executor| executor.backend())
}

#[test]
fn gather_and_scatter_move_each_field_to_its_lane_and_back() {
    let indices = [9, 2, 7, 0, 4, 11, 3, 6];
    let record = |index: u32| [0.0, 0.25, 0.5, 0.75].map(|field| index as f32 + field);
    for backend in backends() {
        let mut returned = Vec::new();
        let third = dispatch!(backend, simd => {
            let fields = gather(simd, &indices, record);
            scatter(simd, &indices, fields, |index, quad| returned.push((index, quad)));
            fields[2].store()
        });
        assert_eq!(third.0, indices.map(|index| index as f32 + 0.5));
        assert_eq!(returned.len(), 8);
        assert!(returned.iter().all(|&(index, quad)| quad == record(index)));
    }
}

#[test]
fn min_and_max_pick_the_second_of_two_zeros_on_every_level() {
    let (a, b) =
        (Lanes([0.0, -0.0, 1.0, 2.0, 0.0, -0.0, -1.0, 5.0]), Lanes([-0.0, 0.0, 2.0, 1.0, 0.0, -0.0, 0.0, 5.0]));
    for backend in backends() {
        let (low, high) = dispatch!(backend, simd => (a.load(simd).min(b.load(simd)).store(), a.load(simd).max(b.load(simd)).store()));
        assert_eq!(low.0.map(f32::to_bits), [-0.0, 0.0, 1.0, 1.0, 0.0, -0.0, -1.0, 5.0].map(f32::to_bits));
        assert_eq!(high.0.map(f32::to_bits), [-0.0, 0.0, 2.0, 2.0, 0.0, -0.0, 0.0, 5.0].map(f32::to_bits));
    }
}

#[test]
fn rotations_match_sine_and_cosine() {
    let angles = Lanes([0.0, 1e-4, -0.7, 1.6, 3.1, -3.2, 6.0, -11.0]);
    for backend in backends() {
        let turns = dispatch!(backend, simd => WideVector::from_angle(angles.load(simd)).store());
        for (lane, angle) in angles.0.iter().enumerate() {
            assert!((turns.x[lane] - angle.cos()).abs() < 2e-6 && (turns.y[lane] - angle.sin()).abs() < 2e-6);
        }
    }
}
