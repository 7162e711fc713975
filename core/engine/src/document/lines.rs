//! Finds the records in plain text: header lines, tables, lists, and data between remarks.

use std::cell::LazyCell;

use memchr::{memchr_iter, memchr2};
use serde_json::Value;
use serde_json::value::RawValue;

use super::record::{Builder, Role, is_prose, role};
use crate::text::{slice, split_unquoted};
use crate::{json, yaml};

const MAX_LABEL_WORDS: usize = 4;
/// A long file is handed on in parts of about this many cells.
const MAX_CELLS: usize = 2000;
/// Each attempt may read to the end of the text.
const MAX_FAILED_PARSES: u8 = 4;
const MAX_ROW_LINES: usize = 8;
const DELIMITERS: [char; 4] = ['|', '\t', ',', ';'];

pub(super) struct Lines<'t> {
    rest: &'t str,
    /// Whether a header can be followed by a body, as in a mail.
    has_bodies: bool,
    /// The delimiter and the headings of the table that is being read.
    table: Option<(char, Vec<&'t str>)>,
    has_author: bool,
    failed_parses: u8,
    /// How far the current line's end is from that of the text, and the lines after it.
    line_end: (usize, &'t str),
}

impl<'t> Lines<'t> {
    pub(super) fn new(text: &'t str, has_bodies: bool) -> Self {
        Self {
            rest: text,
            has_bodies,
            table: None,
            has_author: false,
            failed_parses: 0,
            line_end: (text.len(), ""),
        }
    }

    /// Reads on, up to the next piece of JSON or the like, which it returns.
    pub(super) fn read(&mut self, out: &mut Builder) -> Option<Value> {
        while !self.rest.is_empty() {
            let (line, after) = self.next_line();
            let may_be_body = self.has_bodies && self.has_author;
            if !may_be_body && let Some(data) = self.data(line, out) {
                return Some(data);
            }
            let (label, value) = labelled(line);
            let own = role(out.key(label));
            let is_rule = !line.contains(char::is_alphanumeric);
            // No mark says where a body ends, so nothing after its first line is believed.
            if may_be_body && !is_rule && (label.is_empty() || own == Role::Prose) {
                out.cell("", self.rest, Some(Role::Prose));
                out.record.text += std::mem::take(&mut self.rest);
                break;
            }
            let mut headers = out.record.cells.iter().rev().take_while(|_| may_be_body);
            if headers.any(|it| it.name == label) || out.record.cells.len() > MAX_CELLS {
                out.finish_record();
            }
            if is_rule {
                out.next_entity();
            } else if !self.row(line, after, out) {
                self.has_author |= own == Role::Author;
                let repeats = out.record.entities().last().into_iter().flatten().rev().take(32);
                if label.is_empty() || repeats.into_iter().any(|it| it.name == label) {
                    out.next_entity();
                }
                out.cell(label, value, label.is_empty().then_some(Role::Line));
            }
            out.record.text.extend([line, "\n"]);
            self.rest = after;
        }
        None
    }

    /// A line may hold many pieces of JSON, so its end is looked for only once.
    fn next_line(&mut self) -> (&'t str, &'t str) {
        let (end, after) = self.line_end;
        if self.rest.len() > end {
            return (slice(self.rest, 0..self.rest.len() - end), after);
        }
        let (line, after) =
            if self.table.is_some() { split_row(self.rest) } else { split_line(self.rest) };
        self.line_end = (self.rest.len() - line.len(), after);
        (line, after)
    }

    /// JSON, or a Python literal on one line, that opens this line or follows a remark in it.
    fn data(&mut self, line: &str, out: &mut Builder) -> Option<Value> {
        let start = memchr2(b'[', b'{', line.as_bytes())
            .filter(|_| self.failed_parses < MAX_FAILED_PARSES)?;
        let (remark, from) = (slice(line, 0..start), slice(self.rest, start..self.rest.len()));
        let opens = slice(from, 1..from.len()).trim_start().starts_with(['{', '[', '"', '\'', '(']);
        if !opens || !(remark.trim().is_empty() || remark.trim_end().ends_with(':')) {
            return None;
        }
        let mut stream = serde_json::Deserializer::from_str(from).into_iter::<&RawValue>();
        let parsed = match stream.next().and_then(|it| json::parse(it.ok()?.get().as_bytes())) {
            Some(data) => Some((data, start + stream.byte_offset())),
            _ => yaml::parse(slice(line, start..line.len())).map(|data| (data, line.len())),
        };
        self.failed_parses += u8::from(parsed.is_none());
        let (data, end) = parsed?;
        out.record.text += remark;
        self.rest = slice(self.rest, end..self.rest.len());
        Some(data)
    }

    /// Says whether the line belongs to a table.
    fn row(&mut self, line: &'t str, after: &str, out: &mut Builder) -> bool {
        if let Some((delimiter, headings)) = &self.table {
            let values = cells(line, &[*delimiter]);
            if values.len() == headings.len() {
                out.next_entity();
                headings.iter().zip(values).for_each(|(name, text)| out.cell(name, text, None));
                return true;
            }
        }
        let next = LazyCell::new(|| split_row(after).0);
        let is_heading = |text: &&str| !is_prose(text) && !text.contains(['@', ':']);
        self.table = DELIMITERS.iter().filter(|it| line.contains(**it)).find_map(|delimiter| {
            let headings = cells(line, &[*delimiter]);
            let parts_cells = *delimiter != ',' || !only_groups_digits(&next);
            let fits = parts_cells
                && headings.len() > 1
                && headings.len() == cells(&next, &[*delimiter]).len();
            // A spreadsheet pads a title with empty cells.
            let is_title = headings.iter().filter(|it| it.is_empty()).count() * 2 > headings.len();
            (fits
                && !is_title
                && !is_prose(line.trim_end_matches(|it| it != '.'))
                && headings.iter().all(is_heading))
            .then_some((*delimiter, headings))
        });
        self.table.is_some()
    }
}

/// Whether a line's commas are those of "Revenue 842,310".
fn only_groups_digits(line: &str) -> bool {
    let digits = |it: &str| it.bytes().take_while(u8::is_ascii_digit).count();
    let mut pairs = line.split(',').zip(line.split(',').skip(1));
    pairs.all(|(before, after)| {
        before.ends_with(|it: char| it.is_ascii_digit()) && digits(after) == 3
    })
}

fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(memchr2(b'\r', b'\n', text.as_bytes()).unwrap_or(text.len()));
    (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default())
}

