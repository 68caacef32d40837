//! Judges the results, and lays them out.

use std::fmt;

/// How many times the better peer's defect jostle may have. Heaps are chaotic, so equal engines differ this much.
pub(crate) const DEFECT_ALLOWANCE: f64 = 1.25;

/// One engine on one scene.
#[derive(Clone, Copy)]
pub(crate) struct Score {
    pub step_ms: f64,
    pub slowest_ms: f64,
    pub defect: f64,
}

pub(crate) struct Row {
    pub scene: &'static str,
    /// Of jostle, Box2D and Rapier.
    pub scores: [Score; 3],
    pub unit: &'static str,
    pub harmless_defect: f64,
}

impl Row {
    /// Over the faster peer.
    pub(crate) fn speed_up(&self) -> f64 {
        let [jostle, box2d, rapier] = self.scores.map(|score| score.step_ms);
        box2d.min(rapier) / jostle
    }

    pub(crate) fn is_accurate(&self) -> bool {
        let [jostle, box2d, rapier] = self.scores.map(|score| score.defect);
        jostle.is_finite() && jostle <= self.harmless_defect.max(DEFECT_ALLOWANCE * box2d.min(rapier))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:16}", self.scene)?;
        self.scores.iter().try_for_each(|score| write!(out, "{:9.3}", score.step_ms))?;
        write!(out, "{:9.2}x  ", self.speed_up())?;
        self.scores.iter().try_for_each(|score| write!(out, "{:8.2}", score.slowest_ms))?;
        self.scores.iter().try_for_each(|score| write!(out, "{:10.5}", score.defect))?;
        write!(out, "  {}{}", self.unit, if self.is_accurate() { "" } else { "  TOO INACCURATE" })
    }
}

pub(crate) fn header() -> String {
    let engines = |width| ["jostle", "box2d", "rapier"].map(|name| format!("{name:>width$}")).concat();
    let titles = format!("{:>43}{:>36}{:>30}", "ms a step", "slowest later step", "defect");
    format!("{titles}\n{:16}{}{:>10}  {}{}", "scene", engines(9), "speed-up", engines(8), engines(10))
}

pub(crate) fn failure(scene: &str, error: &anyhow::Error) -> String {
    format!("{scene:16}{error:#}")
}

pub(crate) fn footer(threads: u16, speed_ups: &[f64], faulty: &[&str]) -> String {
    let faulty = if faulty.is_empty() { "none".to_owned() } else { faulty.join(", ") };
    let Some(worst) = speed_ups.iter().copied().reduce(f64::min) else {
        return format!("no scene finished; faulty: {faulty}");
    };
    let mean = speed_ups.iter().product::<f64>().powf(1.0 / speed_ups.len() as f64);
    let plural = if threads == 1 { "" } else { "s" };
    format!("{threads} thread{plural}: geometric mean {mean:.2}x, worst {worst:.2}x; faulty: {faulty}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(times: [f64; 3], defects: [f64; 3]) -> Row {
        let scores = [0, 1, 2].map(|engine| Score { step_ms: times[engine], slowest_ms: 0.0, defect: defects[engine] });
        Row { scene: "heap", scores, unit: "m", harmless_defect: 0.01 }
    }

    #[test]
    fn speed_is_measured_against_the_faster_peer() {
        assert_eq!(row([2.0, 3.0, 8.0], [0.0; 3]).speed_up(), 1.5);
        assert_eq!(row([2.0, 8.0, 1.0], [0.0; 3]).speed_up(), 0.5);
    }

    #[test]
    fn a_defect_passes_when_harmless_or_near_the_better_peer() {
        let passes = |defects| row([1.0; 3], defects).is_accurate();
        assert!(passes([0.009, 0.0, 0.0]) && passes([1.2, 5.0, 1.0]));
        assert!(!passes([1.3, 5.0, 1.0]) && !passes([f64::INFINITY; 3]));
    }

    #[test]
    fn the_footer_has_the_geometric_mean() {
        assert_eq!(footer(2, &[0.5, 8.0], &[]), "2 threads: geometric mean 2.00x, worst 0.50x; faulty: none");
        assert_eq!(footer(1, &[], &["heap"]), "no scene finished; faulty: heap");
    }
}
