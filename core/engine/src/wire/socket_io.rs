//! Socket.IO's packets. A socket's message is one, and a body in polling any number.

use serde_json::{Value, json};

use crate::json::{parse, set, text};

pub(super) const EVENT: &str = "42";
pub(super) const ACK: &str = "43";
const SEPARATOR: char = '\x1e';

/// The packets that have arguments, each as its `kind`, the `number` by which it is acknowledged,
/// and its `values`.
pub(super) fn packets(bytes: &[u8]) -> Value {
    String::from_utf8_lossy(bytes).split(SEPARATOR).filter_map(packet).collect()
}

/// A message in which `edit` has changed the packets that it wants to.
pub(super) fn rewritten(bytes: &[u8], edit: impl Fn(&mut Value) -> Option<()>) -> String {
    let edited = |original: &str| {
        let mut packet = packet(original)?;
        edit(&mut packet)?;
        let (kind, number) = (text(&packet, "/kind")?, text(&packet, "/number")?);
        Some(format!("{kind}{number}{}", packet.get("values")?))
    };
    let message = String::from_utf8_lossy(bytes);
    let all = message.split(SEPARATOR).map(|it| edited(it).unwrap_or_else(|| it.to_owned()));
    all.collect::<Vec<_>>().join(&SEPARATOR.to_string())
}

fn packet(text: &str) -> Option<Value> {
    let (head, values) = text.split_at_checked(text.find('[')?)?;
    let (kind, number) = head.split_at_checked(2)?;
    let mut packet = json!({"kind": kind, "number": number});
    set(&mut packet, "values", parse(values.as_bytes())?);
    Some(packet)
}
