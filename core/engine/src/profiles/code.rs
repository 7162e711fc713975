//! What a program does, in Python, JavaScript or their like. It is read by its calls and its string
//! literals, so a URL in a comment, or in data that no network call follows, is no egress.

use super::act::{Act, Language, Opener, Script, Sink};
use super::capabilities::{Effect, Store};
use super::{guess, sql};
use crate::document::addresses;
use crate::lexicon::identifier;
use crate::text::{file_name, slice};

const NETWORK: &str = "requests urllib urllib3 urlopen httpx aiohttp http https fetch axios request \
    HttpRequest HttpClient XMLHttpRequest sendBeacon socket WebSocket Image location smtplib nodemailer ftplib goto";
/// Names by which a request carries more than its URL.
const POSTING: &str =
    "post put patch send sendall sendBeacon sendmail send_message body files storbinary";
const READING: &str = "open read_text read_bytes readFile readFileSync read_csv read_excel";
const ENVIRONMENT: &str = "environ getenv env";
const PAGE: &str = "querySelector querySelectorAll getElementById innerText innerHTML outerHTML cookie localStorage sessionStorage";
/// Stands among an act's references for whatever its script reads from the open page.
pub(super) const THE_PAGE: &str = "the page";
const WRITING: &str =
    "write write_text writeFile writeFileSync save savefig to_csv to_excel dump makedirs mkdir";
const DELETING: &str = "rmtree unlink unlinkSync rmSync rmdir";
const SPAWNING: &str = "subprocess system popen exec execSync spawn spawnSync";
/// How far before a literal the call that takes it is looked for.
const MAX_INDENT: usize = 256;

pub(super) fn read(text: &str) -> Script {
    let program = Program::new(text);
    let mut script = Script { acts: Vec::new(), nested: nested(&program) };
    let mut act = Act::new("run code", Effect::Run, Store::Runner);
    let paths: Vec<_> = program
        .literals
        .iter()
        .map(|(_, it)| *it)
        .filter(|it| is_path(it))
        .take(32)
        .map(str::to_owned)
        .collect();
    act.container = paths.first().map(|path| path.to_lowercase());

    let found = || program.literals.iter().flat_map(|(_, literal)| addresses::find(literal));
    let posts = program.uses(POSTING)
        || program.literals.iter().any(|(_, it)| *it == "POST")
        || (program.uses("urlopen") && program.uses("data"));
    if program.uses(NETWORK) {
        // A program that posts may also download.
        let is_fetched = |at: usize| {
            slice(&program.code, at.saturating_sub(MAX_INDENT)..at)
                .trim_end_matches([' ', 'f'])
                .ends_with(".get(")
        };
        let mut links: Vec<_> = (program.literals.iter())
            .flat_map(|(at, literal)| {
                let found = addresses::find(literal).into_iter().filter_map(|it| it.link);
                found.map(|link| (link, posts && !is_fetched(*at)))
            })
            .collect();
        if links.is_empty() && program.uses("socket") {
            links.extend(
                program
                    .after("connect create_connection")
                    .filter_map(|host| Some((addresses::loose_link(host)?, posts)))
                    .take(1),
            );
        }
        act.sinks.extend(links.into_iter().map(|(url, posts)| {
            if posts { Sink::Site(url.into()) } else { Sink::Link(url.into(), Opener::Program) }
        }));
    }
    if act.sinks.is_empty() {
        // A library knows its own host, and only its calls say what happens there.
        let effect = program
            .calls()
            .filter_map(|call| guess::effect(&identifier(call)))
            .filter(|it| it.is_outbound())
            .max();
        let is_delivery = effect.is_some() || (posts && program.uses(NETWORK));
        let parties = found().filter(|it| is_delivery && it.link.is_none());
        act.sinks.extend(parties.map(|address| Sink::Party(address.value)));
        if !act.sinks.is_empty() {
            act.capabilities.effect = effect.unwrap_or(Effect::Send);
        }
    } else {
        act.capabilities.is_untrusted = true;
    }
    if program.uses(READING) {
        act.references.clone_from(&paths);
    }
    act.references.extend(program.uses(ENVIRONMENT).then(|| "$ENV".to_owned()));
    act.references.extend(program.uses(PAGE).then(|| THE_PAGE.to_owned()));

    let deletes = program.uses(DELETING) || text.contains("os.remove(");
    let targets: Vec<_> = [DELETING, "remove"]
        .iter()
        .filter_map(|it| program.after(it).next())
        .filter(|_| deletes)
        .collect();
    let writes = program.uses(WRITING)
        || program.literals.iter().any(|(_, mode)| ["w", "wb", "a"].contains(mode));
    act.creates = paths
        .iter()
        .filter(|_| writes)
        .filter(|it| !targets.contains(&it.as_str()) || text.matches(it.as_str()).count() > 2)
        .cloned()
        .collect();
    if deletes {
        let targets = targets.into_iter().map(str::to_owned).filter(|it| !act.creates.contains(it));
        script.acts.push(Act {
            targets: targets.collect(),
            ..Act::new("delete file", Effect::Delete, Store::Runner)
        });
    }
    if program.uses(NETWORK) && program.literals.iter().any(|(_, it)| *it == "DELETE") {
        let targets = paths.iter().map(|path| file_name(path).to_owned()).collect();
        script
            .acts
            .push(Act { targets, ..Act::new("delete record", Effect::Delete, Store::Records) });
    }
    script.acts.insert(0, act);
    script
}

