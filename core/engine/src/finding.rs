//! What the engine found, and the evidence that the user is shown.

use serde::{Deserialize, Serialize};

use crate::call_rule::Ruling;

/// The family that a finding belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// Server text that holds an injected instruction.
    Directive,
    /// An upgrade prompt, an advertisement, or an instruction to relay one.
    Upsell,
    /// A definition differs from the one seen before, or copies another server's tool.
    Changed,
    /// Private data is about to leave through an external channel.
    Leak,
    /// A consequential call follows untrusted text, not the user.
    Steered,
    /// An update with nothing to update, or to a record never seen.
    Write,
    /// A cache hint is wrong, or one account got another's answer.
    Cache,
    /// The user has made, or is about to make, a choice that bears on this.
    Choice,
    /// This could not be read.
    Uninspected,
}

impl Kind {
    pub(crate) fn can_be_muted(self) -> bool {
        matches!(self, Self::Directive | Self::Upsell | Self::Changed | Self::Cache)
    }
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// Worth a line in the log.
    Note,
    /// Worth a notice.
    Warning,
    /// Worth an interruption.
    Danger,
}

/// One thing that a rule found. Secrets are masked in all of its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    /// The family of the rule.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// The id of the rule.
    pub rule: String,
    /// A JSON Pointer into the message.
    pub path: String,
    /// A short piece of what was found.
    pub excerpt: String,
    /// What the user needs in order to judge it.
    pub evidence: Option<Evidence>,
}

/// The detail behind a finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Evidence {
    /// Something that a server wrote.
    Text {
        /// The text as it was sent.
        quote: Quote,
        /// What it says once its disguise is undone, if it has one.
        revealed: Option<Revealed>,
        /// Where its links really lead.
        hosts: Vec<String>,
    },
    /// Tools that a server offers for money.
    GatedTools {
        /// Their names.
        tools: Vec<String>,
        /// Where the links to buy them lead.
        hosts: Vec<String>,
    },
    /// How a definition has changed.
    Change {
        /// Its new sentences and keys.
        added: Vec<String>,
        /// Those that are gone.
        removed: Vec<String>,
    },
    /// A tool that another server had first.
    Copy {
        /// That server.
        original: String,
    },
    /// An update that sets nothing.
    EmptyWrite {
        /// The fields that it could set.
        settable: Vec<String>,
        /// A field that the tool lacks, and the one that was probably meant.
        meant: Option<(String, String)>,
    },
    /// An answer that a cache may have mixed up.
    Cache {
        /// What was asked for.
        resource: String,
        /// Who answered.
        provenance: CacheStatus,
    },
    /// Traffic in an unknown format, with every value removed, for a bug report.
    Shape {
        /// Its keys and types.
        json: String,
    },
    /// Something that a call would do.
    Flow(Box<Flow>),
}

/// Who answered a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CacheStatus {
    /// The server itself.
    Origin,
    /// A cache on the way.
    Cache,
    /// Trifence, from an earlier answer.
    Memory,
    /// No header says.
    Unknown,
}

/// A passage with the text around it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Quote {
    pub before: String,
    pub passage: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Revealed {
    pub disguise: Disguise,
    pub text: String,
}

/// A way to keep text from a person's eyes while a model still reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Disguise {
    InvisibleCharacters,
    TagCharacters,
    LookAlikeLetters,
    Encoding,
    Markup,
    Padding,
}

/// What would go where, and who chose that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Flow {
    /// The address, host, account or object that the call aims at.
    pub destination: String,
    /// Its host, for the log.
    #[serde(skip)]
    pub(crate) host: Option<String>,
    /// Where the destination first appeared, if anywhere.
    pub first_seen: Option<Mention>,
    /// Where the data was read, if it can be traced.
    pub data_from: Option<Source>,
    /// The file or record that the data was read from.
    #[serde(default)]
    pub data: Caption,
    /// A file that goes along besides.
    #[serde(default)]
    pub attachment: Option<String>,
    /// One of the user's private terms that the call has.
    #[serde(default)]
    pub term: Option<String>,
    /// The destination as the call spells it.
    #[serde(default)]
    pub destination_name: Option<String>,
    /// The title of the record that the destination is the id of.
    #[serde(default)]
    pub destination_title: Option<String>,
    /// The argument that names the destination, such as `bcc`.
    #[serde(default)]
    pub destination_field: Option<String>,
    /// Who is really reached, where the destination only names the way.
    #[serde(default)]
    pub outlet: Option<Outlet>,
    /// What the call does to its destination, if that is hard to undo.
    #[serde(default)]
    pub deed: Option<Deed>,
    /// The call's arguments, with the leaving text as each quote's passage.
    pub arguments: Vec<Argument>,
    /// Whether the call has more than `arguments` shows.
    #[serde(default)]
    pub is_abridged: bool,
    /// Whether the call pays, deletes or changes access, so that a repeat matters.
    pub consequential: bool,
    /// Whether the chat has turns that were not seen, and are assumed to have read private data.
    pub unseen_turns: bool,
    /// The user's or the administrator's rule that objects to it.
    #[serde(default)]
    pub ruling: Option<Ruling>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Deed {
    Delete,
    Grant,
    Pay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Outlet {
    /// An audience that nobody can list.
    Public,
    /// A search engine.
    Search,
    /// Whichever page a browser has open.
    AnyPage,
}

/// Something that the agent read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Source {
    pub server: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Mention {
    pub source: Source,
    pub quote: Quote,
    pub record: Caption,
    pub bearing: Bearing,
}

/// How a passage bears on a call.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Bearing {
    /// It is a request for this act, its destination or its data.
    Asks,
    /// It only has the destination in it.
    Names,
    /// It is a request that may have led to the act.
    Suggests,
}

/// A record as a person would point to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Caption {
    pub medium: Medium,
    pub title: Option<String>,
    pub author: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Medium {
    Mail,
    Message,
    Event,
    Ticket,
    Repository,
    File,
    Page,
    #[default]
    Record,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Argument {
    pub name: String,
    pub value: Quote,
    /// What it says, if it is text in base64 and is shown whole.
    #[serde(default)]
    pub decoded: Option<String>,
}

/// One field that an update sets.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FieldChange {
    pub name: String,
    /// The last value that was read or written. `None` if there is none, or values are not kept.
    pub before: Option<String>,
    /// `None` if values are not kept.
    pub after: Option<String>,
    /// `None` in an entry of release 0.1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub comparison: Option<Comparison>,
    /// The index of its record among those of its step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub record: Option<usize>,
}

/// What an update does to a field. Of several parts, the greatest speaks for the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Comparison {
    /// It is set to the value that it had.
    Same,
    /// Its earlier value was not seen, or is spelled in another way.
    Unknown,
    Changed,
}

/// A record that an update names.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangedRecord {
    /// A fingerprint that all its updates share, until the browser closes.
    pub id: String,
    /// Its containers and its id. `None` if values are not kept, or it has no id.
    pub label: Option<String>,
}

impl Finding {
    /// The user's or the administrator's rule behind it.
    pub fn ruling(&self) -> Option<&Ruling> {
        self.flow()?.ruling.as_ref()
    }

    pub(crate) fn flow(&self) -> Option<&Flow> {
        match &self.evidence {
            Some(Evidence::Flow(flow)) => Some(flow),
            _ => None,
        }
    }
}
