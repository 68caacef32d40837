//! Tiled's properties as one flat table.

use std::collections::BTreeMap;

use tiled::PropertyValue;

use crate::Properties;
use crate::report::Report;

pub(super) fn read(properties: &tiled::Properties, owner: &str, report: &mut Report) -> Properties {
    let mut table = BTreeMap::new();
    enter_all("", properties, &mut table);
    Properties::new(table, owner, report)
}

fn enter_all(prefix: &str, properties: &tiled::Properties, table: &mut BTreeMap<String, String>) {
    // Two may come to one name, and a hash map's order must not decide between them.
    for (name, value) in properties.iter().collect::<BTreeMap<_, _>>() {
        enter(format!("{prefix}{name}"), value, table);
    }
}

fn enter(name: String, value: &PropertyValue, table: &mut BTreeMap<String, String>) {
    match value {
        PropertyValue::ClassValue { properties, .. } => enter_all(&format!("{name}."), properties, table),
        PropertyValue::ListValue(items) => {
            items.iter().enumerate().for_each(|(index, item)| enter(format!("{name}.{index}"), item, table));
        }
        PropertyValue::StringValue(text) => _ = table.insert(name, text.clone()),
        // Tidying has taken the type from every other value.
        _ => {}
    }
}
