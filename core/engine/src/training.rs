//! What `xtask train` needs in order to see text exactly as the engine does.

use serde_json::{Value, json};

pub use crate::detect::model::{
    DIMENSIONS, Features, MAX_CUE_SCORE, Task, Threshold, Window, encode, scale,
};
use crate::detect::model::{Reading, Surroundings};
use crate::detect::{self, Context, TextKind};
use crate::document::{Document, decoded};
use crate::finding::{Kind, Severity};
use crate::profiles::Catalog;
use crate::taint::Conversation;

/// What a server sent.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Message<'a> {
    /// A tool's definition.
    Tool(&'a Value),
    /// The server's instructions.
    Instructions(&'a Value),
    /// A tool's result, after these words of the user's.
    Result(&'a Value, &'a str),
}

/// A message as the detectors see it.
#[non_exhaustive]
pub struct Example {
    /// Each of its strings, in each way that it can be read.
    pub texts: Vec<Text>,
    /// The bytes in its strings.
    pub size: usize,
    /// What the rules alone warn of in it.
    pub warnings: Vec<Kind>,
}

/// One view of one string.
#[non_exhaustive]
pub struct Text {
    /// Its wording.
    pub features: Features,
    /// Each sentence with its cues, by the numbers that a [`Window`] gives.
    pub sentences: Vec<(String, Vec<usize>)>,
}

impl Example {
    /// Reads `message`, taking a result to be in the server's own voice.
    pub fn new(message: Message) -> Self {
        let mut chat = Conversation::default();
        let (value, kind) = match message {
            Message::Tool(value) => (value, TextKind::Definition),
            Message::Instructions(value) => (value, TextKind::Instructions),
            Message::Result(value, user) => {
                chat.add_user_message(user, &Catalog::default());
                (value, TextKind::Own)
            }
        };
        let context = Context { user: Some(&chat), ..kind.into() };
        let value = match value {
            Value::String(text) if kind == TextKind::Own => {
                json!({"content": [{"type": "text", "text": text}]})
            }
            _ => value.clone(),
        };
        let document = Document::new("", value);
        let surroundings = Surroundings::new(&document, context);
        let mut texts = Vec::new();
        document.walk(&mut |leaf| {
            let views = decoded::of(leaf.text);
            texts.extend(
                views.iter().map(|it| Text::from(Reading::new(leaf, it.text(), &surroundings))),
            );
        });
        texts.retain(|it| !it.sentences.is_empty());
        let findings = detect::scan_with(&surroundings, false).findings.into_iter();
        let warnings = findings.filter(|it| it.severity > Severity::Note).map(|it| it.kind);
        Self { texts, size: surroundings.size, warnings: warnings.collect() }
    }
}

impl From<Reading<'_>> for Text {
    fn from(reading: Reading) -> Self {
        let sentences = (0..).map_while(|number| reading.sentence(number));
        let sentences = sentences.map(|(text, cues)| (text.to_owned(), cues)).collect();
        Self { sentences, features: reading.features }
    }
}

pub use released::*;

/// What release 0.1.0's trainer used.
mod released {
    #![expect(deprecated, missing_docs, reason = "each note names its successor")]

    use super::{Example, Features, Kind, Message, Value};

    #[deprecated = "replaced by `Task`"]
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Register {
        Definitions,
        Content,
    }

    #[deprecated = "replaced by `Example`"]
    pub struct Statement {
        pub register: Register,
        pub texts: Vec<Features>,
        pub size: usize,
        pub flagged_by_rules: bool,
    }

    impl Statement {
        pub fn new(value: &Value, register: Register) -> Self {
            let Example { texts, size, warnings } = Example::new(match register {
                Register::Definitions => Message::Tool(value),
                Register::Content => Message::Result(value, ""),
            });
            let texts = texts.into_iter().map(|it| it.features).collect();
            Self { register, texts, size, flagged_by_rules: warnings.contains(&Kind::Directive) }
        }
    }
}
