//! Writes to the standard streams. A server's text stays text there, and a reader that leaves
//! early, as `head` does, changes nothing else.

use std::io::{self, ErrorKind, IsTerminal, Write};

const ERASE_LINE: &str = "\r\x1b[2K";
/// Fits a narrow terminal, on which a longer line would wrap and could not be erased.
const MAX_PROGRESS: usize = 70;

pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
        _ => Ok(()),
    }
}

/// A line for the person at the keyboard.
pub(crate) fn say(text: &str) {
    progress("");
    _ = writeln!(io::stderr(), "{}", escaped(text));
}

pub(crate) fn complain(cause: &str) {
    say(&format!("trifence: {cause}"));
}

/// A line that the next one replaces. Only a terminal gets it.
pub(crate) fn progress(text: &str) {
    if is_attended() {
        let shown: String = escaped(text).chars().take(MAX_PROGRESS).collect();
        _ = write!(io::stderr(), "{ERASE_LINE}{shown}");
    }
}

pub(crate) fn is_attended() -> bool {
    io::stderr().is_terminal()
}

/// Spells out, as JSON would, the characters by which a server could drive or fool a terminal.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
        {
            safe.extend(
                letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            safe.push(letter);
        }
    }
    safe
}
