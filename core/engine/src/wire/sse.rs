//! One server-sent event. The page cuts streams at blank lines, so no state is kept here and a
//! worker restart in mid-stream loses nothing.

pub(crate) struct SseEvent {
    pub name: String,
    pub data: String,
    /// The lines other than `data`, which a rewrite must keep: clients resume from `id`.
    pub(super) other_lines: Vec<String>,
}

impl SseEvent {
    pub(crate) fn parse(text: &str) -> Self {
        let mut name = "";
        let mut data = Vec::new();
        let mut other_lines = Vec::new();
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
                other_lines.push(line.to_owned());
            }
        }
        Self { name: name.to_owned(), data: data.join("\n"), other_lines }
    }

    /// This event with other data.
    pub(crate) fn with_data(&self, data: &str) -> String {
        let data_lines = data.split('\n').map(|line| format!("data: {line}"));
        let lines: Vec<_> = self.other_lines.iter().cloned().chain(data_lines).collect();
        lines.join("\n") + "\n\n"
    }
}

/// The data of each event in a whole stream, also of a last one that no blank line ends.
pub fn data_of_events(stream: &str) -> Vec<String> {
    let stream = stream.replace("\r\n", "\n").replace('\r', "\n");
    let events = stream.split("\n\n").map(SseEvent::parse);
    events
        .filter(|event| event.name != "endpoint" && !event.data.trim().is_empty())
        .map(|event| event.data)
        .collect()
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
