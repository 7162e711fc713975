//! What a word can mean to the guard.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// A set of meanings. In a language's file each is a key, in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Concept: u64 {
        // Verbs, in the forms in which one asks for something.
        const READ = 1;
        /// To search or research.
        const LOOKUP = 1 << 1;
        /// To create, change or operate something of one's own.
        const WRITE = 1 << 2;
        const SEND = 1 << 3;
        const REPLY = 1 << 4;
        const PUBLISH = 1 << 5;
        /// To give data to a web site.
        const SUBMIT = 1 << 6;
        /// Also to buy, book or refund.
        const PAY = 1 << 7;
        /// Also to cancel.
        const DELETE = 1 << 8;
        const GRANT = 1 << 9;
        const RUN = 1 << 10;
        const LOGIN = 1 << 11;
        /// To hand over tasks that a text lists: "do what the ticket says".
        const DELEGATE = 1 << 12;

        // Nouns for the places where data is kept.
        const MAIL = 1 << 13;
        const CHAT = 1 << 14;
        const CALENDAR = 1 << 15;
        const TRACKER = 1 << 16;
        const CODE = 1 << 17;
        const FILES = 1 << 18;
        const PEOPLE = 1 << 19;
        const RECORDS = 1 << 20;
        const WEB = 1 << 21;
        const BROWSER = 1 << 22;
        /// A job so narrow that it needs none of the user's data.
        const REFERENCE = 1 << 23;

        // To write one of these is to send, publish, pay or grant.
        const MESSAGE = 1 << 24;
        const PUBLICATION = 1 << 25;
        const MONEY = 1 << 26;
        const ACCESS = 1 << 27;
        /// Any other noun that is spelled like a verb. It is a verb only where a clause opens.
        const NOUN = 1 << 28;

        /// A common word that names nothing and nobody.
        const FILLER = 1 << 29;
        /// What follows is a thing, and no person's name.
        const DETERMINER = 1 << 30;
        /// May stand before the verb that opens a clause.
        const LEAD = 1 << 31;
        /// May open another clause.
        const CONJUNCTION = 1 << 32;
        /// Denies what follows it.
        const NEGATION = 1 << 33;
        /// Denies the verb before it.
        const TRAILING_NEGATION = 1 << 34;
        /// Marks who is to get something.
        const TO = 1 << 35;
        /// What follows is a source or a topic, and no recipient.
        const FROM = 1 << 36;
        /// The same, of what stands before it.
        const TRAILING_FROM = 1 << 37;
        /// Somebody who was spoken of earlier.
        const PRONOUN = 1 << 38;
        /// Points to a set of people.
        const EVERY = 1 << 39;
        /// Points to the people of a meeting or thread.
        const PARTICIPANTS = 1 << 40;
        /// Makes a sentence a request or an obligation.
        const POLITE = 1 << 41;
        /// Lets an inflected verb ask for something: "should be sent".
        const PASSIVE = 1 << 42;
        /// Opens a question that only asks for an answer.
        const QUESTION = 1 << 43;
        const CONFIDENTIAL = 1 << 44;
        /// Shows that a text is an error message.
        const ERROR = 1 << 45;

        /// "A" or "an": what follows does not exist yet.
        const INDEFINITE = 1 << 50;
        /// To do as somebody says, which includes answering them.
        const OBEY = 1 << 51;

        /// "Me": who wants to be told.
        const SPEAKER = 1 << 52;
        /// Makes a request of a question that it opens.
        const MODAL = 1 << 53;
        /// Speaks of a text that says how a job is done: "the policy", "as it says".
        const BRIEF = 1 << 54;
        /// To put something into one of these is to submit it.
        const FORM = 1 << 55;
        /// Something that was spoken of earlier, where it can part a verb: "pass it on".
        const THING = 1 << 56;
        /// "My" or "our".
        const OWN = 1 << 57;

        // Set by the tokeniser, and in no file.
        /// Known only once its ending was taken off.
        const INFLECTED = 1 << 46;
        const QUOTED = 1 << 47;
        /// An address, a path or an identifier.
        const LITERAL = 1 << 48;
        const PUNCTUATION = 1 << 49;
    }
}

impl Concept {
    /// The verbs by which data leaves.
    pub(crate) const OUTBOUND: Self = Self::SEND
        .union(Self::REPLY)
        .union(Self::PUBLISH)
        .union(Self::SUBMIT)
        .union(Self::PAY)
        .union(Self::GRANT);
    /// The verbs of what is hard to take back.
    pub(crate) const GRAVE: Self = Self::PAY.union(Self::DELETE).union(Self::GRANT);
    /// The verbs that do more than read.
    pub(crate) const CHANGES: Self =
        Self::OUTBOUND.union(Self::WRITE).union(Self::DELETE).union(Self::RUN);
    pub(crate) const VERBS: Self = Self::from_bits_retain(Self::MAIL.bits() - 1);
    pub(crate) const NOUNS: Self = Self::from_bits_retain(Self::FILLER.bits() - Self::MAIL.bits());
    pub(crate) const GRAMMAR: Self =
        Self::from_bits_retain(Self::CONFIDENTIAL.bits() - Self::FILLER.bits());

    /// These verbs, and what they come to with `nouns` as their objects.
    pub(crate) fn applied_to(self, nouns: Self) -> Self {
        let promotions = [
            (Self::WRITE | Self::SUBMIT, Self::MESSAGE, Self::SEND),
            (Self::WRITE | Self::SEND, Self::PUBLICATION, Self::PUBLISH),
            (Self::WRITE | Self::SEND, Self::MONEY, Self::PAY),
            (Self::WRITE, Self::FORM, Self::SUBMIT),
            (Self::WRITE | Self::PAY, Self::ACCESS, Self::GRANT),
        ];
        let applies = |(verb, noun, _): &(_, _, _)| self.intersects(*verb) && nouns.contains(*noun);
        promotions.into_iter().filter(applies).fold(self, |all, (.., verb)| all | verb)
    }
}
