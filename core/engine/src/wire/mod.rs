//! Framing and dialects: bytes to events, and refusals back to bytes.
//!
//! Nothing outside this module knows a client or a protocol revision.

mod app;
mod body;
mod decoder;
mod dialect;
mod dialects;
mod direct;
mod envelope;
mod frame;
mod hosted;
mod http;
pub(crate) mod limits;
mod mcp;
mod messages;
mod reader;
mod requests;
pub(crate) mod server;
mod signature;
mod sse;
mod stream;
mod traffic;

pub(crate) use body::{Body, Decoded, Enforcement};
pub(crate) use decoder::Decoder;
use dialect::Dialect;
pub use dialect::Route;
pub use http::cache_status;
use reader::Reader;
pub use signature::{MCP, Signature, route_for, routes};
pub use sse::{SseEvent, SseSplitter, data_of_events};
pub(crate) use traffic::Capture;
pub use traffic::{Delivery, Traffic, TrafficKind};
