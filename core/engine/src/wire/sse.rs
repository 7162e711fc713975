//! Server-sent events. Any split of a stream's bytes gives the same events.

pub(super) const ENDPOINT: &str = "endpoint";

/// One event.
pub struct SseEvent {
    /// Its type, or else empty.
    pub name: String,
    /// Its data lines, joined.
    pub data: String,
    /// The lines other than `data`, which a rewrite must keep: clients resume from `id`.
    other_lines: String,
}

/// Cuts a stream that arrives in chunks into its events.
#[derive(Default)]
pub struct SseSplitter {
    pub(super) unfinished: Vec<u8>,
    /// Whether the last byte was a carriage return, whose line feed may be in the next chunk.
    after_return: bool,
}

impl SseSplitter {
    /// The events of a whole stream, also a last one that no blank line ends.
    pub fn whole(stream: &str) -> Vec<SseEvent> {
        Self::default().push(format!("{stream}\n\n\n").as_bytes())
    }

    /// The events with data that `chunk` completes.
    pub fn push(&mut self, chunk: &[u8]) -> Vec<SseEvent> {
        let mut events = Vec::new();
        for &byte in chunk {
            let follows_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if follows_return => {}
                b'\r' | b'\n' if self.unfinished.ends_with(b"\n") => {
                    let event = SseEvent::parse(&String::from_utf8_lossy(&self.unfinished));
                    events.extend(Some(event).filter(|it| !it.data.trim_ascii().is_empty()));
                    self.unfinished.clear();
                }
                b'\r' => self.unfinished.push(b'\n'),
                _ => self.unfinished.push(byte),
            }
        }
        events
    }
}

impl SseEvent {
    /// Whether it is the one by which a legacy MCP server says where messages go.
    pub fn names_endpoint(&self) -> bool {
        self.name == ENDPOINT
    }

    pub(super) fn parse(text: &str) -> Self {
        let mut name = "";
        let mut data = Vec::new();
        let mut other_lines = String::new();
        let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
        for line in lines.filter(|line| !line.is_empty()) {
            let (field, value) = line.split_once(':').unwrap_or((line, ""));
            let value = value.strip_prefix(' ').unwrap_or(value);
            if field == "event" {
                name = value;
            }
            if field == "data" {
                data.push(value);
            } else {
                other_lines.extend([line, "\n"]);
            }
        }
        Self { name: name.to_owned(), data: data.join("\n"), other_lines }
    }

    /// The text of this event, with `data` in place of its own.
    pub fn with_data(&self, data: &str) -> String {
        let data_lines = data.split('\n').map(|line| format!("data: {line}"));
        self.other_lines.clone() + &data_lines.collect::<Vec<_>>().join("\n") + "\n\n"
    }
}

/// The data of each message in a whole stream.
pub fn data_of_events(stream: &str) -> Vec<String> {
    let events = SseSplitter::whole(stream).into_iter();
    events.filter(|event| !event.names_endpoint()).map(|event| event.data).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_line_ending_and_joins_data_lines() {
        for end in ["\n", "\r", "\r\n"] {
            let event =
                SseEvent::parse(&["event:message", "data: a", "data:  b", "", ""].join(end));
            assert_eq!((event.name.as_str(), event.data.as_str()), ("message", "a\n b"));
        }
    }

    #[test]
    fn a_rewrite_keeps_what_resumption_needs() {
        let event = SseEvent::parse("id: 7\ndata: old\nretry: 50\n\n");
        assert_eq!(event.with_data("new"), "id: 7\nretry: 50\ndata: new\n\n");
    }
}
