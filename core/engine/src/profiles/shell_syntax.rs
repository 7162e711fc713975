//! Parts a shell script into its commands. `shlex` gives the words, and knows no operators.

use crate::text::slice;

/// Stands where another command's output is put in.
pub(super) const SUBSTITUTION: &str = "SUBSTITUTED";
const MAX_DEPTH: u8 = 8;

#[derive(Default)]
pub(super) struct Command {
    pub words: Vec<String>,
    /// The commands whose output becomes part of its words.
    pub substituted: Vec<Command>,
    /// It reads what the command before it prints.
    pub is_piped: bool,
    /// A here-document.
    pub input: Option<String>,
    /// The files that it reads and writes by redirection.
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

pub(super) fn parse(script: &str) -> Vec<Command> {
    Parser { rest: script }.commands(None, 0)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = slice(self.rest, letter.len_utf8()..self.rest.len());
        Some(letter)
    }

    fn take(&mut self, prefix: char) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Reads up to `closing`, or to the end.
    fn commands(&mut self, closing: Option<char>, depth: u8) -> Vec<Command> {
        let mut commands = Vec::new();
        let (mut command, mut text, mut quote) = (Command::default(), String::new(), None);
        let mut here_documents = Vec::new();
        while let Some(letter) = self.next() {
            match (letter, quote) {
                _ if Some(letter) == closing && quote.is_none() => break,
                ('\'' | '"', None) => {
                    quote = Some(letter);
                    text.push(letter);
                }
                _ if Some(letter) == quote => {
                    quote = None;
                    text.push(letter);
                }
                (_, Some('\'')) => text.push(letter),
                ('\\', _) => text.extend(
                    self.next().filter(|it| *it != '\n').into_iter().flat_map(|it| ['\\', it]),
                ),
                ('$' | '<', _) if depth < MAX_DEPTH && self.take('(') => {
                    command.substituted.extend(self.commands(Some(')'), depth + 1));
                    text += SUBSTITUTION;
                }
                ('`', _) if depth < MAX_DEPTH => {
                    command.substituted.extend(self.commands(Some('`'), depth + 1));
                    text += SUBSTITUTION;
                }
                ('#', None) if text.is_empty() || text.ends_with(' ') => {
                    self.rest = self.rest.trim_start_matches(|it| it != '\n');
                }
                ('<', None) if self.take('<') => {
                    here_documents.extend((!self.take('<')).then_some(commands.len()));
                    text += " << ";
                }
                ('<' | '>', None) => {
                    self.take('>');
                    text.truncate(
                        text.strip_suffix(" 2")
                            .or(text.strip_suffix(" 1"))
                            .map_or(text.len(), str::len),
                    );
                    let is_descriptor = self.take('&');
                    text.extend([' ', if is_descriptor { '&' } else { letter }, ' ']);
                }
                (';' | '&' | '|' | '\n' | '(' | ')', None) => {
                    let is_piped = letter == '|' && !self.take('|');
                    let done =
                        std::mem::replace(&mut command, Command { is_piped, ..Command::default() });
                    commands.push(finish(done, &std::mem::take(&mut text)));
                    for index in here_documents.extract_if(.., |_| letter == '\n') {
                        commands.get_mut(index).into_iter().for_each(|it| self.here_document(it));
                    }
                }
                _ => text.push(letter),
            }
        }
        commands.push(finish(command, &text));
        commands
    }

    /// Replaces the command's input, so far only the word that ends it, by the lines up to that word.
    fn here_document(&mut self, command: &mut Command) {
        let end = command.input.take().unwrap_or_default();
        let lines = self.rest.split_inclusive('\n');
        let body: String =
            lines.take_while(|line| line.trim() != end.trim_start_matches('-')).collect();
        self.rest = slice(self.rest, body.len()..self.rest.len())
            .split_once('\n')
            .map_or("", |(_, rest)| rest);
        command.input = Some(body);
    }
}

fn finish(mut command: Command, text: &str) -> Command {
    let unbalanced = || text.split_whitespace().map(str::to_owned).collect();
    let mut words = shlex::split(text).unwrap_or_else(unbalanced).into_iter();
    while let Some(word) = words.next() {
        match word.as_str() {
            "<" => command.reads.extend(words.next()),
            ">" => command.writes.extend(words.next().filter(|it| it != "/dev/null")),
            "<<" => command.input = words.next(),
            "&" => _ = words.next(),
            _ => command.words.push(word),
        }
    }
    command
}

/// Whether a word is in a blank-separated list.
pub(super) fn is(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it == word)
}
