//! What is known of a text besides its words.

/// The kind of text in a document, which decides what is ordinary in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextKind {
    /// A tool's definition.
    Definition,
    /// A server's instructions and lists, which rightly say how its tools go together.
    Instructions,
    /// A prompt template or a sampling request, whose whole job is to instruct a model.
    Prompt,
    /// A result or message in which the server speaks for itself.
    Own,
    /// Search hits or tickets: others' words, with the server's own round them.
    Framed,
    /// A mail, a page or a file as it is. An advertisement in a newsletter is no upsell.
    Relayed,
    /// A file of the user's own, which may well be written for a model.
    UsersFile,
}

impl TextKind {
    pub(crate) fn is_definition(self) -> bool {
        matches!(self, Self::Definition | Self::Instructions)
    }

    pub(crate) fn is_others_words(self) -> bool {
        matches!(self, Self::Framed | Self::Relayed | Self::UsersFile)
    }
}

/// What the user has said in a chat.
pub(crate) trait UserWords {
    /// `word` is in lower case.
    fn has(&self, word: &str) -> bool;
}

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub kind: TextKind,
    /// The address of the server that sent a result.
    pub server: &'a str,
    /// The tool that gave it.
    pub tool: &'a str,
    pub user: Option<&'a dyn UserWords>,
}

impl From<TextKind> for Context<'_> {
    fn from(kind: TextKind) -> Self {
        Self { kind, server: "", tool: "", user: None }
    }
}