/// A cell in quotation marks may go on over a few lines.
fn split_row(text: &str) -> (&str, &str) {
    let rests = std::iter::successors(Some(split_line(text).1), |it| Some(split_line(it).1));
    let mut rows = rests
        .take(MAX_ROW_LINES)
        .map(|rest| (slice(text, 0..text.len() - rest.len()).trim_end_matches(['\r', '\n']), rest));
    rows.find(|(row, _)| memchr_iter(b'"', row.as_bytes()).count().is_multiple_of(2))
        .unwrap_or(split_line(text))
}

fn cells<'t>(line: &'t str, delimiter: &[char]) -> Vec<&'t str> {
    let cells = split_unquoted(line.trim().trim_matches('|'), delimiter);
    cells.map(|cell| cell.trim().trim_matches('"')).collect()
}

/// What stands before and after the first `mark` that a blank follows.
fn split_at_mark(line: &str, mark: u8) -> Option<(&str, &str)> {
    let mut marks = memchr_iter(mark, line.as_bytes());
    marks.find_map(|at| Some((line.get(..at)?, line.get(at + 1..)?.strip_prefix(' ')?)))
}

/// A line's label, which may be empty, and its value.
fn labelled(line: &str) -> (&str, &str) {
    let line = line.trim().trim_start_matches(['-', '*', '•', ' ']);
    let numbered = split_at_mark(line, b'.').filter(|(number, _)| number.parse::<u32>().is_ok());
    let line = numbered.map_or(line, |(_, rest)| rest);
    let parts = split_at_mark(line, b':').or_else(|| line.split_once('：'));
    let parts = parts.or_else(|| line.strip_suffix(':').map(|label| (label, "")));
    parts
        .filter(|(label, _)| label.split(' ').count() <= MAX_LABEL_WORDS && !label.contains('@'))
        .map_or(("", line), |(label, value)| (label, value.trim()))
}