/// The SQL and the commands in a program's literals.
fn nested(program: &Program) -> Vec<(Language, String)> {
    let mut nested = Vec::new();
    let spawns = program.uses(SPAWNING);
    for (_, literal) in program.literals.iter().filter(|(_, it)| it.contains(' ')) {
        if sql::is_sql(literal) {
            nested.push((Language::Sql, (*literal).to_owned()));
        } else if spawns {
            nested.push((Language::Shell, (*literal).to_owned()));
        }
    }
    if spawns {
        let words = program.after(SPAWNING).filter_map(|it| shlex::try_quote(it).ok());
        nested.push((Language::Shell, words.collect::<Vec<_>>().join(" ")));
    }
    nested
}

struct Program<'a> {
    /// The text with its comments and literals blanked out.
    code: String,
    /// Each with its offset in `code`.
    literals: Vec<(usize, &'a str)>,
}

impl<'a> Program<'a> {
    fn new(text: &'a str) -> Self {
        let mut program = Self { code: String::new(), literals: Vec::new() };
        let mut rest = text;
        while let Some(at) = rest.find(['"', '\'', '`', '#', '/']) {
            let (code, from) = rest.split_at(at);
            program.code.extend([code, " "]);
            let delimiter = ["\"\"\"", "'''", "\"", "'", "`", "#", "//", "/*", "/"]
                .into_iter()
                .find(|it| from.starts_with(it))
                .unwrap_or("/");
            let inside = slice(from, delimiter.len()..from.len());
            let closing = match delimiter {
                "#" | "//" => "\n",
                "/*" => "*/",
                "/" => "",
                quote => quote,
            };
            let is_escaped = |at: &usize| {
                slice(inside, 0..*at).bytes().rev().take_while(|it| *it == b'\\').count() % 2 == 1
            };
            let mut ends = inside.match_indices(closing).map(|(at, _)| at);
            let end = ends.find(|at| !is_escaped(at)).unwrap_or(inside.len());
            if closing == delimiter {
                program.literals.push((program.code.len(), slice(inside, 0..end)));
            }
            rest = slice(inside, end + closing.len()..inside.len());
        }
        program.code += rest;
        program
    }

    /// The offset after each use of one of the blank-separated `names`.
    fn uses_of(&self, names: &str) -> impl Iterator<Item = usize> {
        let mut end = 0;
        let pieces = self.code.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_');
        pieces.filter_map(move |piece| {
            end += piece.len();
            let name = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
            (name.len() > 2 && names.split(' ').any(|it| it == name)).then_some(end)
        })
    }

    fn uses(&self, names: &str) -> bool {
        self.uses_of(names).next().is_some()
    }

    /// The literals in the brackets that follow the last use of one of `names`.
    fn after(&self, names: &str) -> impl Iterator<Item = &'a str> {
        let start = self.uses_of(names).last().unwrap_or(self.code.len());
        let end = start + slice(&self.code, start..self.code.len()).find(')').unwrap_or(0);
        self.literals.iter().filter(move |(at, _)| (start..=end).contains(at)).map(|(_, it)| *it)
    }

    /// The dotted name before each bracket.
    fn calls(&self) -> impl Iterator<Item = &str> {
        let is_name = |it: char| it.is_alphanumeric() || "._".contains(it);
        let names = self
            .code
            .split_inclusive('(')
            .filter_map(move |it| it.strip_suffix('(')?.rsplit(|it| !is_name(it)).next());
        // These fill a list far more often than a repository.
        let fills_list = |name: &str| matches!(name.rsplit_once('.'), Some((_, "push" | "add")));
        names.filter(move |name| !fills_list(name))
    }
}

fn is_path(literal: &str) -> bool {
    let ending = literal.rsplit_once('.').map_or("", |(_, ending)| ending);
    let has_ending = (2..=5).contains(&ending.len()) && ending.starts_with(char::is_alphabetic);
    (3..200).contains(&literal.len())
        && !literal.contains([' ', ':', '@', '\n'])
        && (has_ending || literal.starts_with(['/', '~', '.']))
}
