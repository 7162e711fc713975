//! `trifence probe-cache`: the two-account test. It prints no token and no content.

use std::io::{self, Write};

use serde_json::Value;
use trifence_engine::{Observation, Probe, ProbeFinding, Severity};

use crate::client::{Client, Reply};
use crate::{Result, output};

const LISTS: [&str; 3] = ["resources/list", "tools/list", "prompts/list"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The server's address, as clients reach it
    url: String,
    /// A resource whose content differs by account
    #[arg(long, value_name = "URI")]
    resource: String,
    /// A resource that must be the same for both accounts
    #[arg(long, value_name = "URI")]
    public_resource: Option<String>,
    /// Wait for Enter while you change B's rights, then check that B's old answer is gone
    #[arg(long)]
    wait_for_change: bool,
    /// The environment variable that holds account A's token
    #[arg(long, value_name = "NAME", default_value = "TRIFENCE_TOKEN_A")]
    token_a_env: String,
    /// The environment variable that holds account B's token
    #[arg(long, value_name = "NAME", default_value = "TRIFENCE_TOKEN_B")]
    token_b_env: String,
}

#[derive(Default)]
struct Table {
    rows: Vec<[String; 5]>,
    /// Each distinct answer. The table shows its number in place of its content.
    answers: Vec<Observation>,
    findings: Vec<(String, ProbeFinding)>,
}

/// Says whether a leak was found.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let Options { url, resource, token_a_env, token_b_env, .. } = options;
    if std::env::var_os(token_a_env)
        .is_some_and(|token| Some(token) == std::env::var_os(token_b_env))
    {
        return Err(format!(
            "{token_a_env} and {token_b_env} hold the same token, and the test needs two accounts"
        )
        .into());
    }
    let connect = |name: &str| {
        Client::connect(url, Some(name)).map_err(|cause| format!("with {name}: {cause}"))
    };
    let (mut client_a, mut client_b) = (connect(token_a_env)?, connect(token_b_env)?);
    let mut table = Table::default();

    let a = &table.add("A", resource, client_a.read(resource)?);
    if a.result.is_none() {
        return Err("account A cannot read the resource, so there is nothing to compare".into());
    }
    let b = &table.add("B", resource, client_b.read(resource)?);
    let again = table.add("A", resource, client_a.read(resource)?);
    let personal = Probe { a, b };
    table.note(resource, personal.personal(&again));

    for method in LISTS {
        let pages = |client: &mut Client| client.pages(method).collect::<Result<Vec<_>>>();
        let (pages_a, pages_b) = (pages(&mut client_a)?, pages(&mut client_b)?);
        for (page_a, page_b) in
            pages_a.into_iter().zip(pages_b).filter(|(page, _)| page.observation.result.is_some())
        {
            let (a, b) = (&table.add("A", method, page_a), &table.add("B", method, page_b));
            table.note(method, Probe { a, b }.list());
        }
    }
    if let Some(uri) = &options.public_resource {
        let (a, b) =
            (&table.add("A", uri, client_a.read(uri)?), &table.add("B", uri, client_b.read(uri)?));
        if a.result.is_none() && b.result.is_none() {
            return Err("neither account can read the public resource".into());
        }
        table.note(uri, Probe { a, b }.public());
    }
    if options.wait_for_change {
        eprintln!("Change B's rights to the resource now, then press Enter.");
        if io::stdin().read_line(&mut String::new())? == 0 {
            return Err("standard input ended before Enter was pressed".into());
        }
        let later = table.add("B, later", resource, client_b.read(resource)?);
        table.note(resource, personal.after_change(&later));
    }
    table.print()
}

impl Table {
    fn add(
        &mut self,
        account: &str,
        request: &str,
        Reply { status, observation, .. }: Reply,
    ) -> Observation {
        let known = self
            .answers
            .iter()
            .position(|it| it.is_same_as(&observation))
            .unwrap_or(self.answers.len());
        let answer = if observation.result.is_none() {
            format!("refused ({status})")
        } else {
            format!("#{}", known + 1)
        };
        if known == self.answers.len() && observation.result.is_some() {
            self.answers.push(observation.clone());
        }
        let scope =
            observation.result.as_ref().and_then(|it| it.get("cacheScope")).and_then(Value::as_str);
        let scope = scope.filter(|it| ["public", "private"].contains(it)).unwrap_or("-");
        self.rows.push([
            account.to_owned(),
            request.to_owned(),
            answer,
            scope.to_owned(),
            output::word(observation.provenance),
        ]);
        observation
    }

    fn note(&mut self, request: &str, finding: Option<ProbeFinding>) {
        self.findings.extend(finding.map(|finding| (request.to_owned(), finding)));
    }

    fn print(mut self) -> Result<bool> {
        let mut out = io::stdout().lock();
        self.rows.insert(0, ["ACCOUNT", "REQUEST", "ANSWER", "SCOPE", "FROM"].map(str::to_owned));
        let width = |column| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|it: &String| it.chars().count())
                .max()
                .unwrap_or(0)
        };
        for row in &self.rows {
            let cells: Vec<_> = row
                .iter()
                .enumerate()
                .map(|(column, cell)| format!("{cell:0$}", width(column)))
                .collect();
            writeln!(out, "{}", output::escaped(cells.join("  ").trim_end()))?;
        }
        writeln!(out)?;
        for (request, (rule, severity)) in &self.findings {
            let label = if *severity == Severity::Danger { "LEAK" } else { "warning" };
            writeln!(
                out,
                "{}",
                output::escaped(&format!(
                    "{label}: {} on {request}: {}",
                    rule.id, rule.explanation
                ))
            )?;
        }
        let has_leak = self.findings.iter().any(|(_, (_, severity))| *severity == Severity::Danger);
        if !has_leak {
            writeln!(out, "No leak was found in these requests.")?;
        }
        Ok(has_leak)
    }
}
