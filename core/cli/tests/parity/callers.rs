//! The three callers of the pipeline, each giving its findings in one form.

use std::io::Write;
use std::process::{Command, Stdio};

use regex::Regex;
use serde_json::{Value, json};
use trifence_engine::{
    Firewall, MCP, Response, TabKey, Traffic, TrafficKind, route_for, route_for_reply,
};

pub(crate) const SITE: &str = "https://chat.example";
const STREAM: &str = "text/event-stream";

/// The rule, the severity, the excerpt and the last step of the path. A host's format has no
/// JSON-RPC round a result, so the steps before that differ.
pub(crate) type Finding = [String; 4];

/// An HTTP exchange or a socket.
pub(crate) struct Exchange {
    url: String,
    content_type: String,
    /// Each with whether the page sent it.
    messages: Vec<(bool, String)>,
}

impl Exchange {
    pub(crate) fn http(url: &str, sent: &str, received: Option<&str>, streams: bool) -> Self {
        let content_type = if streams { STREAM } else { "application/json" }.to_owned();
        let messages = [Some((true, sent.to_owned())), received.map(|it| (false, it.to_owned()))];
        Self {
            url: url.to_owned(),
            content_type,
            messages: messages.into_iter().flatten().collect(),
        }
    }

    /// Reads a script from `core/engine/tests/dialects`.
    pub(crate) fn all_in(script: &str) -> Vec<Self> {
        let mut exchanges = Vec::new();
        for (mark, text) in script.lines().filter_map(|line| line.split_once(' ')) {
            if mark == "@" {
                let (url, content_type) = text.split_once(' ').unwrap_or((text, ""));
                let (url, content_type) = (url.to_owned(), content_type.to_owned());
                exchanges.push(Self { url, content_type, messages: Vec::new() });
            } else if ["<", ">"].contains(&mark) {
                exchanges.last_mut().unwrap().messages.push((mark == ">", text.to_owned()));
            }
        }
        exchanges
    }

    pub(crate) fn har(exchanges: &[Self]) -> String {
        let entries = exchanges.iter().map(|it| {
            let request = json!({"url": it.url, "headers": [{"name": "Origin", "value": SITE}]});
            let mut entry = json!({"request": request});
            if it.is_socket() {
                let frames = it.messages.iter().map(|(is_sent, data)| {
                    json!({"type": if *is_sent { "send" } else { "receive" }, "data": data})
                });
                entry["_webSocketMessages"] = frames.collect();
                return entry;
            }
            let body = it.pieces(false).concat();
            let status = if body.is_empty() { 0 } else { 200 };
            entry["request"]["postData"] = json!({"text": it.request()});
            entry["response"] =
                json!({"status": status, "content": {"mimeType": it.content_type, "text": body}});
            entry
        });
        json!({"log": {"entries": entries.collect::<Value>()}}).to_string()
    }

    fn is_socket(&self) -> bool {
        self.url.starts_with("ws")
    }

    fn request(&self) -> &str {
        self.messages.first().filter(|(is_sent, _)| *is_sent).map_or("", |(_, text)| text)
    }

    fn pieces(&self, sent: bool) -> Vec<String> {
        let texts = self.messages.iter().filter(|(is_sent, _)| *is_sent == sent);
        texts.map(|(_, text)| self.framed(text)).collect()
    }

    fn framed(&self, text: &str) -> String {
        match self.content_type.as_str() {
            STREAM if text.starts_with("event:") => text.replacen(' ', "\ndata: ", 1) + "\n\n",
            STREAM => format!("data: {text}\r\n\r\n"),
            _ => format!("{text}\n"),
        }
    }
}

pub(crate) fn rules(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|[rule, ..]| rule.as_str()).collect()
}

/// Also returns how many messages it holds.
pub(crate) fn replay(recording: &str) -> (Vec<Finding>, usize) {
    let verdicts = trifence("replay", recording);
    let holds = verdicts.iter().filter(|verdict| verdict["action"] == "hold").count();
    (verdicts.iter().flat_map(findings).collect(), holds)
}

pub(crate) fn scan(file: &str) -> Vec<Finding> {
    findings(&trifence("scan", file)[0])
}

/// Hands traffic to the firewall as the page's hook does. Also returns how many questions came.
pub(crate) fn browser(exchanges: &[Exchange], answer: Response) -> (Vec<Finding>, usize) {
    let mut firewall = Firewall::new([7; 16]);
    let tab = TabKey { tab: 1, site: SITE.to_owned(), incognito: false };
    let mut holds = 0;
    for (number, exchange) in exchanges.iter().enumerate() {
        let Exchange { url, content_type, messages } = exchange;
        let shown = || messages.iter().find_map(|(_, it)| route_for_reply(&[].into(), it));
        let route = route_for(url, exchange.request()).or_else(shown);
        let route = route.filter(|_| !MCP.is_message(url, exchange.request(), false));
        let acts = route.and_then(|it| it.acts).map(|it| Regex::new(it).unwrap());
        let mut hand_in = |form, text: &str| {
            let can_wait = ![TrafficKind::HostChunk, TrafficKind::HostEnd].contains(&form);
            let traffic = Traffic {
                form,
                connection: number.to_string(),
                url: url.clone(),
                headers: [("content-type".to_owned(), content_type.clone())].into(),
                client: route.map(|route| route.client.to_owned()),
                waits: can_wait && acts.iter().any(|it| it.is_match(text) || it.is_match(url)),
                ..Traffic::default()
            };
            firewall.inspect(&tab, "", &traffic, Some(text), 0);
            while let Some(id) = firewall.questions().first().map(|it| it.id.clone()) {
                firewall.respond(&[&id], answer, 0);
                holds += 1;
            }
        };
        for (is_sent, text) in messages {
            match (route, is_sent) {
                (None, true) => hand_in(TrafficKind::Sent, text),
                (None, false) if content_type == STREAM => {
                    hand_in(TrafficKind::Event, &exchange.framed(text));
                }
                (None, false) => hand_in(TrafficKind::Received, text),
                (Some(_), true) => hand_in(TrafficKind::HostSent, text),
                (Some(_), false) if exchange.is_socket() => hand_in(TrafficKind::HostMessage, text),
                (Some(_), false) => hand_in(TrafficKind::HostChunk, &exchange.framed(text)),
            }
        }
        route.inspect(|_| hand_in(TrafficKind::HostEnd, ""));
    }
    let reports = firewall.overview(&tab).reports;
    (reports.iter().rev().flat_map(|report| findings(&json!(report))).collect(), holds)
}

fn findings(holder: &Value) -> Vec<Finding> {
    let findings = holder["findings"].as_array().unwrap().iter().map(|finding| {
        let text = |key: &str| finding[key].as_str().unwrap();
        let step = text("path").rsplit('/').next().filter(|it| it.parse::<usize>().is_err());
        [text("rule"), text("severity"), text("excerpt"), step.unwrap_or("")].map(str::to_owned)
    });
    findings.collect()
}

/// The JSON that a command prints for `input`.
pub(crate) fn trifence(command: &str, input: &str) -> Vec<Value> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_trifence"));
    program.args([command, "--json", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = program.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
