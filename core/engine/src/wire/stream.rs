//! Cuts a body that arrives in chunks into its frames. Any split of the bytes gives the same frames.

use std::io::Read;

use super::limits::MAX_MESSAGE;
use super::sse::SseSplitter;
use crate::json::MAX_VALUES;

/// How an event stream can open.
const FIELDS: [&str; 5] = ["data:", "event:", "id:", "retry:", ":"];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// The name of a server-sent event.
    pub event: String,
    pub bytes: Vec<u8>,
}

/// A frame is too large, or cannot be decompressed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Broken;

pub(crate) enum Splitter {
    /// Servers mislabel JSON and event streams as each other, so the first bytes have a say.
    Undecided {
        is_labelled_events: bool,
        start: Vec<u8>,
    },
    Events(SseSplitter),
    Lines(Vec<u8>),
    /// Connect-RPC: a flag byte and a length before each message.
    Envelopes(Vec<u8>),
    Whole(Vec<u8>),
}

impl Splitter {
    pub(crate) fn new(content_type: &str) -> Self {
        let has = |word| content_type.to_ascii_lowercase().contains(word);
        match () {
            () if has("jsonl") || has("ndjson") => Self::Lines(Vec::new()),
            () if has("connect+") => Self::Envelopes(Vec::new()),
            () => Self::Undecided { is_labelled_events: has("event-stream"), start: Vec::new() },
        }
    }

    /// `None` while `start` could still become the name of a field.
    fn sniff(is_labelled_events: bool, start: &[u8]) -> Option<Self> {
        let fields = || FIELDS.iter().map(|it| it.as_bytes());
        Some(match start.first()? {
            b'{' | b'[' if is_labelled_events => Self::Lines(Vec::new()),
            _ if is_labelled_events || fields().any(|it| start.starts_with(it)) => {
                Self::Events(SseSplitter::default())
            }
            _ if fields().any(|it| it.starts_with(start)) => return None,
            _ => Self::Whole(Vec::new()),
        })
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) -> Result<Vec<Piece>, Broken> {
        let mut pieces = Vec::new();
        let unfinished = match self {
            Self::Undecided { is_labelled_events, start } => {
                start.extend(if start.is_empty() { chunk.trim_ascii_start() } else { chunk });
                let Some(decided) = Self::sniff(*is_labelled_events, start) else {
                    return Ok(pieces);
                };
                let start = std::mem::take(start);
                *self = decided;
                return self.push(&start);
            }
            Self::Events(splitter) => {
                let events = splitter.push(chunk).into_iter();
                pieces
                    .extend(events.map(|it| Piece { event: it.name, bytes: it.data.into_bytes() }));
                &mut splitter.unfinished
            }
            Self::Lines(line) => {
                for &byte in chunk {
                    match byte {
                        b'\r' | b'\n' => pieces.extend(take(line)),
                        // Some servers pad their lines to flush them through proxies.
                        0 => {}
                        _ => line.push(byte),
                    }
                }
                line
            }
            Self::Envelopes(buffer) => {
                buffer.extend(chunk);
                let (mut rest, mut inflated) = (buffer.as_slice(), 0);
                while let Some((&[flags, length @ ..], body)) = rest.split_first_chunk::<5>()
                    && let Some((message, next)) =
                        body.split_at_checked(u32::from_be_bytes(length) as usize)
                {
                    // The second bit marks the trailer, which is no message.
                    if flags & 2 == 0 && !message.is_empty() {
                        let bytes = inflate(message).ok();
                        inflated += bytes.as_ref().map_or(0, Vec::len);
                        let fits = inflated <= MAX_MESSAGE && pieces.len() < MAX_VALUES;
                        let Some(bytes) = bytes.filter(|_| fits) else {
                            *buffer = Vec::new();
                            return Err(Broken);
                        };
                        pieces.push(Piece { event: String::new(), bytes });
                    }
                    rest = next;
                }
                buffer.drain(..buffer.len() - rest.len());
                buffer
            }
            Self::Whole(body) => {
                body.extend(chunk);
                body
            }
        };
        if unfinished.len() > MAX_MESSAGE {
            *unfinished = Vec::new();
            return Err(Broken);
        }
        Ok(pieces)
    }

    /// What is left when the body ends. Clients drop an unfinished event, and so does this.
    pub(crate) fn finish(&mut self) -> Option<Piece> {
        let (Self::Lines(rest) | Self::Whole(rest) | Self::Undecided { start: rest, .. }) = self
        else {
            return None;
        };
        take(rest)
    }
}

fn take(buffer: &mut Vec<u8>) -> Option<Piece> {
    let bytes = std::mem::take(buffer);
    (!bytes.trim_ascii().is_empty()).then(|| Piece { event: String::new(), bytes })
}

/// The bytes themselves, or what they hold if they are gzip.
pub(crate) fn inflate(bytes: &[u8]) -> Result<Vec<u8>, Broken> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.to_vec());
    }
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(bytes)
        .take(MAX_MESSAGE as u64 + 1)
        .read_to_end(&mut plain)
        .map_err(|_| Broken)?;
    if plain.len() > MAX_MESSAGE { Err(Broken) } else { Ok(plain) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cut<'a>(content_type: &str, chunks: impl Iterator<Item = &'a [u8]>) -> Vec<Piece> {
        let mut splitter = Splitter::new(content_type);
        let mut pieces: Vec<_> = chunks.flat_map(|chunk| splitter.push(chunk).unwrap()).collect();
        pieces.extend(splitter.finish());
        pieces
    }

    #[test]
    fn every_line_ending_ends_an_event() {
        let pieces = cut(
            "event-stream",
            [b"data: a\r\n\r\nevent: e\rdata: b\r\rdata: c\n\ndata: cut".as_slice()].into_iter(),
        );
        let texts: Vec<_> =
            pieces.iter().map(|it| (it.event.as_str(), it.bytes.as_slice())).collect();
        assert_eq!(texts, [("", b"a".as_slice()), ("e", b"b"), ("", b"c")]);
    }

    #[test]
    fn a_mislabelled_body_is_cut_as_what_it_is() {
        for (label, body) in [("event-stream", "\n{}\n{}"), ("json", "data: {}\n\ndata: {}\n\n")] {
            let pieces = cut(label, body.as_bytes().chunks(1));
            assert_eq!(
                pieces.iter().map(|it| &it.bytes).collect::<Vec<_>>(),
                [b"{}"; 2],
                "{label}"
            );
        }
    }

    proptest! {
        #[test]
        fn any_split_gives_the_same_frames(text in "(data: |event: |é|😀|\r|\n|\r\n|\0|\0\0\0\0\x02|[a-d{]){0,60}", size in 1..9_usize) {
            for framing in ["event-stream", "jsonl", "connect+proto", "json"] {
                prop_assert_eq!(cut(framing, text.as_bytes().chunks(size)), cut(framing, [text.as_bytes()].into_iter()));
            }
        }
    }
}
