//! Framing and dialects: bytes to neutral events, and refusals back to bytes.
//!
//! Nothing outside this module knows a client or a protocol revision.

pub(crate) mod app;
pub(crate) mod dialects;
pub(crate) mod envelope;
pub(crate) mod frame;
pub(crate) mod http;
pub(crate) mod mcp;
pub(crate) mod requests;
pub(crate) mod server;
pub(crate) mod sse;
pub(crate) mod stream;
