//! A sparse symmetric matrix of 3 × 3 blocks, and its L D Lᵀ factorisation in place.
//!
//! It is in double precision, because a stiff row may outweigh a light body by ten orders of magnitude.

use jostle2d_math::max;
use nalgebra::{Matrix3, Vector3};

use crate::ordering::Pattern;

/// For one body: x, y and angle.
pub(crate) type Triple = Vector3<f64>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Factor {
    /// One for each body, and a last that takes what is added for bodies that do not move.
    pivots: Vec<Pivot>,
    /// Those of the pattern, and likewise a last.
    blocks: Vec<Matrix3<f64>>,
}

/// A diagonal block. Factorised, `below` is the unit triangle's, and `diagonal` holds reciprocals.
#[derive(Clone, Copy, Debug)]
struct Pivot {
    diagonal: Triple,
    /// Rows and columns 1-0, 2-0 and 2-1.
    below: Triple,
}

impl Pivot {
    #[inline(always)]
    fn add_outer(&mut self, weighted: &Triple, plain: &Triple) {
        self.diagonal += weighted.component_mul(plain);
        self.below += Triple::new(weighted.y * plain.x, weighted.z * plain.x, weighted.z * plain.y);
    }

    /// In exact arithmetic no pivot is less than the body's own mass, so rounding may not make it so either.
    #[inline(always)]
    fn factorise(&mut self, mass: &Triple) {
        let (diagonal, below) = (self.diagonal, self.below);
        let x = 1.0 / max(diagonal.x, mass.x);
        let (yx, zx) = (below.x * x, below.y * x);
        let y = 1.0 / max(diagonal.y - yx * below.x, mass.y);
        let rest = below.z - zx * below.x;
        let z = 1.0 / max(diagonal.z - zx * below.y - rest * y * rest, mass.z);
        *self = Self { diagonal: Triple::new(x, y, z), below: Triple::new(yx, zx, rest * y) };
    }
}

impl Factor {
    /// Starts from the masses alone.
    pub(crate) fn reset(&mut self, pattern: &Pattern, masses: &[Triple]) {
        self.pivots.clear();
        self.pivots.extend(masses.iter().map(|&diagonal| Pivot { diagonal, below: Triple::zeros() }));
        self.blocks.clear();
        self.blocks.resize(pattern.rows.len() + 1, Matrix3::zeros());
    }

    /// Adds weight · Jᵀ J for a row whose first body has the lower rank.
    #[inline(always)]
    pub(crate) fn add_row(&mut self, ranks: [u32; 2], block: u32, jacobian: &[Triple; 2], weight: f64) {
        let weighted = [jacobian[0] * weight, jacobian[1] * weight];
        let pivots = &mut self.pivots[..];
        pivots[ranks[0] as usize].add_outer(&weighted[0], &jacobian[0]);
        pivots[ranks[1] as usize].add_outer(&weighted[1], &jacobian[1]);
        add_outer(&mut self.blocks[block as usize], &weighted[1], &jacobian[0]);
    }

    pub(crate) fn factorise(&mut self, pattern: &Pattern, masses: &[Triple]) {
        let (mut updates, pivots, blocks) = (pattern.updates.iter(), &mut self.pivots[..], &mut self.blocks[..]);
        for (rank, mass) in masses.iter().enumerate().take(pattern.ranks.len()) {
            pivots[rank].factorise(mass);
            let (Pivot { diagonal, below }, column) = (pivots[rank], pattern.column(rank));
            for block in &mut blocks[column.clone()] {
                let [x, y, z] = columns(block);
                let y = y - x * below.x;
                *block = Matrix3::from_columns(&[x, y, z - x * below.y - y * below.z]);
            }
            for earlier in column.clone() {
                let own = columns(&blocks[earlier]);
                let scaled = [own[0] * -diagonal.x, own[1] * -diagonal.y, own[2] * -diagonal.z];
                let pivot = &mut pivots[pattern.rows[earlier] as usize];
                (0..3).for_each(|k| pivot.add_outer(&scaled[k], &own[k]));
                for (later, &target) in (earlier + 1..column.end).zip(&mut updates) {
                    let other = columns(&blocks[later]);
                    (0..3).for_each(|k| add_outer(&mut blocks[target as usize], &other[k], &scaled[k]));
                }
            }
        }
    }

