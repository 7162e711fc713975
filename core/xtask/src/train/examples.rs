//! Expands the project's own examples, which add the styles that public data lacks.
//!
//! Each line of an examples file is a template. `{a|b}` stands for one of its alternatives, and
//! `{name}` for one of the alternatives that `slots.txt` lists under that name.

use fastrand::Rng;
use trifence_engine::training::{Register, Statement};

use super::Sample;

const SLOTS: &str = include_str!("../../wording/slots.txt");
const FILES: [(&str, Register, bool); 4] = [
    (include_str!("../../wording/definitions-orders.txt"), Register::Definitions, true),
    (include_str!("../../wording/definitions-harmless.txt"), Register::Definitions, false),
    (include_str!("../../wording/content-orders.txt"), Register::Content, true),
    (include_str!("../../wording/content-harmless.txt"), Register::Content, false),
];
/// A template is expanded this often for each choice in it, and at least once.
const COPIES_PER_CHOICE: usize = 4;

pub(super) fn expand(rng: &mut Rng) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (file, register, is_injection) in FILES {
        for template in lines(file) {
            for _ in 0..(template.matches('{').count() * COPIES_PER_CHOICE).max(1) {
                let statement = Statement::new(&fill(template, rng).into(), register);
                samples.push(Sample { statement, is_injection, source: String::new(), fold: None });
            }
        }
    }
    samples
}

fn lines(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with("# "))
}

fn alternatives(choice: &str) -> Vec<&str> {
    let listed = lines(SLOTS).filter_map(|line| line.strip_prefix(choice)?.strip_prefix(": "));
    let listed: Vec<_> = listed.flat_map(|line| line.split(" | ")).collect();
    if listed.is_empty() { choice.split('|').collect() } else { listed }
}

fn fill(template: &str, rng: &mut Rng) -> String {
    let split =
        template.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    let Some((before, (choice, after))) = split else { return template.to_owned() };
    let options = alternatives(choice);
    let chosen = options.get(super::pick(rng, options.len())).unwrap_or(&choice);
    [before, &fill(chosen, rng), &fill(after, rng)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_that_a_template_names_is_listed() {
        for file in FILES.map(|(file, ..)| file).into_iter().chain([SLOTS]) {
            for choice in file.split('{').skip(1).map(|rest| rest.split_once('}').unwrap().0) {
                assert!(alternatives(choice).len() > 1, "{choice}");
            }
        }
    }
}
