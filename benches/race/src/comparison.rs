//! Lays out the results of jostle's solvers, or of two commits, side by side.

use crate::table::{DEFECT_ALLOWANCE, Score};

/// How many times its old time a scene may take. One program against itself differs by up to a tenth.
const TIME_ALLOWANCE: f64 = 1.15;

pub(crate) fn is_worse(before: Score, now: Score, harmless_defect: f64) -> bool {
    let is_accurate = now.defect <= harmless_defect.max(DEFECT_ALLOWANCE * before.defect);
    now.step_ms > TIME_ALLOWANCE * before.step_ms || !is_accurate
}

pub(crate) fn header(names: &[&str]) -> String {
    let columns: String = names.iter().map(|name| format!("{name:>10}")).collect();
    let width = columns.len();
    format!("{:16}{:>width$}  {:>width$}\n{:16}{columns}  {columns}", "", "ms a step", "defect", "scene")
}

pub(crate) fn row(scene: &str, scores: &[Score], unit: &str) -> String {
    let times: String = scores.iter().map(|score| format!("{:10.3}", score.step_ms)).collect();
    let defects: String = scores.iter().map(|score| format!("{:10.5}", score.defect)).collect();
    format!("{scene:16}{times}  {defects}  {unit}")
}

/// A line for each solver but the first, with its time as a multiple of the first's.
pub(crate) fn footer(names: &[&str], rows: &[Vec<Score>]) -> String {
    let line = |column: usize| {
        let product: f64 = rows.iter().map(|scores| scores[column].step_ms / scores[0].step_ms).product();
        let mean = product.powf(1.0 / rows.len() as f64);
        format!("{} takes {mean:.2}x the time of {} (geometric mean)\n", names[column], names[0])
    };
    (1..names.len()).filter(|_| !rows.is_empty()).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_is_worse_when_clearly_slower_or_harmfully_less_accurate() {
        let score = |step_ms, defect| Score { step_ms, slowest_ms: 0.0, defect };
        let verdicts = [(1.1, 0.02), (1.2, 0.01), (0.5, 0.05), (0.5, f64::NAN)]
            .map(|(time, defect)| is_worse(score(1.0, 0.01), score(time, defect), 0.03));
        assert_eq!(verdicts, [false, true, true, true]);
    }

    #[test]
    fn times_are_compared_with_the_first_solver() {
        let scores = |times: [f64; 2]| times.map(|step_ms| Score { step_ms, slowest_ms: 0.0, defect: 0.0 }).to_vec();
        let rows = [scores([1.0, 2.0]), scores([0.5, 4.0])];
        assert_eq!(footer(&["soft", "spook"], &rows), "spook takes 4.00x the time of soft (geometric mean)\n");
        assert_eq!(footer(&["soft", "spook"], &[]), "");
    }
}
