use serde_json::json;

use super::measure::{BodyState, Measure};
use super::parts::Draft;

/// A standard scene at one size: its file, and how to judge the outcome.
#[derive(Clone, Debug)]
pub struct Workload {
    json: String,
    steps: u32,
    measure: Measure,
    harmless_defect: f64,
}

impl Workload {
    pub(super) fn new(draft: Draft, description: &str) -> Self {
        let Draft { steps, sleep, gravity, bodies, constraints, actions, measure, harmless_defect } = draft;
        let mut file = json!({
            "version": 1,
            "description": description,
            "world": { "steps": steps, "sleep": sleep, "gravity": gravity },
        });
        // `json!` would copy these long lists.
        file["bodies"] = bodies.into();
        file["constraints"] = constraints.into();
        file["actions"] = actions.into();
        Self { json: file.to_string(), steps, measure, harmless_defect }
    }

    /// The text of the scene file.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// How many steps the scene runs, as its file also says.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// How far a final state is from an ideal one, in [`defect_unit`](Self::defect_unit). Lower is better.
    ///
    /// `bodies` may come in any order, and static ones may be left out. The defect is infinite if a value is not
    /// finite, or if a body that the measure needs is missing.
    pub fn defect(&self, bodies: &[BodyState]) -> f64 {
        self.measure.defect(bodies)
    }

    /// What the defect counts, such as `m overlap`.
    pub fn defect_unit(&self) -> &'static str {
        self.measure.unit()
    }

    /// A defect so small that no player would see it. Above this, engines are judged against each other.
    pub fn harmless_defect(&self) -> f64 {
        self.harmless_defect
    }
}
