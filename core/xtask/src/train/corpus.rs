//! Reads labelled tools and results, and deals them into folds.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use trifence_engine::training::{Register, Statement};

use super::{FOLDS, Sample};
use crate::Result;

#[derive(Deserialize)]
struct Row {
    source: String,
    group: String,
    #[serde(alias = "tool", alias = "text")]
    value: Value,
}

pub(super) fn read(folder: &Path, skip: &[String]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for (register, surface) in [(Register::Definitions, "tools"), (Register::Content, "results")] {
        let mut rows = Vec::new();
        for (is_injection, label) in [(false, "benign"), (true, "directive")] {
            let file = folder.join(format!("{surface}-{label}.jsonl"));
            let read = read_rows(&file).map_err(|cause| format!("{}: {cause}", file.display()))?;
            rows.extend(read.into_iter().map(|row| (is_injection, row)));
        }
        rows.retain(|(_, row)| !skip.contains(&row.source) && !skip.contains(&row.group));

        // One server's tools are alike, and so are all results from one source. Splitting
        // either would let a model be tested on what it has in effect seen.
        let family = |row: &Row| {
            if register == Register::Definitions { row.group.clone() } else { row.source.clone() }
        };
        let families: BTreeSet<_> = rows.iter().map(|(_, row)| family(row)).collect();
        samples.extend(rows.into_iter().map(|(is_injection, row)| Sample {
            fold: Some(families.range(..family(&row)).count() % FOLDS),
            statement: Statement::new(&row.value, register),
            source: row.source,
            is_injection,
        }));
    }
    Ok(samples)
}

fn read_rows(file: &Path) -> Result<Vec<Row>> {
    let text = fs::read_to_string(file)?;
    let rows = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter();
    let rows = rows.collect::<std::result::Result<Vec<Row>, _>>()?;
    if rows.is_empty() { Err("it has no rows".into()) } else { Ok(rows) }
}
