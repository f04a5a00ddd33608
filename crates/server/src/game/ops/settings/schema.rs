//! The JSON Schema of the settings. Keys, types and bounds are those of the fields that a file is read into.
//! Defaults and descriptions are those of the shipped file.

use farstep_shared::game::duration;
use schemars::{Schema, json_schema};
use serde_json::{Value, json};
use toml::de::DeTable;

use super::field::Field;

const SHIPPED: &str = include_str!("../../../../deploy/server.toml");

pub(super) fn of<'a>(fields: impl IntoIterator<Item = (&'static str, Field<'a>)>) -> Schema {
    let (written, defaults) =
        (DeTable::parse(SHIPPED).ok(), json!(SHIPPED.parse::<toml::Table>().ok()));
    let mut root = Value::Null;
    for (key, field) in fields {
        let (mut schema, mut default, mut comment) = (&mut root, &defaults, None);
        let mut table = written.as_ref().map(|it| it.get_ref());
        for part in key.split('.') {
            let value = table.and_then(|it| it.get(part));
            comment = value.and_then(|it| comment_above(it.span().start)).or(comment);
            (table, default) = (value.and_then(|it| it.get_ref().as_table()), &default[part]);
            (schema["type"], schema["additionalProperties"]) = (json!("object"), json!(false));
            schema = &mut schema["properties"][part];
        }
        *schema = of_field(&field).into();
        (schema["default"], schema["description"]) =
            (default.clone(), json!(comment.unwrap_or_default()));
    }
    root["$schema"] = json!(schemars::consts::meta_schemas::DRAFT07);
    root["title"] = json!("Farstep: the server's settings");
    root.try_into().unwrap_or_default()
}

fn of_field(field: &Field) -> Schema {
    match field {
        Field::Duration(..) => json_schema!({ "type": "string", "pattern": duration::PATTERN }),
        Field::Count(_, least) => {
            json_schema!({ "type": "integer", "minimum": least.max(&1), "maximum": u32::MAX })
        }
        Field::AtMost(_, most) => {
            json_schema!({ "type": "integer", "minimum": 1, "maximum": most })
        }
        Field::Flag(_) => json_schema!({ "type": "boolean" }),
        Field::Path(_) | Field::Speech(_) => json_schema!({ "type": "string" }),
        Field::Proxies(_) => {
            json_schema!({ "type": ["array", "string"], "items": { "type": "string" } })
        }
    }
}

/// One comment may stand over several keys.
fn comment_above(offset: usize) -> Option<String> {
    let above = SHIPPED[..offset].rsplit_once('\n')?.0.split('\n').rev();
    let above = above.skip_while(|line| line.starts_with(char::is_alphabetic));
    let mut lines: Vec<_> = above.map_while(|line| line.trim_end().strip_prefix("# ")).collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join(" "))
}
