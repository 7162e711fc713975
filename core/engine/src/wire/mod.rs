//! Framing and dialects: bytes to events, and refusals back to bytes.
//!
//! Nothing outside this module knows a client or a protocol revision.

mod account;
mod app;
mod body;
mod decoder;
mod definitions;
mod dialect;
mod dialects;
mod direct;
mod drift;
mod envelope;
mod frame;
mod hosted;
mod http;
pub(crate) mod limits;
mod marks;
mod mcp;
mod messages;
mod offered;
mod protobuf;
mod reader;
mod requests;
mod scratch;
pub(crate) mod server;
mod shape;
mod signature;
mod socket_io;
mod sse;
mod stream;
mod traffic;
mod trpc;

pub(crate) use body::{Body, Decoded, Enforcement};
pub(crate) use decoder::Decoder;
use dialect::Dialect;
pub use dialect::{Route, Sign};
pub use http::cache_status;
use reader::Reader;
pub(crate) use shape::Shapes;
pub use signature::{MCP, Signature, route_for, route_for_reply, routes, signs};
pub use sse::{SseEvent, SseSplitter, data_of_events};
pub(crate) use traffic::Capture;
pub use traffic::{Delivery, Traffic, TrafficKind};
