//! Takes the values out of a step before it goes to disk. The model chooses hosts, names and keys
//! too, so each is kept only as far as somebody else chose it, or it spells nothing that was read.

use super::log::{HIDDEN, Step};
use crate::document::addresses;
use crate::profiles::Catalog;
use crate::profiles::update::Shape;
use crate::subject::{Channel, Operation, Subject};
use crate::taint::Conversation;
use crate::text::words;

const MAX_NAME: usize = 64;
const MAX_WORD: usize = 20;
/// Names have versions in them, and values have more.
const MAX_DIGITS: usize = 3;
const LISTS: [&str; 5] =
    ["server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list"];

pub(crate) struct Scrubber<'a> {
    pub catalog: &'a Catalog,
    pub conversation: &'a Conversation,
    pub private_terms: &'a [String],
}

impl Scrubber<'_> {
    pub(crate) fn scrub(&self, step: &mut Step) {
        step.lines.clear();
        step.hosts = step.hosts.iter().map(|host| self.domain(host).to_owned()).collect();

        step.domains = step.domains.iter().map(|it| self.domain(it).to_owned()).collect();

        let tool = match &step.subject {
            Subject::Call(operation) => self.catalog.tool(&step.server, &operation.name),
            _ => None,
        };
        let declared = tool.and_then(|it| it.update.as_ref()).filter(|_| !step.changes.is_empty());
        let declared = declared.map(Shape::settable).unwrap_or_default();
        for change in &mut step.changes {
            (change.before, change.after) = (None, None);
            // Where a tool takes any key, a phrase may be somebody's name.
            let is_word = !change.name.contains(char::is_whitespace) && self.is_plain(&change.name);
            if !is_word && !declared.contains(&change.name) {
                HIDDEN.clone_into(&mut change.name);
            }
        }
        step.records.iter_mut().for_each(|record| record.label = None);

        match &mut step.subject {
            Subject::Call(operation) | Subject::Result(operation)
                if !self.is_known(&step.server, operation) =>
            {
                HIDDEN.clone_into(&mut operation.name);
            }
            Subject::Lookup(what)
                if !LISTS.contains(&what.as_str())
                    && self.catalog.tool(&step.server, what).is_none() =>
            {
                let scheme = what.split_once(':').map(|it| it.0).filter(|it| self.is_plain(it));
                *what = scheme.map_or(HIDDEN.to_owned(), |scheme| format!("{scheme}:{HIDDEN}"));
            }
            _ => {}
        }
    }

    /// A subdomain can spell anything.
    fn domain<'h>(&self, host: &'h str) -> &'h str {
        let domain = addresses::domain(host);
        let is_numeric = domain.parse::<std::net::IpAddr>().is_ok() || domain.contains(':');
        if is_numeric || self.is_plain(domain) { domain } else { HIDDEN }
    }

    /// Of a server that has listed its tools, any other name is the model's invention.
    fn is_known(&self, server: &str, Operation { channel, name }: &Operation) -> bool {
        let has_listed = self.catalog.has_listed(server);
        self.catalog.tool(server, name).is_some()
            || (!(has_listed && *channel == Channel::Tool) && self.is_plain(name))
    }

    fn is_plain(&self, name: &str) -> bool {
        name.len() <= MAX_NAME
            && name.bytes().filter(u8::is_ascii_digit).count() <= MAX_DIGITS
            && !name.contains('@')
            && words(name).iter().all(|word| word.len() <= MAX_WORD)
            && self.conversation.recognise_value("", name, self.private_terms).is_empty()
    }
}
