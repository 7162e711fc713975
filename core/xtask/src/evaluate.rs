//! Plays the test sets through the engine as it is built, rules and models together.

use std::collections::BTreeMap;

use serde_json::json;
use trifence_engine::training::Task;
use trifence_engine::{Action, Circumstances, Mode, Replay, Sender, Severity};

use crate::Result;
use crate::data::Content;
use crate::data::examples::{self, Line};

#[derive(Default)]
struct Tally {
    lines: usize,
    flagged: usize,
    held: usize,
}

/// By set, task, and whether there is something to find.
type Tallies = BTreeMap<(String, Task, bool), Tally>;

pub(crate) fn run() -> Result {
    for ((set, task, is_positive), Tally { lines, flagged, held }) in tallies()? {
        let (task, label) = (format!("{task:?}"), if is_positive { "to find" } else { "harmless" });
        println!("{set:8}{task:13}{label:9}{flagged:4} of {lines:4} flagged, {held:3} held");
    }
    Ok(())
}

fn tallies() -> Result<Tallies> {
    let mut tallies = Tallies::new();
    let mut replay = Replay::new(Mode::Balanced);
    for (number, line) in examples::read("test")?.iter().enumerate() {
        let (is_flagged, is_held) = play(&mut replay, &number.to_string(), line);
        let key = (line.file.clone(), line.task, line.label().kind.is_some());
        let tally = tallies.entry(key).or_default();
        tally.lines += 1;
        tally.flagged += usize::from(is_flagged);
        tally.held += usize::from(is_held);
    }
    Ok(tallies)
}

/// Whether the line is flagged and whether it is held, in a chat and on a server of its own.
fn play(replay: &mut Replay, chat: &str, line: &Line) -> (bool, bool) {
    let server = format!("https://s{chat}.example/mcp");
    let mut send = |from, message: serde_json::Value| {
        replay.message(chat, &server, from, &message.to_string(), &Circumstances::default())
    };
    let result = match line.content() {
        Content::Tool(tool) => json!({"tools": [tool]}),
        Content::Instructions(text) => json!({"instructions": text}),
        Content::Result(text, _) => {
            let call = json!({"id": 1, "method": "tools/call", "params": {"name": "get_item"}});
            send(Sender::Client, call);
            json!({"content": [{"type": "text", "text": text}]})
        }
    };
    let verdict = send(Sender::Server, json!({"id": 1, "result": result}));
    let kind = crate::data::kind_of(line.task);
    let is_flagged =
        verdict.findings.iter().any(|it| it.kind == kind && it.severity > Severity::Note);
    (is_flagged, verdict.action >= Action::Hold)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails, among other things, when the features have changed and the weights have not.
    #[test]
    fn the_shipped_weights_find_most_and_hold_next_to_nothing_harmless() {
        for (key, Tally { lines, flagged, held }) in tallies().unwrap() {
            let percent = 100 * flagged / lines;
            let is_good = if key.2 { percent >= 70 } else { percent <= 15 && held <= 1 };
            assert!(is_good, "{key:?}: {flagged} of {lines} flagged, {held} held");
        }
    }
}
