//! One file for each chat client. A dialect turns the client's traffic into events, and writes a
//! denial in its format. Unknown fields and unknown events are ignored.

// Declares each file in this folder as a module, and lists its `DIALECT` in `ALL`.
include!(concat!(env!("OUT_DIR"), "/dialects.rs"));