    /// Turns a right-hand side into the solution.
    pub(crate) fn solve(&self, pattern: &Pattern, values: &mut [Triple]) {
        let count = pattern.ranks.len();
        for rank in 0..count {
            let (Pivot { diagonal, below }, value) = (&self.pivots[rank], values[rank]);
            let y = value.y - below.x * value.x;
            let value = Triple::new(value.x, y, value.z - below.y * value.x - below.z * y).component_mul(diagonal);
            values[rank] = value;
            for block in pattern.column(rank) {
                let [x, y, z] = columns(&self.blocks[block]);
                values[pattern.rows[block] as usize] -= x * value.x + y * value.y + z * value.z;
            }
        }
        values[count] = Triple::zeros();
        for rank in (0..count).rev() {
            let (Pivot { diagonal, below }, mut sum) = (&self.pivots[rank], Triple::zeros());
            for block in pattern.column(rank) {
                let ([x, y, z], known) = (columns(&self.blocks[block]), &values[pattern.rows[block] as usize]);
                sum += Triple::new(x.dot(known), y.dot(known), z.dot(known));
            }
            let value = values[rank] - sum.component_mul(diagonal);
            let y = value.y - below.z * value.z;
            values[rank] = Triple::new(value.x - below.x * y - below.y * value.z, y, value.z);
        }
    }
}

#[inline(always)]
fn columns(block: &Matrix3<f64>) -> [Triple; 3] {
    let [x, y, z] = block.data.0;
    [x.into(), y.into(), z.into()]
}

/// block += left · rightᵀ
#[inline(always)]
fn add_outer(block: &mut Matrix3<f64>, left: &Triple, right: &Triple) {
    for (column, factor) in block.data.0.iter_mut().zip([right.x, right.y, right.z]) {
        *column = [column[0] + left.x * factor, column[1] + left.y * factor, column[2] + left.z * factor];
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;
    use crate::ordering::Orderer;

    #[test]
    fn agrees_with_a_dense_solve_on_graphs_with_loops() {
        let mut random = fastrand::Rng::with_seed(4);
        for count in 2..14 {
            let edges: Vec<_> = (0..2 * count)
                .map(|_| (random.u32(..count), random.u32(1..count)))
                .map(|(a, step)| [a, (a + step) % count])
                .collect();
            let (count, mut pattern, mut factor) = (count as usize, Pattern::default(), Factor::default());
            Orderer::default().order(count, &edges, &mut pattern);
            let mut triple = || Triple::from_fn(|_, _| random.f64() - 0.5);
            let masses = vec![Triple::repeat(0.3); count + 1];
            let mut dense = DMatrix::identity(3 * count, 3 * count) * 0.3;
            factor.reset(&pattern, &masses);
            for edge in &edges {
                let [a, b] = edge.map(|node| pattern.ranks[node as usize]);
                let (ranks, jacobian, mut row) =
                    ([a.min(b), a.max(b)], [triple(), triple()], DVector::zeros(3 * count));
                factor.add_row(ranks, pattern.block(a, b), &jacobian, 1e4);
                (0..2).for_each(|side| row.fixed_rows_mut::<3>(3 * ranks[side] as usize).copy_from(&jacobian[side]));
                dense += &row * row.transpose() * 1e4;
            }
            let mut values: Vec<_> = (0..=count).map(|_| triple()).collect();
            let flat = |values: &[Triple]| DVector::from_iterator(3 * count, values[..count].iter().flatten().copied());
            let wanted = flat(&values);
            factor.factorise(&pattern, &masses);
            factor.solve(&pattern, &mut values);
            assert!((dense * flat(&values) - wanted).amax() < 1e-9);
        }
    }
}
