//! Rules as data. Each has an id and a plain explanation, and each pattern carries examples that
//! it must and must not match.

pub(crate) mod cache;
pub(crate) mod changed;
pub(crate) mod choice;
pub(crate) mod concepts;
pub(crate) mod directive;
pub(crate) mod flow;
mod matcher;
pub(crate) mod uninspected;
pub(crate) mod upsell;
pub(crate) mod vocabulary;
pub(crate) mod write;

pub(crate) use matcher::{Hit, Matcher, Pattern};

use crate::finding::{Evidence, Finding, Kind, Severity};

/// A reason for which the engine reports something.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// The name under which findings cite the rule.
    pub id: &'static str,
    /// The kind of its findings.
    pub kind: Kind,
    /// One sentence for someone who has never heard of MCP.
    pub explanation: &'static str,
}

impl Rule {
    pub(crate) fn finding(
        &self,
        severity: Severity,
        path: &str,
        excerpt: String,
        evidence: Option<Evidence>,
    ) -> Finding {
        let (rule, path) = (self.id.to_owned(), path.to_owned());
        Finding { kind: self.kind, severity, rule, path, excerpt, evidence }
    }
}

/// Every rule that a finding can cite.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    [
        directive::RULES,
        upsell::RULES,
        changed::RULES,
        flow::RULES,
        write::RULES,
        cache::RULES,
        choice::RULES,
        uninspected::RULES,
    ]
    .into_iter()
    .flatten()
    .copied()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::text::fold;

    #[test]
    fn ids_are_unique() {
        assert_eq!(all().map(|rule| rule.id).collect::<HashSet<_>>().len(), all().count());
    }

    #[test]
    fn every_pattern_agrees_with_its_examples() {
        let mut faults: Vec<&str> = Vec::new();
        for pattern in [directive::PATTERNS, upsell::PATTERNS, changed::PATTERNS]
            .concat()
            .into_iter()
            .flatten()
        {
            assert!(all().any(|rule| rule == pattern.rule), "{} is not listed", pattern.rule.id);
            assert!(!pattern.matches.is_empty() && !pattern.spares.is_empty());
            let matcher = Matcher::new(&[std::slice::from_ref(pattern)]);
            let finds = |example: &&&str| !matcher.find(&fold(example)).is_empty();
            faults.extend(pattern.matches.iter().filter(|example| !finds(example)));
            faults.extend(pattern.spares.iter().filter(finds));
        }
        assert_eq!(faults, Vec::<&str>::new());
    }
}
