//! Protobuf without its schema, so that the generic reader can go through it as through JSON.

use prost::encoding::{WireType, decode_key, decode_varint};
use serde_json::{Map, Value};

use crate::json::MAX_VALUES;

const MAX_DEPTH: u8 = 16;

/// An object by field number, with a list for a field that repeats. `None` for broken bytes.
pub(super) fn outline(bytes: &[u8]) -> Option<Value> {
    let mut room = MAX_VALUES;
    message(bytes, 0, &mut room)
}

fn message(mut bytes: &[u8], depth: u8, room: &mut usize) -> Option<Value> {
    let mut fields = Map::new();
    while !bytes.is_empty() {
        *room = room.checked_sub(1)?;
        let (number, kind) = decode_key(&mut bytes).ok()?;
        let value = match kind {
            WireType::Varint => decode_varint(&mut bytes).ok()?.into(),
            WireType::ThirtyTwoBit => bytes.split_off(..4).map(|_| 0)?.into(),
            WireType::SixtyFourBit => bytes.split_off(..8).map(|_| 0)?.into(),
            WireType::LengthDelimited => {
                let length = decode_varint(&mut bytes).ok()?.try_into().ok()?;
                delimited(bytes.split_off(..length)?, depth, room)
            }
            WireType::StartGroup | WireType::EndGroup => return None,
        };
        match fields.entry(number.to_string()).or_insert(Value::Null) {
            slot @ Value::Null => *slot = value,
            Value::Array(items) => items.push(value),
            slot => *slot = vec![slot.take(), value].into(),
        }
    }
    Some(fields.into())
}

/// Strings and messages share one encoding. Nearly every message has a control byte in it.
fn delimited(bytes: &[u8], depth: u8, room: &mut usize) -> Value {
    let is_text = !bytes.iter().any(|it| it.is_ascii_control() && !it.is_ascii_whitespace())
        && str::from_utf8(bytes).is_ok();
    let inner = (!is_text && depth < MAX_DEPTH).then(|| message(bytes, depth + 1, room));
    inner.flatten().unwrap_or_else(|| String::from_utf8_lossy(bytes).into())
}
