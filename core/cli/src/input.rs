//! Reads the files that a person names.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;

use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

use crate::Result;

/// `-` is standard input.
pub(crate) fn read(file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if file == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = std::fs::read(file)?;
    }
    Ok(trifence_engine::decode(&bytes)?)
}

/// JSON as people edit it, with comments and trailing commas.
pub(crate) fn edited_json(text: &str) -> Result<Value> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options);
    let parsed = parsed.map_err(|cause| format!("it is not valid JSON: {cause}"))?;
    let value = parsed.value.ok_or("it is empty")?;
    match repeated_key(&value) {
        Some(key) => {
            Err(format!("it has the key {key} twice in one object, and one would be lost").into())
        }
        None => Ok(value.into()),
    }
}

fn repeated_key<'a>(value: &'a ast::Value) -> Option<&'a str> {
    match value {
        ast::Value::Array(array) => array.elements.iter().find_map(repeated_key),
        ast::Value::Object(object) => {
            let mut seen = BTreeSet::new();
            object.properties.iter().find_map(|it| {
                let key = it.name.as_str();
                // People write comments as `"//": "…"`.
                if seen.insert(key) || key == "//" { repeated_key(&it.value) } else { Some(key) }
            })
        }
        _ => None,
    }
}
