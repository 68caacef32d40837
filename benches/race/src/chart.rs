//! Draws a race as bars, in SVG.

use crate::table::Row;

/// Each engine's name and colour, in the order of a row's scores.
const ENGINES: [(&str, &str); 3] = [("jostle2d", "#d9622b"), ("Box2D", "#4a7fb5"), ("Rapier", "#8a94a0")];

/// In pixels: where bars start, the length of the longest, a bar's pitch and a scene's.
const LEFT: f64 = 120.0;
const LONGEST: f64 = 440.0;
const BAR: usize = 11;
const SCENE: usize = 3 * BAR + 10;

/// Scenes differ in cost by hundreds of times, so each has its own scale.
pub(crate) fn svg(rows: &[Row]) -> String {
    let height = SCENE * (rows.len() + 1);
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="620" height="{height}" font-family="sans-serif">"#),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        r#"<text x="10" y="24" font-size="13">Milliseconds a step; shorter is better</text>"#.to_owned(),
    ];
    for (x, (name, colour)) in (350..).step_by(90).zip(ENGINES) {
        parts.push(format!(r#"<text x="{x}" y="24" font-size="13" font-weight="bold" fill="{colour}">{name}</text>"#));
    }
    for (top, row) in (SCENE..).step_by(SCENE).zip(rows) {
        parts.push(format!(r#"<text x="10" y="{}" font-size="13">{}</text>"#, top + 2 * BAR, row.scene));
        let slowest = row.scores.iter().map(|score| score.step_ms).fold(0.0, f64::max);
        for (y, (score, (_, colour))) in (top..).step_by(BAR).zip(row.scores.iter().zip(ENGINES)) {
            let (time, length, thickness) = (score.step_ms, LONGEST * score.step_ms / slowest, BAR - 1);
            parts.push(format!(
                r#"<rect x="{LEFT}" y="{y}" width="{length:.0}" height="{thickness}" fill="{colour}"/>"#
            ));
            let (x, y) = (LEFT + length + 4.0, y + thickness - 1);
            parts.push(format!(r#"<text x="{x:.0}" y="{y}" font-size="10">{time:.3}</text>"#));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Score;

    #[test]
    fn bars_are_as_long_as_the_times() {
        let scores = [1.0, 2.0, 4.0].map(|step_ms| Score { step_ms, slowest_ms: 0.0, defect: 0.0 });
        let chart = svg(&[Row { scene: "heap", scores, unit: "m", harmless_defect: 0.0 }]);
        let places = [110, 220, 440].map(|length| chart.find(&format!(r#"width="{length}""#)));
        assert!(places[0].is_some() && places.is_sorted(), "{chart}");
    }
}
