//! The JSON Schema of the format, from the types that write it.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::drive::UNBOUNDED;
use super::{Bits, Bound, Document, VERSION};
use crate::joint_kinds::{CONSTRAINTS, SPRINGS};

/// The JSON Schema of scene files, for editors and other tools. It needs the feature `schema`.
///
/// It knows the keys and the types of their values. A file that it accepts may still have an impossible value, or a
/// name that stands for nothing.
pub fn json_schema() -> String {
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(RecursiveTransform(tidy));
    let mut schema = settings.into_generator().into_root_schema_for::<Document>().to_value();
    schema["title"] = json!("A jostle2d scene");
    schema["properties"]["version"] = json!({"const": VERSION});
    for (list, kinds) in [("constraints", CONSTRAINTS), ("springs", SPRINGS)] {
        let names: Vec<_> = kinds.iter().map(|&(name, _)| name).collect();
        schema["properties"][list]["items"]["properties"] = json!({"type": {"enum": names}});
    }
    format!("{schema:#}\n")
}

/// A key is left out, and never `null`. The types' comments and widths are about the code, and not the format.
fn tidy(schema: &mut Schema) {
    schema.remove("description");
    schema.remove("format");
    for keyword in ["type", "anyOf"] {
        if let Some(Value::Array(options)) = schema.get_mut(keyword) {
            options.retain(|option| option != "null" && option["type"] != "null");
        }
    }
    if let Some([only]) = schema.get("type").and_then(Value::as_array).map(Vec::as_slice) {
        schema.insert("type".into(), only.clone());
    }
}

impl JsonSchema for Bits {
    fn schema_name() -> Cow<'static, str> {
        "Bits".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "integer", "minimum": -1, "maximum": u32::MAX})
    }
}

impl JsonSchema for Bound {
    fn schema_name() -> Cow<'static, str> {
        "Bound".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "number"}, {"const": UNBOUNDED}]})
    }
}
