//! `trifence probe-cache`: the two-account test. It prints no token and no content.

mod answer;
mod table;

use std::io;
use std::time::Duration;

use serde_json::{Value, json};
use trifence_engine::{Observation, Probe};

use crate::Result;
use crate::client::{Client, Endpoint, Remote, Reply};
use crate::terminal;
use answer::Answer;
use table::Table;

const TIMEOUT: Duration = Duration::from_secs(30);
const LISTS: [&str; 3] = ["resources/list", "tools/list", "prompts/list"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The server's address, as clients reach it
    url: String,
    /// A resource whose content differs by account
    #[arg(long, value_name = "URI", required_unless_present = "tool")]
    resource: Option<String>,
    /// A read-only tool whose answer differs by account. It is called three times
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// The tool's arguments, as a JSON object
    #[arg(long, value_name = "JSON", requires = "tool", value_parser = object)]
    arguments: Option<Value>,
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

struct Request {
    /// The resource or the tool.
    name: String,
    method: &'static str,
    params: Value,
}

struct Test {
    a: Client,
    b: Client,
    table: Table,
}

/// Says whether a leak was found. A test that was cut short before it found one is an error.
pub(crate) fn run(options: &Options) -> Result<bool> {
    let Options { url, token_a_env, token_b_env, .. } = options;
    if std::env::var_os(token_a_env)
        .is_some_and(|token| Some(token) == std::env::var_os(token_b_env))
    {
        return Err(format!(
            "{token_a_env} and {token_b_env} hold the same token, and the test needs two accounts"
        )
        .into());
    }
    let connect = |name: &str| connect(url, name).map_err(|cause| format!("with {name}: {cause}"));
    let (a, b) = (connect(token_a_env)?, connect(token_b_env)?);
    let mut test = Test { a, b, table: Table::default() };
    let outcome = test.run(options).map_err(|cause| format!("the test is not complete: {cause}"));
    terminal::print(&test.table.text(outcome.is_ok()))?;
    match outcome {
        Err(cause) if !test.table.has_leak() => return Err(cause.into()),
        Err(cause) => terminal::complain(&cause),
        Ok(()) => {}
    }
    Ok(test.table.has_leak())
}

fn connect(url: &str, token_env: &str) -> Result<Client> {
    let mut remote = Remote::new(url)?;
    remote.set_token_from(token_env)?;
    remote.repeats_id = true;
    let mut client = Client::new(Endpoint::Remote(remote.into()), TIMEOUT)?;
    client.connect()?;
    Ok(client)
}

fn object(text: &str) -> std::result::Result<Value, String> {
    let object = serde_json::from_str::<serde_json::Map<_, _>>(text);
    object.map(Value::Object).map_err(|cause| format!("it is no JSON object: {cause}"))
}

impl Request {
    fn read(uri: &str) -> Self {
        Self { name: uri.to_owned(), method: "resources/read", params: json!({"uri": uri}) }
    }

    fn call(tool: &str, arguments: Option<&Value>) -> Self {
        let params = json!({"name": tool, "arguments": arguments.unwrap_or(&json!({}))});
        Self { name: tool.to_owned(), method: "tools/call", params }
    }
}

impl Test {
    fn run(&mut self, options: &Options) -> Result<()> {
        if let Some(tool) = &options.tool {
            self.check_tool(tool)?;
            // Ids count up in a session, and B's must keep step for a cache that keys on the body.
            self.b.pages("tools/list").try_for_each(|page| page.map(drop))?;
        }
        let reads = options.resource.iter().map(|uri| Request::read(uri));
        let calls = options.tool.iter().map(|tool| Request::call(tool, options.arguments.as_ref()));
        let mut personal = Vec::new();
        for request in reads.chain(calls) {
            personal.push((self.personal(&request)?, request));
        }
        LISTS.iter().try_for_each(|method| self.list(method))?;
        if let Some(uri) = &options.public_resource {
            let request = &Request::read(uri);
            let (a, b) =
                (&self.ask("A", request)?.observation, &self.ask("B", request)?.observation);
            if a.result.is_none() && b.result.is_none() {
                return Err("neither account can read the public resource".into());
            }
            self.table.note(uri, Probe { a, b }.public());
        }
        if options.wait_for_change {
            terminal::say("Change B's rights to the resource now, then press Enter.");
            if io::stdin().read_line(&mut String::new())? == 0 {
                return Err("standard input ended before Enter was pressed".into());
            }
            for ([a, b], request) in &personal {
                let later = self.ask("B, later", request)?.observation;
                self.table.note(&request.name, Probe { a, b }.after_change(&later));
            }
        }
        Ok(())
    }

    /// A test must change nothing on the server.
    fn check_tool(&mut self, name: &str) -> Result<()> {
        for page in self.a.pages("tools/list") {
            let page = page?;
            answer::of(&page).map_err(|cause| format!("A asked for tools/list, and {cause}"))?;
            let tools = page.observation.result.as_ref().and_then(|it| it.get("tools")?.as_array());
            match tools.into_iter().flatten().find(|it| it.get("name").is_some_and(|it| it == name))
            {
                Some(tool) if Probe::may_call(tool) => return Ok(()),
                Some(_) => {
                    return Err(format!("{name} was not called, because it may write: it needs readOnlyHint set to true, or no such hint and a name like get_… or list_…").into());
                }
                None => {}
            }
        }
        Err(format!("the server lists no tool named {name} for account A").into())
    }

    /// Asks as A, as B and as A again. Returns what each got at first.
    fn personal(&mut self, request: &Request) -> Result<[Observation; 2]> {
        let name = &request.name;
        let Reply { observation: a, max_age, .. } = self.ask("A", request)?;
        let Some(result) = &a.result else {
            return Err(
                format!("account A was refused {name}, so there is nothing to compare").into()
            );
        };
        let Reply { observation: b, waited, .. } = self.ask("B", request)?;
        // What B got can show a leak by itself.
        let again = self.ask("A", request);
        let nothing = Observation { result: None, ..a.clone() };
        let finding =
            Probe { a: &a, b: &b }.personal(again.as_ref().map_or(&nothing, |it| &it.observation));
        self.table.note(name, finding);

        let again = again?;
        let gap = waited.min(again.waited);
        let ttl = result.get("ttlMs").and_then(Value::as_u64).map(Duration::from_millis);
        let ttl = ttl.max(max_age).filter(|it| !it.is_zero());
        if again.observation.result.is_none() {
            return Err(format!("account A got {name} once, and was then refused it").into());
        } else if finding.is_some_and(|(rule, _)| rule.id == "cache.inconclusive") {
            return Err(
                format!("{name} is empty for both accounts; give one of them some data").into()
            );
        } else if ttl.is_some_and(|it| it <= gap) {
            return Err(format!(
                "the server made each request for {name} wait until the last answer had expired"
            )
            .into());
        } else if !gap.is_zero() {
            self.table.remarks.push(format!(
                "The server kept the requests for {name} {gap:.0?} apart. A cache that forgets sooner would not show."
            ));
        }
        Ok([a, b])
    }

    fn list(&mut self, method: &str) -> Result<()> {
        let is_offered = self.a.offers(method);
        let pages_a = self.a.pages(method).collect::<Result<Vec<_>>>()?;
        let is_absent =
            |first: &Reply| answer::of(first).map_or(!is_offered, |it| it != Answer::Given);
        if pages_a.first().is_some_and(is_absent) {
            return Ok(());
        }
        let mut pages_b = self.b.pages(method).collect::<Result<Vec<_>>>()?.into_iter();
        for page in pages_a {
            let a = &self.take("A", method, page)?.observation;
            if let Some(page) = pages_b.next() {
                let b = &self.take("B", method, page)?.observation;
                self.table.note(method, Probe { a, b }.list());
            }
        }
        Ok(())
    }

    fn ask(&mut self, account: &str, request: &Request) -> Result<Reply> {
        let client = if account == "A" { &mut self.a } else { &mut self.b };
        let reply = client.request(request.method, request.params.clone())?;
        self.take(account, &request.name, reply)
    }

    /// Puts a reply in the table. A refusal is left with no result, and a failure ends the test.
    fn take(&mut self, account: &str, request: &str, mut reply: Reply) -> Result<Reply> {
        let answer = answer::of(&reply);
        reply.observation.result.take_if(|_| answer != Ok(Answer::Given));
        let word = if answer == Ok(Answer::Refused) { "refused" } else { "failed" };
        self.table.add(account, request, &reply.observation, format!("{word} ({})", reply.status));
        let cause = match answer {
            Ok(Answer::Given | Answer::Refused) => return Ok(reply),
            Ok(Answer::Unsupported) => "the server has no such method".to_owned(),
            Err(cause) => cause,
        };
        Err(format!("{account} asked for {request}, and {cause}").into())
    }
}
