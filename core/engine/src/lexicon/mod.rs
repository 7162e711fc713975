//! Words and their meanings. The words themselves are data: one file for each language in
//! `languages/`, and `fields.yaml` for the keys that programs use.

mod clause;
mod concept;
mod field;
mod language;
pub(crate) mod names;
mod place;
pub(crate) mod requests;
mod table;
mod token;

pub(crate) use clause::{Clause, clauses, sentences};
pub(crate) use concept::Concept;
pub(crate) use field::{Field, Key};
pub(crate) use place::Place;
pub(crate) use token::{Token, concepts_in, identifier, is_ideograph, is_unspaced, known_words};
