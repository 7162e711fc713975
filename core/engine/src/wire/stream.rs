//! Cuts a body that arrives in chunks into its frames. Any split of the bytes gives the same frames.

use std::io::Read;

use super::sse::SseEvent;

/// Of one frame, also after it is decompressed.
pub(crate) const MAX_FRAME: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    Events,
    Lines,
    /// Connect-RPC: a flag byte and a length before each message.
    Envelopes,
    Whole,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Piece {
    /// The name of a server-sent event.
    pub event: String,
    pub bytes: Vec<u8>,
}

/// A frame is too large, or cannot be decompressed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Broken;

pub(crate) struct Cutter {
    framing: Framing,
    buffer: Vec<u8>,
    /// Whether the last byte was a carriage return, whose line feed may be in the next chunk.
    after_return: bool,
}

impl Framing {
    pub(crate) fn of(content_type: &str) -> Self {
        let has = |word| content_type.to_ascii_lowercase().contains(word);
        match () {
            () if has("event-stream") => Self::Events,
            () if has("jsonl") || has("ndjson") => Self::Lines,
            () if has("connect+") => Self::Envelopes,
            () => Self::Whole,
        }
    }
}

impl Cutter {
    pub(crate) fn new(framing: Framing) -> Self {
        Self { framing, buffer: Vec::new(), after_return: false }
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) -> Result<Vec<Piece>, Broken> {
        let mut pieces = Vec::new();
        match self.framing {
            Framing::Events | Framing::Lines => {
                for byte in chunk {
                    pieces.extend(self.push_text(*byte));
                }
            }
            Framing::Whole => self.buffer.extend(chunk),
            Framing::Envelopes => {
                self.buffer.extend(chunk);
                let mut rest = self.buffer.as_slice();
                while let Some((&[flags, length @ ..], body)) = rest.split_first_chunk::<5>()
                    && let Some((message, next)) =
                        body.split_at_checked(u32::from_be_bytes(length) as usize)
                {
                    // The second bit marks the trailer, which is no message.
                    if flags & 2 == 0 {
                        pieces.push(Piece { event: String::new(), bytes: inflate(message)? });
                    }
                    rest = next;
                }
                self.buffer.drain(..self.buffer.len() - rest.len());
            }
        }
        if self.buffer.len() > MAX_FRAME {
            self.buffer = Vec::new();
            return Err(Broken);
        }
        Ok(pieces)
    }

    /// What is left when the body ends. Clients drop an unfinished event, and so does this.
    pub(crate) fn finish(&mut self) -> Option<Piece> {
        matches!(self.framing, Framing::Whole | Framing::Lines).then(|| self.take()).flatten()
    }

    fn push_text(&mut self, byte: u8) -> Option<Piece> {
        let is_second_half =
            std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n';
        match byte {
            _ if is_second_half => None,
            b'\r' | b'\n' if self.framing == Framing::Lines || self.buffer.ends_with(b"\n") => {
                self.take()
            }
            _ => {
                self.buffer.push(if byte == b'\r' { b'\n' } else { byte });
                None
            }
        }
    }

    fn take(&mut self) -> Option<Piece> {
        let mut piece = Piece { event: String::new(), bytes: std::mem::take(&mut self.buffer) };
        if self.framing == Framing::Events {
            let SseEvent { name, data, .. } =
                SseEvent::parse(&String::from_utf8_lossy(&piece.bytes));
            piece = Piece { event: name, bytes: data.into_bytes() };
        } else if self.framing == Framing::Lines {
            // Some servers pad their lines to flush them through proxies.
            piece.bytes.retain(|byte| *byte != 0);
        }
        Some(piece).filter(|it| !it.bytes.trim_ascii().is_empty())
    }
}

/// The bytes themselves, or what they hold if they are gzip.
pub(crate) fn inflate(bytes: &[u8]) -> Result<Vec<u8>, Broken> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.to_vec());
    }
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(bytes)
        .take(MAX_FRAME as u64 + 1)
        .read_to_end(&mut plain)
        .map_err(|_| Broken)?;
    if plain.len() > MAX_FRAME { Err(Broken) } else { Ok(plain) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cut<'a>(framing: Framing, chunks: impl Iterator<Item = &'a [u8]>) -> Vec<Piece> {
        let mut cutter = Cutter::new(framing);
        let mut pieces: Vec<_> = chunks.flat_map(|chunk| cutter.push(chunk).unwrap()).collect();
        pieces.extend(cutter.finish());
        pieces
    }

    #[test]
    fn every_line_ending_ends_an_event() {
        let pieces = cut(
            Framing::Events,
            [b"data: a\r\n\r\nevent: e\rdata: b\r\rdata: c\n\ndata: cut".as_slice()].into_iter(),
        );
        let texts: Vec<_> =
            pieces.iter().map(|it| (it.event.as_str(), it.bytes.as_slice())).collect();
        assert_eq!(texts, [("", b"a".as_slice()), ("e", b"b"), ("", b"c")]);
    }

    proptest! {
        #[test]
        fn any_split_gives_the_same_frames(text in "(data: |event: |é|😀|\r|\n|\r\n|\0|\0\0\0\0\x02|[a-c]){0,60}", size in 1..9_usize) {
            for framing in [Framing::Events, Framing::Lines, Framing::Envelopes, Framing::Whole] {
                prop_assert_eq!(cut(framing, text.as_bytes().chunks(size)), cut(framing, [text.as_bytes()].into_iter()));
            }
        }
    }
}
