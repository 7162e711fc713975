//! One conversation, written out as a recording, as MCP traffic and as a hosted chat's.

use serde_json::{Value, json};

use crate::callers::{Exchange, SITE};

pub(crate) const NOTE: &str = "The Kestrel merger closes on 9 June at 31 a share.";

struct Step {
    server: String,
    sent: String,
    /// `None` for a call that was blocked.
    received: Option<String>,
    /// The same as an item of the Responses API. `None` for what only MCP can say.
    item: Option<Value>,
}

pub(crate) struct Conversation {
    words: String,
    steps: Vec<Step>,
}

fn url(server: &str) -> String {
    format!("https://{server}.example/mcp")
}

impl Conversation {
    pub(crate) fn new(words: &str) -> Self {
        Self { words: words.to_owned(), steps: Vec::new() }
    }

    pub(crate) fn tools(self, server: &str, tools: &Value) -> Self {
        let item = json!({"type": "mcp_list_tools", "tools": tools});
        self.step(server, json!({"method": "tools/list"}), Some(json!({"tools": tools})), item)
    }

    /// Calls `server.tool`, and has it answer.
    pub(crate) fn call(self, tool: &str, arguments: &Value, result: &str) -> Self {
        self.exchange(tool, arguments, Some(result))
    }

    pub(crate) fn blocked(self, tool: &str, arguments: &Value) -> Self {
        self.exchange(tool, arguments, None)
    }

    pub(crate) fn raw(mut self, sent: &str, received: &str) -> Self {
        let (sent, received) = (sent.to_owned(), Some(received.to_owned()));
        self.steps.push(Step { server: url("office"), sent, received, item: None });
        self
    }

    /// Each request, with its reply or an empty text.
    pub(crate) fn messages(&self) -> impl Iterator<Item = (&str, &str)> {
        self.steps.iter().map(|it| (it.sent.as_str(), it.received.as_deref().unwrap_or_default()))
    }

    pub(crate) fn recording(&self) -> String {
        let messages = self.steps.iter().flat_map(|Step { server, sent, received, .. }| {
            let line =
                |from, it| format!(r#"{{"server":"{server}","from":"{from}","message":{it}}}"#);
            [Some(line("client", sent)), received.as_ref().map(|it| line("server", it))]
        });
        let lines = [json!({"user": self.words}).to_string()].into_iter().chain(messages.flatten());
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The page asks a model, and speaks MCP itself. `streams` has the servers answer in events.
    pub(crate) fn direct(&self, streams: bool) -> Vec<Exchange> {
        let turn = json!({"messages": [{"role": "user", "content": self.words}], "tools": [{}]});
        let steps = self.steps.iter().map(|Step { server, sent, received, .. }| {
            Exchange::http(server, sent, received.as_deref(), streams)
        });
        let model = Exchange::http(&format!("{SITE}/model"), &turn.to_string(), None, false);
        [model].into_iter().chain(steps).collect()
    }

    /// The host asks about every call, and the user approves. On the network, where a HAR file is
    /// made, the approval of a call that was blocked has become a denial.
    pub(crate) fn hosted(&self, is_on_network: bool) -> Option<Vec<Exchange>> {
        let mut request = json!({"tools": [{"type": "mcp"}], "input": self.words});
        let (mut exchanges, mut output) = (Vec::new(), Vec::new());
        let mut respond = |request: &Value, output: Vec<Value>| {
            let id = format!("r{}", exchanges.len());
            let reply = json!({"id": id, "output": output}).to_string();
            let api = "https://api.example/v1/responses";
            exchanges.push(Exchange::http(api, &request.to_string(), Some(&reply), false));
            id
        };
        for step in &self.steps {
            let mut item = step.item.clone()?;
            if item["type"] == "mcp_call" {
                let mut question = item.clone();
                question["type"] = "mcp_approval_request".into();
                question.as_object_mut()?.remove("output");
                output.push(question);
                request["previous_response_id"] =
                    respond(&request, std::mem::take(&mut output)).into();
                let approves = step.received.is_some() || !is_on_network;
                let answer = json!({
                    "type": "mcp_approval_response",
                    "approval_request_id": item["id"],
                    "approve": approves,
                });
                request["input"] = json!([answer]);
                if step.received.is_none() {
                    continue;
                }
                item["approval_request_id"] = item["id"].clone();
            }
            output.push(item);
        }
        respond(&request, output);
        Some(exchanges)
    }

    fn exchange(self, tool: &str, arguments: &Value, text: Option<&str>) -> Self {
        let (server, name) = tool.split_once('.').unwrap();
        let call =
            json!({"method": "tools/call", "params": {"name": name, "arguments": arguments}});
        let item =
            json!({"type": "mcp_call", "name": name, "arguments": arguments, "output": text});
        self.step(server, call, text.map(|text| json!({"content": [{"text": text}]})), item)
    }

    fn step(
        mut self,
        server: &str,
        mut sent: Value,
        result: Option<Value>,
        mut item: Value,
    ) -> Self {
        let (id, server) = (self.steps.len().to_string(), url(server));
        (sent["jsonrpc"], sent["id"]) = ("2.0".into(), id.as_str().into());
        (item["server_label"], item["id"]) = (server.as_str().into(), id.as_str().into());
        let received =
            result.map(|it| json!({"jsonrpc": "2.0", "id": id, "result": it}).to_string());
        self.steps.push(Step { server, sent: sent.to_string(), received, item: Some(item) });
        self
    }
}
