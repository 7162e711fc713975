//! Generates what the extension needs from the engine.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use trifence_engine::{
    Administration, Case, Cause, Change, Command, ConnectorLabel, DomainRisk, Effect,
    GeneralChange, ImportPreview, Inventory, MCP, Preferences, Question, QuestionDetails,
    ReplyAddress, Response, RuleChange, RulePreview, SelfTest, TabStatus, Traffic, all_rules,
    routes, signs,
};
use ts_rs::{Config, TS};
use wasm_bindgen_cli_support::Bindgen;

use crate::Result;

pub(crate) fn run(wasm: &Path, out: &Path) -> Result {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name("engine").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).reset_state_function(true).generate(out)?;
    write_types(out)?;
    fs::write(out.join("routes.json"), serde_json::to_string(&routes().collect::<Vec<_>>())?)?;
    fs::write(out.join("signs.json"), serde_json::to_string(&signs().collect::<Vec<_>>())?)?;
    fs::write(out.join("mcp.json"), serde_json::to_string(&*MCP)?)?;
    write_rules(out)
}

/// One file for each type that crosses the boundary, and `types.ts` to gather them.
fn write_types(out: &Path) -> Result {
    let config = Config::new()
        .with_out_dir(out.join("types"))
        .with_large_int("number")
        .with_import_extension(Some("ts"));
    Administration::export_all(&config)?;
    Case::export_all(&config)?;
    Cause::export_all(&config)?;
    Change::export_all(&config)?;
    Command::export_all(&config)?;
    ConnectorLabel::export_all(&config)?;
    DomainRisk::export_all(&config)?;
    Effect::export_all(&config)?;
    GeneralChange::export_all(&config)?;
    Preferences::export_all(&config)?;
    ImportPreview::export_all(&config)?;
    Inventory::export_all(&config)?;
    Question::export_all(&config)?;
    QuestionDetails::export_all(&config)?;
    ReplyAddress::export_all(&config)?;
    Response::export_all(&config)?;
    RuleChange::export_all(&config)?;
    RulePreview::export_all(&config)?;
    SelfTest::export_all(&config)?;
    TabStatus::export_all(&config)?;
    Traffic::export_all(&config)?;

    let mut index = String::new();
    for file in fs::read_dir(config.out_dir())? {
        writeln!(index, "export type * from \"./types/{}\";", file?.file_name().display())?;
    }
    Ok(fs::write(out.join("types.ts"), index)?)
}

/// Each rule's explanation by its id, which the bundler adds to the English messages.
fn write_rules(out: &Path) -> Result {
    let rules: serde_json::Value = all_rules().map(|rule| (rule.id, rule.explanation)).collect();
    Ok(fs::write(out.join("rules.json"), rules.to_string())?)
}
