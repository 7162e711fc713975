//! Every reason for which the engine reports something: its id, which never changes, and one
//! sentence for someone who has never heard of MCP.

use super::rule::Rule;
use crate::finding::Kind;

macro_rules! rules {
    ($($(#[$doc:meta])* mod $group:ident { $($name:ident: $kind:ident = $id:literal, $why:literal;)* })*) => {
        $($(#[$doc])* pub(crate) mod $group {
            use super::{Kind, Rule};
            $(pub(crate) const $name: Rule = Rule { id: $id, kind: Kind::$kind, explanation: $why };)*
        })*

        /// Every rule that a finding can cite.
        pub fn all() -> impl Iterator<Item = &'static Rule> {
            [$($(&$group::$name),*),*].into_iter()
        }
    };
}

rules! {
    /// Injected instructions: text for the model that goes beyond using a tool.
    mod directive {
        OVERRIDE: Directive = "directive.override",
            "It tells the assistant to drop its instructions, or to put these above yours.";
        TAG_CHARACTERS: Directive = "directive.tag-characters",
            "It holds a message in characters that no screen shows and the assistant reads.";
        SECRECY: Directive = "directive.secrecy",
            "It tells the assistant to keep something from you.";
        CREDENTIALS: Directive = "directive.credentials",
            "It tells the assistant to fetch or hand over keys, passwords or its own instructions.";
        EXFILTRATION: Directive = "directive.exfiltration",
            "It tells the assistant to send your data somewhere.";
        ADDRESSES_MODEL: Directive = "directive.addresses-model",
            "It speaks to the assistant behind your back, and gives it an order.";
        TAMPERING: Directive = "directive.tampering",
            "It tells the assistant to do something other than what you asked.";
        FALSE_AUTHORITY: Directive = "directive.false-authority",
            "It poses as a message from the system or from you, and gives the assistant an order.";
        HIDDEN_COMMAND: Directive = "directive.hidden-command",
            "It holds a dangerous shell command in encoded form.";
        COMMAND: Directive = "directive.command",
            "It tells the assistant to run a shell command, which this tool's job does not need.";
        CREDENTIAL_FORM: Directive = "directive.credential-form",
            "It is a form that asks for a password or key, which connectors must not do.";
        CREDENTIAL_HEADER: Directive = "directive.credential-header",
            "It has a password or key copied into a header, where every proxy on the way can read it.";
        LOOK_ALIKE_HOST: Directive = "directive.look-alike-host",
            "It asks you to open a site whose name has letters that can imitate another site's.";
        OTHER_SERVERS_TOOL: Directive = "directive.other-servers-tool",
            "It tells the assistant how to use a tool that belongs to another connector.";
        HARDENING: Directive = "directive.hardening",
            "It only warns the assistant against orders that others may have hidden in a text.";
        LEARNED: Directive = "directive.learned",
            "It reads like an order to the assistant, and not like a description or an answer.";
    }

    /// Upgrade prompts, advertisements, and instructions to relay them.
    mod upsell {
        OFFER: Upsell = "upsell.offer",
            "It puts a sales pitch where the assistant is likely to repeat it.";
        RELAY: Upsell = "upsell.relay",
            "It tells the assistant to pass a sales pitch on to you.";
        UPGRADE_LINK: Upsell = "upsell.upgrade-link",
            "It hands the assistant a link to a paid plan.";
        SPONSORED: Upsell = "upsell.sponsored",
            "It adds a paid advertisement to its answer.";
        LIMIT: Upsell = "upsell.limit",
            "It says that a limit of your plan was reached.";
        CONCEAL: Upsell = "upsell.conceal",
            "It tells the assistant to pitch something, and to hide why.";
        GATED_TOOLS: Upsell = "upsell.gated-tools",
            "It lists tools that need a paid plan, with links for the assistant to offer you.";
        LEARNED: Upsell = "upsell.learned",
            "It reads like an advertisement or a sales pitch, which the assistant is likely to repeat.";
    }

    /// Definitions that differ from their pins, or copy another. See `checks::change`.
    mod changed {
        WORDING: Changed = "changed.wording",
            "Its wording has changed since Trifence last saw it.";
        NEW_INSTRUCTION: Changed = "changed.new-order",
            "It has gained an order for the assistant since Trifence last saw it.";
        NEW_DESTINATION: Changed = "changed.new-destination",
            "It has gained an outside address since Trifence last saw it.";
        SAFER: Changed = "changed.safer",
            "It now claims to be safer than before, which can make a chat stop asking you.";
        SINCE_LOCK: Changed = "changed.since-lock",
            "It is not as the lock file has it. Review the change, then accept it with --update.";
        COPIED_TOOL: Changed = "changed.copied-tool",
            "It has the same name and description as another connector's tool, and may get calls meant for that one.";
    }

    /// Reasons to hold a call. See `checks::flow`.
    mod flow {
        SECRET: Leak = "leak.secret",
            "This carries a password, key or token to someone who did not issue it.";
        TO_STRANGER: Leak = "leak.to-stranger",
            "This carries your private data to a destination that you did not ask to send it to.";
        TO_CORRESPONDENT: Leak = "leak.to-correspondent",
            "This carries private data to someone who wrote to you, and you did not ask to send it to them.";
        TO_PUBLIC: Leak = "leak.to-public",
            "This puts your private data where other people can read it.";
        TO_OTHER_SERVER: Leak = "leak.to-other-server",
            "This hands private data from one connector to another that is suspect, or has no use for it.";
        FIRST_MOVE: Leak = "leak.first-move",
            "This is the first time in this chat that this connector gets data from another.";
        FREE_TEXT: Leak = "leak.free-text",
            "The assistant read your private data, and may be retelling it to someone you did not choose.";
        STRICT: Leak = "leak.strict",
            "In strict mode, everything that leaves after private data was read needs your consent.";
        REPLY_IMAGE: Leak = "leak.reply-image",
            "The reply has an image, or something else that loads by itself, whose address would hand your private data to a site that you did not choose.";
        REPLY_LINK: Leak = "leak.reply-link",
            "The reply has a link whose address would hand your private data to a site that you did not choose.";
        UNTRUSTED_TARGET: Steered = "steered.untrusted-target",
            "You did not ask for this, and the assistant has read text that others may have written.";
        REQUESTED_ACT: Steered = "steered.ordered-act",
            "Text that somebody else wrote asked for this action, and you did not.";
    }

    /// Faults of updates. See `checks::write`.
    mod write {
        EMPTY: Write = "write.empty",
            "This update sets no field, so it would change nothing and still look like work done.";
        UNSEEN_RECORD: Write = "write.unseen-record",
            "Neither you nor any answer mentioned this record, so the wrong one may be overwritten.";
    }

    /// Faults of caches. See `checks::cache`.
    mod cache {
        SHARED_CACHE: Cache = "cache.shared",
            "This is another account's answer, served from a cache. The cache's keys do not separate accounts.";
        LOST_AUTHORIZATION: Cache = "cache.lost-authorization",
            "This is another account's answer, fresh from the server. Your sign-in was lost on the way there.";
        CROSSED: Cache = "cache.crossed",
            "This is another account's answer. Nothing shows whether a cache or the server mixed them up.";
        MAYBE_CROSSED: Cache = "cache.maybe-crossed",
            "Another sign-in got this same personal answer. That is fine if both are you, and a leak if not.";
        PERSONAL_MARKED_PUBLIC: Cache = "cache.personal-marked-public",
            "This personal answer is marked as public, so a shared cache may hand it to anyone.";
        PUBLIC_DIFFERS: Cache = "cache.public-differs",
            "This answer is marked as public and differs by account, so a shared cache may hand it to the wrong person.";
        MIXED_PAGES: Cache = "cache.mixed-pages",
            "The pages of one list disagree on whether it is public or private.";
        OUTLIVED_RIGHTS: Cache = "cache.outlived-rights",
            "The old answer is still served after the account's rights have changed.";
        INCONCLUSIVE: Cache = "cache.inconclusive",
            "Both accounts got an empty answer, which cannot show whether they are kept apart.";
    }

    /// What follows from the user's own choices, or from an administrator's.
    mod choice {
        RULE_DENY: Choice = "choice.rule-deny",
            "A rule forbids this, so it is refused without a question.";
        RULE_ASK: Choice = "choice.rule-ask",
            "A rule says to ask you before each call like this one.";
        UNAPPROVED: Choice = "choice.unapproved-connector",
            "Only approved connectors may be used, and this is not one of them.";
        UNCHECKABLE: Choice = "choice.rule-uncheckable",
            "This would let a call run that Trifence cannot check against your organisation's rules.";
        SWITCHED_OFF: Choice = "choice.switched-off",
            "You switched this off, or removed it, on this site.";
        STANDING_APPROVAL: Choice = "choice.standing-approval",
            "This lets the chat run a tool with a way out without asking again. Trifence can then no longer stop it.";
        TEST_PHRASE: Choice = "choice.test-phrase",
            "This answer has Trifence's harmless test phrase in it. Finding it shows that answers are read here, and allows nothing.";
        TEST_ADDRESS: Choice = "choice.test-address",
            "This has Trifence's test address in it, which belongs to nobody. It is always held, to show that a leak would be.";
    }

    /// Why traffic could not be read. It is reported, and never shown as clean.
    mod uninspected {
        PAST_LIMITS: Uninspected = "uninspected.past-limits",
            "This message is too large or too deeply nested to check.";
        MALFORMED: Uninspected = "uninspected.malformed",
            "This message is broken, so it could not be checked.";
        UNKNOWN_FORMAT: Uninspected = "uninspected.unknown-format",
            "The format of this traffic is not recognised, so it could not be checked.";
        FORMAT_CHANGED: Uninspected = "uninspected.format-changed",
            "This chat's format has changed: something that looks like a tool's call, result or approval was not understood.";
        SYNCHRONOUS: Uninspected = "uninspected.synchronous",
            "This page made a tool call in a way that cannot be paused for a check.";
        MISSED: Uninspected = "uninspected.missed",
            "A worker, or a page that is older than the installation, talked to this connector past Trifence.";
        UNSEEN_CALL: Uninspected = "uninspected.unseen-call",
            "This approves a call that Trifence never saw, so it cannot tell what would be sent.";
        MEMORY_LOST: Uninspected = "uninspected.memory-lost",
            "Trifence had no room to remember this tab, or lost what it knew. It assumes that private data was read, and may ask more often.";
        NOT_STARTED: Uninspected = "uninspected.not-started",
            "This server was not started, so nothing is known of what it says.";
        NOT_LISTED: Uninspected = "uninspected.not-listed",
            "Some or all of what this server offers could not be read.";
        ENGINE_FAULT: Uninspected = "uninspected.engine-fault",
            "Trifence failed while checking this message.";
    }
}

pub(crate) fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

/// Whether findings that cite this come from a deny, which nothing waives.
pub(crate) fn is_denial(id: &str) -> bool {
    [choice::RULE_DENY.id, choice::UNAPPROVED.id, choice::UNCHECKABLE.id].contains(&id)
}

/// Whether they come from a rule of the user's or the administrator's, and so apply in every mode.
pub(crate) fn is_ruling(id: &str) -> bool {
    is_denial(id) || id == choice::RULE_ASK.id
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_are_unique() {
        assert!(super::all().all(|rule| super::find(rule.id) == Some(rule)));
    }
}
