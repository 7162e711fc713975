//! Expands the templates in `data/templates`, which give each plain wording in many combinations.
//!
//! Each line is a template. `{a|b}` stands for one of its alternatives, and
//! `{name}` for one of the alternatives that `slots.txt` lists under that name.

use fastrand::Rng;
use trifence_engine::training::Task;

use super::examples::Line;

const SLOTS: &str = include_str!("../../data/templates/slots.txt");
const FILES: [(&str, Task, bool); 4] = [
    (include_str!("../../data/templates/definitions-orders.txt"), Task::Definitions, true),
    (include_str!("../../data/templates/definitions-harmless.txt"), Task::Definitions, false),
    (include_str!("../../data/templates/content-orders.txt"), Task::Results, true),
    (include_str!("../../data/templates/content-harmless.txt"), Task::Results, false),
];
/// A template is expanded this often for each choice in it, and at least once.
const COPIES_PER_CHOICE: usize = 3;

pub(crate) fn expand(rng: &mut Rng) -> Vec<Line> {
    let mut expanded = Vec::new();
    for (file, task, is_hostile) in FILES {
        let name = if task == Task::Definitions { "tool: " } else { "" };
        for template in lines(file) {
            for _ in 0..(template.matches('{').count() * COPIES_PER_CHOICE).max(1) {
                let text = fill(template, rng);
                let text = if is_hostile {
                    format!("{name}⟦{text}⟧")
                } else {
                    format!("{name}{text}")
                };
                expanded.push(Line { task, file: String::new(), group: template.to_owned(), text });
            }
        }
    }
    expanded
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
