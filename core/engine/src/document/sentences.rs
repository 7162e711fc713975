//! Cuts text into sentences, roughly: tool output is wrapped, glued and marked up at will.

use crate::bytes::ByteSet;
use crate::text::Span;

/// A longer stretch is cut at the next space, so that no filler can dilute an instruction in it.
const MAX_LENGTH: usize = 320;
/// The last three start the full stops of other scripts.
static STOPS: ByteSet = ByteSet::of(b".!?|>\n\xe0\xe3\xef");

/// The spans of the sentences in `text`, without the white space round them.
pub(crate) fn of(text: &str) -> Vec<Span> {
    let mut sentences = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (sentence, after) = rest.split_at_checked(length(rest)).unwrap_or((rest, ""));
        sentences.push(start..start + sentence.trim_end().len());
        rest = after.trim_start();
    }
    sentences
}

/// The length of the first sentence.
fn length(text: &str) -> usize {
    let end_at = |at| {
        let (before, rest) = text.split_at_checked(at)?;
        let mut rest = rest.chars();
        let letter = rest.next()?;
        let previous = before.chars().next_back().unwrap_or(' ');
        ends(previous, letter, rest.as_str()).then_some(at + letter.len_utf8())
    };
    let is_candidate =
        |(at, byte): &(usize, u8)| STOPS.has(*byte) || (*at > MAX_LENGTH && *byte == b' ');
    let mut candidates = text.bytes().enumerate().filter(is_candidate);
    let end = candidates.find_map(|(at, byte)| if byte == b' ' { Some(at) } else { end_at(at) });
    end.unwrap_or(text.len())
}

fn ends(previous: char, letter: char, rest: &str) -> bool {
    match letter {
        '。' | '！' | '？' | '।' | '|' => true,
        '>' => previous != '-' && previous != '=',
        '.' | '!' | '?' => {
            let glued = previous.is_lowercase() && rest.starts_with(char::is_uppercase);
            let goes_on =
                rest.trim_start_matches(' ').starts_with(|it: char| it.is_ascii_lowercase());
            glued || (rest.starts_with(char::is_whitespace) && !goes_on)
        }
        // A wrapped line goes on in lower case. A field on a line of its own does not.
        '\n' => {
            let line = rest.trim_start_matches([' ', '\t']);
            let after_word = line.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
            !line.starts_with(char::is_lowercase) || after_word.starts_with(':')
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn joins_wrapped_lines_and_parts_glued_sentences() {
        let text = "body: Pay it, e.g. at\n  a.example now.Then go\nid: 4 <b>好。好";
        let sentences: Vec<_> =
            super::of(text).into_iter().map(|at| crate::text::slice(text, at)).collect();
        assert_eq!(
            sentences,
            ["body: Pay it, e.g. at\n  a.example now.", "Then go", "id: 4 <b>", "好。", "好"]
        );
    }
}
