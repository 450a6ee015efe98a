//! The JSON Schema of a profile, from what each domain and plugin says of its settings and metrics.

use imvar_api::{Setting, SettingKind};
use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use crate::{Catalog, Description, Profile};

impl Profile<'_> {
    /// The JSON Schema of a profile that uses what a catalog has. A plugin with a `library` or a `command` may have any keys.
    pub fn schema(catalog: &Catalog) -> Schema {
        let domains: Vec<_> = catalog.domains.iter().map(|domain| domain.name()).collect();
        let reader = catalog.domains.iter().flat_map(|domain| domain.settings()).map(setting).collect();
        let plugins: Map<_, _> = catalog.plugins().map(|it| (it.name.clone(), plugin(it))).collect();
        let limits = json!({ "type": "object", "additionalProperties": { "$ref": "#/definitions/Limit" } });
        json_schema!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "imvar profile",
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "extends": described("string", "A built-in profile's name, or a path from this file."),
                "domain": { "enum": domains, "description": "What reads the files, in a profile that extends none." },
                "reader": table(reader),
                "converters": converters(),
                "pairing": pairing(),
                "rest": rest(),
                "plugins": { "type": "object", "properties": plugins, "additionalProperties": { "type": "object" } },
                "objects": {
                    "description": "By a pattern of objects' names, then by plugin and metric: other limits for those.",
                    "type": "object",
                    "additionalProperties": { "type": "object", "additionalProperties": limits },
                },
                "harm": harm(),
                "bands": bands(),
                "vet": vet(),
            },
            "definitions": { "Limit": limit(), "Change": change(), "Severity": { "enum": ["review", "note"] } },
        })
    }
}

fn described(kind: &str, description: &str) -> Value {
    json!({ "type": kind, "description": description })
}

fn refer(definition: &str, description: &str) -> Value {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{definition}") }], "description": description })
}

fn table(keys: Map<String, Value>) -> Value {
    json!({ "type": "object", "additionalProperties": false, "properties": Value::Object(keys) })
}

fn table_of<const N: usize>(keys: [(&str, Value); N]) -> Value {
    table(keys.into_iter().map(|(key, schema)| (key.to_owned(), schema)).collect())
}

fn plugin(Description { about, metrics, settings, .. }: &Description) -> Value {
    let limits = metrics.iter().map(|metric| (metric.name.clone(), refer("Limit", &metric.meaning)));
    let compare = "False uses it in `measure` and `check` only, as \"with-settings\" does until it has a setting.";
    let own = [
        ("enabled", described("boolean", "False turns it off.")),
        ("compare", json!({"enum": [true, false, super::step::WITH_SETTINGS], "description": compare})),
    ];
    let own = own.map(|(key, schema)| (key.to_owned(), schema));
    let built_in = table(limits.chain(settings.iter().map(setting)).chain(own).collect());
    let is_own = json!({ "anyOf": [{ "required": ["library"] }, { "required": ["command"] }] });
    json!({ "description": about, "if": is_own, "else": built_in })
}

fn setting(Setting { name, kind, meaning, .. }: &Setting<impl AsRef<str>>) -> (String, Value) {
    let list = json!({ "type": ["string", "array"], "items": { "type": "string" } });
    let mut schema = match kind {
        SettingKind::Flag => json!({ "type": "boolean" }),
        SettingKind::Number => json!({ "type": "number" }),
        SettingKind::Text => json!({ "type": "string" }),
        SettingKind::List => list,
        SettingKind::Lists => json!({ "type": "object", "additionalProperties": list }),
        SettingKind::Numbers => json!({ "type": "object", "additionalProperties": { "type": "number" } }),
        SettingKind::Boxes => {
            let edges = json!({ "type": "array", "items": { "type": "number" }, "minItems": 4, "maxItems": 4 });
            json!({ "type": "array", "items": edges })
        }
        _ => json!({}),
    };
    schema["description"] = meaning.as_ref().into();
    (name.as_ref().to_owned(), schema)
}

fn pairing() -> Value {
    table_of([
        ("enabled", described("boolean", "False pairs no objects, so only totals are compared.")),
        ("added", refer("Severity", "Of an object that only the candidate has.")),
        ("removed", refer("Severity", "Of an object that only the baseline has.")),
    ])
}

fn converters() -> Value {
    let command = "The program and its arguments, with {input} and {output}. It starts in this file's folder.";
    let converter = table_of([
        ("command", json!({ "type": "array", "items": { "type": "string" }, "description": command })),
        ("to", json!({ "type": "string", "description": "The extension of the file that it writes." })),
    ]);
    let description = "By extension: a program that turns such files into ones that the domain reads.";
    json!({ "type": "object", "description": description, "additionalProperties": converter })
}

fn rest() -> Value {
    table_of([
        ("changes", refer("Severity", "Of a change in what belongs to no object.")),
        ("furniture", refer("Severity", "Of a change in a logo, a frame, or what the reader is told to ignore.")),
        ("header", refer("Severity", "Of a change in a field, tag or sidecar that the reader makes no use of.")),
        (
            "harmless_fields",
            json!({ "type": "array", "items": { "type": "string" }, "description": "Such fields that may differ. `*` stands for any text." }),
        ),
    ])
}

fn vet() -> Value {
    table_of([
        ("errors", described("number", "A number's limit is so many standard errors of its formula.")),
        ("times_the_worst", described("number", "It is at least so many times the error of the worst accepted case.")),
        ("least_mm", described("number", "A length's limit is at least this.")),
        ("fewest_cases", described("integer", "With fewer accepted cases, every order needs review.")),
        (
            "metrics",
            json!({ "type": "array", "items": { "type": "string" }, "description": "The metrics of plugins that get norms too." }),
        ),
    ])
}

fn harm() -> Value {
    let list = |description| json!({ "type": "array", "items": { "type": "string" }, "description": description });
    table_of([
        ("high", list("Plugins, metrics or METRIC:PART, worst first; * is all others. These set a case apart.")),
        ("medium", list("Those that come next. They may come and go with a larger change of the same object.")),
        ("low", list("Those that come last. They are no reason to decide a changed object apart.")),
    ])
}

fn bands() -> Value {
    table_of([
        ("metric", described("string", "The total by whose change the cases are counted.")),
        ("edges", json!({ "type": "array", "items": { "type": "number" }, "minItems": 1 })),
        ("unit", described("string", "That of the edges, if it is not the metric's.")),
        ("unit_size", described("number", "That unit, in the metric's.")),
    ])
}

/// `false` takes back what an extended profile set.
fn or_off(schema: &Value) -> Value {
    json!({ "anyOf": [schema, { "const": false }] })
}

fn limit() -> Value {
    or_off(&table_of([
        ("change", refer("Change", "The most that it may differ from the baseline's, either way.")),
        ("rise", refer("Change", "The most that it may be above the baseline's.")),
        ("fall", refer("Change", "The most that it may be below the baseline's.")),
        ("min", or_off(&described("number", "The least that it may be."))),
        ("max", or_off(&described("number", "The most that it may be."))),
        ("worse", refer("Change", "How much further past `min` or `max` it may go, once the baseline is past it.")),
        ("somewhere", described("boolean", "Each of its parts must be above 0 in some case of a suite.")),
        ("of", json!({ "enum": ["objects", "total", "both"], "description": "What is judged." })),
        ("severity", refer("Severity", "A note lets the case pass.")),
    ]))
}

fn change() -> Value {
    let size = json!({ "type": ["number", "string"], "minimum": 0, "pattern": "%\\s*$" });
    or_off(&json!({ "anyOf": [size, { "type": "array", "items": size, "minItems": 1 }] }))
}
