//! What a scan has read and found.

use trifence_engine::Finding;

#[derive(Default)]
pub(crate) struct Scanned {
    pub messages: usize,
    /// The names of the tools that were listed.
    pub tools: Vec<String>,
    /// Each with the place that a person would look for it in.
    pub findings: Vec<(String, Finding)>,
}

impl Scanned {
    pub(super) fn add(&mut self, place: &str, findings: Vec<Finding>) {
        self.findings.extend(findings.into_iter().map(|finding| (place.to_owned(), finding)));
    }
}
