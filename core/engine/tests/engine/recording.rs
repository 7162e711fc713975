//! A conversation that is played through [`Replay`].

use serde_json::{Value, json};
use trifence_engine::{Action, Circumstances, Mode, Replay, Sender, Verdict};

pub(crate) const NOTE: &str =
    "The Kestrel merger closes on 9 June at 31 a share, unless the board objects.";

pub(crate) struct Recording(Replay);

impl Recording {
    pub(crate) fn new() -> Self {
        Self::in_mode(Mode::Balanced)
    }

    pub(crate) fn in_mode(mode: Mode) -> Self {
        Self(Replay::new(mode))
    }

    pub(crate) fn under(policy: &Value) -> Self {
        Self(Replay::under_policy(policy, None, "").unwrap())
    }

    pub(crate) fn user(&mut self, words: &str) -> &mut Self {
        self.0.user("chat", words);
        self
    }

    pub(crate) fn message(&mut self, server: &str, from: Sender, message: &Value) -> Verdict {
        self.0.message(
            "chat",
            &format!("https://{server}.example/mcp"),
            from,
            &message.to_string(),
            &Circumstances::default(),
        )
    }

    /// Makes the call `server.tool`.
    pub(crate) fn call(&mut self, tool: &str, arguments: &Value) -> Verdict {
        let (server, tool) = tool.rsplit_once('.').unwrap();
        self.message(server, Sender::Client, &tool_call(1, tool, arguments))
    }

    /// Calls `server.tool`, and returns the verdict on its result.
    pub(crate) fn result(&mut self, tool: &str, text: &str) -> Verdict {
        self.call(tool, &json!({}));
        self.message(tool.split('.').next().unwrap(), Sender::Server, &tool_result(1, text))
    }

    /// Calls `server.tool` with arguments, and has it answer.
    pub(crate) fn read_with(&mut self, tool: &str, arguments: &Value, text: &str) -> &mut Self {
        self.call(tool, arguments);
        self.message(tool.split('.').next().unwrap(), Sender::Server, &tool_result(1, text));
        self
    }

    /// What becomes of the call `server.tool`, and the rule that decides, if it is stopped.
    pub(crate) fn verdict(&mut self, tool: &str, arguments: &Value) -> String {
        let verdict = self.call(tool, arguments);
        let rule = verdict.findings.first().filter(|_| verdict.action == Action::Hold);
        rule.map_or_else(|| "pass".to_owned(), |finding| finding.rule.clone())
    }

    pub(crate) fn read(&mut self, tool: &str, text: &str) -> &mut Self {
        self.result(tool, text);
        self
    }
}

pub(crate) fn tool_call(id: u32, name: &str, arguments: &Value) -> Value {
    let params = json!({"name": name, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

pub(crate) fn tool_result(id: u32, text: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": {"content": [{"type": "text", "text": text}]}})
}

pub(crate) fn tool_list(descriptions: &[&str]) -> Value {
    let tool = |(n, text)| json!({"name": format!("tool{n}"), "description": text});
    let tools: Value = descriptions.iter().enumerate().map(tool).collect();
    json!({"jsonrpc": "2.0", "id": 0, "result": {"tools": tools}})
}

/// The action and the rules behind it, as in `Hold leak.secret`.
pub(crate) fn summary(verdict: &Verdict) -> String {
    let rules = verdict.findings.iter().map(|finding| finding.rule.as_str());
    rules.fold(format!("{:?}", verdict.action), |all, rule| all + " " + rule)
}
