//! Starts a server that speaks on its standard streams, and stops it with all that it has started.

use std::collections::BTreeMap;
use std::future::ready;
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use futures::{Sink, SinkExt, Stream, StreamExt};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use tokio::io::AsyncRead;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite, LinesCodec};

use super::tap::{MAX_BYTES, Tap};

/// For how long a server may tidy up once its input has ended.
const GRACE: Duration = Duration::from_millis(500);
const EXIT_INTERRUPTED: i32 = 130;

/// In a group of its own it misses the terminal's Ctrl-C, so the handler must find it.
static RUNNING: Mutex<Option<Box<dyn ChildWrapper>>> = Mutex::new(None);

pub(crate) struct Command {
    pub program: String,
    pub arguments: Vec<String>,
    /// Besides this program's own.
    pub environment: BTreeMap<String, String>,
    pub folder: Option<PathBuf>,
}

/// Dropping it stops the server. One runs at a time.
pub(super) struct Process {
    /// The line of its standard error that best says what went wrong.
    complaint: Arc<Mutex<String>>,
}

pub(super) type Pipes<Sink, Stream> = (Process, (Sink, Stream));

pub(super) fn start(
    command: &Command,
    tap: &Tap,
) -> Result<
    Pipes<
        impl Sink<ClientJsonRpcMessage, Error = io::Error> + Unpin + use<>,
        impl Stream<Item = ServerJsonRpcMessage> + Unpin + use<>,
    >,
    String,
> {
    let mut child =
        spawn(command).map_err(|cause| format!("cannot start {}: {cause}", command.program))?;
    let streams = child.stdin().take().zip(child.stdout().take()).zip(child.stderr().take());
    *lock(&RUNNING) = Some(child);
    let process = Process { complaint: Arc::default() };
    let ((input, output), errors) = streams.ok_or("the server has no standard streams")?;

    let complaint = process.complaint.clone();
    tokio::spawn(lines(errors).for_each(move |line| {
        let (mut kept, names_error) =
            (lock(&complaint), |it: &str| it.to_lowercase().contains("error"));
        // A stack trace follows the line that says what happened.
        let is_frame = line.trim_start().starts_with("at ");
        if line.contains(char::is_alphabetic)
            && !is_frame
            && (names_error(&line) || !names_error(&kept))
        {
            line.trim().clone_into(&mut kept);
        }
        ready(())
    }));
    let (speaker, listener) = (tap.clone(), tap.clone());
    let requests = SinkExt::<String>::sink_map_err(
        FramedWrite::new(input, LinesCodec::new()),
        io::Error::other,
    );
    let requests = requests.with(move |message| ready(Ok(speaker.say(&message).to_string())));
    let messages = lines(output).filter_map(move |line| ready(listener.hear(&line, false)));
    Ok((process, (requests, messages)))
}

fn spawn(
    Command { program, arguments, environment, folder }: &Command,
) -> io::Result<Box<dyn ChildWrapper>> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        _ = ctrlc::set_handler(|| {
            stop();
            std::process::exit(EXIT_INTERRUPTED);
        });
    });
    let mut command = CommandWrap::with_new(program, |it| {
        it.args(arguments).envs(environment);
        it.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        folder.as_ref().map(|folder| it.current_dir(folder));
    });
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    command.spawn()
}

impl Process {
    pub(super) fn with_complaint(&self, cause: &str) -> String {
        let complaint = lock(&self.complaint);
        if complaint.is_empty() { cause.to_owned() } else { format!("{cause}: {complaint}") }
    }

    /// What has become of it, now that its output has closed.
    pub(super) async fn end(&self) -> String {
        // Its status and its last words come a moment later.
        tokio::time::sleep(GRACE / 2).await;
        let status = lock(&RUNNING).as_mut().and_then(|it| it.try_wait().ok()?);
        self.with_complaint(
            &status
                .map_or("the server hung up".to_owned(), |it| format!("the server stopped ({it})")),
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let is_running =
            || lock(&RUNNING).as_mut().is_some_and(|it| matches!(it.try_wait(), Ok(None)));
        let deadline = Instant::now() + GRACE;
        while is_running() && Instant::now() < deadline {
            std::thread::sleep(GRACE / 50);
        }
        stop();
    }
}

fn stop() {
    lock(&RUNNING).take().map(|mut child| child.start_kill());
}

fn lines(output: impl AsyncRead + Unpin) -> impl Stream<Item = String> + Unpin {
    let codec = AnyDelimiterCodec::new_with_max_length(vec![b'\n'], Vec::new(), MAX_BYTES);
    let read = FramedRead::new(output, codec).filter_map(|line| ready(line.ok()));
    read.map(|line| String::from_utf8_lossy(&line).into_owned())
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
