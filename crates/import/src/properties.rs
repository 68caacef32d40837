use std::collections::BTreeMap;
use std::sync::Arc;

use jostle2d_math::Real;

use crate::report::Report;
use crate::settings::{self, Settings};

/// Tiled's custom properties, or the `data-` attributes of SVG without that prefix, with those that are inherited.
///
/// A value is read by what it says, whatever type the editor gave it. The members of a class or a list are named
/// `outer.member` and `outer.0`.
#[derive(Clone, Debug, Default)]
pub struct Properties {
    /// The nearest first. A layer's are shared by all that lies in it.
    tables: Vec<Arc<BTreeMap<String, String>>>,
    pub(crate) settings: Settings,
}

impl Properties {
    pub(crate) fn new(table: BTreeMap<String, String>, owner: &str, report: &mut Report) -> Self {
        let mut settings = Settings::default();
        for (name, value) in &table {
            match settings.set(name, value) {
                Ok(true) => {}
                Ok(false) => _ = report.custom_properties.insert(name.clone()),
                Err(wanted) => report.tell(owner, format_args!("{name} must be {wanted}, so {value:?} is not used")),
            }
        }
        Self { tables: (!table.is_empty()).then(|| table.into()).into_iter().collect(), settings }
    }

    /// These, with the gaps filled from those of what they lie in.
    pub(crate) fn within(&self, outer: &Self) -> Self {
        Self { tables: [&self.tables[..], &outer.tables].concat(), settings: self.settings.within(&outer.settings) }
    }

    /// A value as it is written.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.tables.iter().find_map(|table| table.get(name)).map(String::as_str)
    }

    /// A value that is a finite number, whole or not.
    pub fn number(&self, name: &str) -> Option<Real> {
        self.text(name)?.trim().parse().ok().filter(|number: &Real| number.is_finite())
    }

    /// A value that is `true` or `false`, `yes` or `no`, or 1 or 0.
    pub fn flag(&self, name: &str) -> Option<bool> {
        settings::flag(self.text(name)?)
    }
}
