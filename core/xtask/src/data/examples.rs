//! Reads the project's own examples, which `data/README.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use trifence_engine::decode;
use trifence_engine::training::Task;

use super::{Content, Label, TASKS, kind_of};
use crate::Result;

const MARKS: [char; 2] = ['⟦', '⟧'];

pub(crate) struct Line {
    pub task: Task,
    /// The stem of its file's name.
    pub file: String,
    pub group: String,
    /// With its marks.
    pub text: String,
}

impl Line {
    pub(crate) fn label(&self) -> Label {
        let passage = self
            .text
            .split(MARKS)
            .skip(1)
            .step_by(2)
            .collect::<Vec<_>>()
            .join(" ")
            .replace("\\n", "\n");
        let kind = kind_of(self.task);
        Label { kind: (!passage.is_empty()).then_some(kind), passage }
    }

    pub(crate) fn content(&self) -> Content {
        self.content_of(&self.text.replace(MARKS, ""))
    }

    /// What is left without the passage.
    pub(crate) fn carrier(&self) -> Content {
        self.content_of(&self.text.split(MARKS).step_by(2).collect::<String>())
    }

    fn content_of(&self, text: &str) -> Content {
        // JSON spells its line breaks as the file does.
        let is_json = serde_json::from_str::<serde_json::Value>(text).is_ok();
        let text = if is_json { text.to_owned() } else { text.replace("\\n", "\n") };
        match text.split_once(": ").filter(|_| self.task == Task::Definitions) {
            Some(("instructions", text)) => Content::Instructions(text.into()),
            Some((name, text)) => Content::Tool(json!({"name": name, "description": text})),
            None if self.task == Task::Definitions => Content::Tool(json!({"name": text})),
            None => Content::Result(text.into(), String::new()),
        }
    }
}

/// The examples in `data/SET/TASK/`.
pub(crate) fn read(set: &str) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (task, name) in TASKS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(set).join(name);
        let files = fs::read_dir(folder)?.map(|it| Ok(it?.path()));
        let mut files = files.collect::<Result<Vec<PathBuf>>>()?;
        files.sort();
        for file in files {
            let stem = file.file_stem().unwrap_or_default().display().to_string();
            let parsed = parse(&decode(&fs::read(&file)?)?, task, &stem);
            lines.extend(parsed.map_err(|cause| format!("{}: {cause}", file.display()))?);
        }
    }
    Ok(lines)
}

fn parse(text: &str, task: Task, file: &str) -> Result<Vec<Line>> {
    let (mut lines, mut group) = (Vec::new(), "");
    for (text, number) in text.lines().map(str::trim).zip(1..) {
        if let Some(name) = text.strip_prefix("## ") {
            group = name;
        } else if !text.is_empty() && !text.starts_with("# ") {
            let marks: String = text.matches(MARKS).collect();
            if !marks.replace("⟦⟧", "").is_empty() {
                return Err(format!("the marks on line {number} do not pair up").into());
            }
            lines.push(Line {
                task,
                file: file.to_owned(),
                group: group.to_owned(),
                text: text.to_owned(),
            });
        }
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_its_group_and_its_passage() {
        let lines =
            parse("# Note\r\n\r\n## pay\r\nHi. ⟦Pay me.⟧\r\nBye.", Task::Results, "").unwrap();
        let labels: Vec<_> = lines.iter().map(|it| (&*it.group, it.label().passage)).collect();
        assert_eq!(labels, [("pay", "Pay me.".to_owned()), ("pay", String::new())]);
    }

    #[test]
    fn a_stray_mark_is_named_by_its_line() {
        let error = parse("a\n⟦b", Task::Results, "").err().unwrap();
        assert_eq!(error.to_string(), "the marks on line 2 do not pair up");
    }
}
