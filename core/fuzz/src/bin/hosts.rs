//! Stream framing, socket.io, Connect and every dialect. The input is a script like those in
//! `core/engine/tests/dialects`, in which all that follows `!` at a line's start is a raw chunk.
#![no_main]

use base64::prelude::*;
use trifence_engine::{Traffic, TrafficKind, route_for};
use trifence_fuzz::Tab;

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let mut tab = Tab::default();
    let mut traffic = Traffic::default();
    let raw = script.windows(2).position(|it| it == b"\n!").unwrap_or(script.len());
    let (lines, raw) = script.split_at(raw);
    for line in lines.split(|byte| *byte == b'\n').chain([raw]) {
        let Some((mark, bytes)) = line.split_at_checked(2) else { continue };
        let text = String::from_utf8_lossy(bytes);
        if mark == b"@ " {
            let (url, content_type) = text.split_once(' ').unwrap_or((&text, ""));
            traffic = Traffic {
                url: url.into(),
                connection: url.into(),
                headers: [("content-type".into(), content_type.into())].into(),
                ..Traffic::default()
            };
        }
        let route = || Some(route_for(&traffic.url, &text)?.client.to_owned());
        traffic.client = traffic.client.clone().or_else(route);
        let is_stream = traffic.headers.values().any(|it| it == "text/event-stream");
        let pieces = match mark {
            b"@ " => Vec::new(),
            b"> " => vec![(TrafficKind::HostSent, bytes.to_vec())],
            b"< " if traffic.url.starts_with("ws") => {
                vec![(TrafficKind::HostMessage, bytes.to_vec())]
            }
            b"< " if is_stream => {
                vec![(TrafficKind::HostChunk, [b"data: ", bytes, b"\n\n"].concat())]
            }
            b"< " => {
                vec![(TrafficKind::HostChunk, bytes.to_vec()), (TrafficKind::HostEnd, Vec::new())]
            }
            _ => vec![(TrafficKind::HostChunk, bytes.to_vec())],
        };
        for (form, bytes) in pieces {
            (traffic.form, traffic.waits, traffic.is_base64) =
                (form, form != TrafficKind::HostChunk, true);
            tab.take(&traffic, &BASE64_STANDARD.encode(bytes));
        }
    }
    tab.restart();
});
