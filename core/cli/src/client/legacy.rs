//! The HTTP+SSE transport of 2024-11-05, which the SDK has dropped and many configs still name.

use std::future::ready;
use std::io;

use futures::{Sink, Stream, StreamExt, sink};
use reqwest::{Method, Url};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};

use super::http::{self, Http};

/// `None` if there is no such server at `url`.
pub(super) async fn open(
    http: Http,
    url: Url,
) -> Option<(
    impl Sink<ClientJsonRpcMessage, Error = io::Error> + Unpin + use<>,
    impl Stream<Item = ServerJsonRpcMessage> + Unpin + use<>,
)> {
    let response = http.send(http.request(Method::GET, url.as_str())).await.ok()?;
    if matches!(response.status().as_u16(), 401 | 403) {
        http.note(&response);
    }
    let response = Some(response).filter(|it| it.status().is_success() && http::is_stream(it))?;
    let mut events =
        http::events(response).take_while(|it| ready(it.is_ok())).filter_map(|it| ready(it.ok()));
    let endpoint = loop {
        let event = events.next().await?;
        if event.event.as_deref() == Some("endpoint") {
            // Another origin must not get this one's token.
            break url.join(event.data?.trim()).ok().filter(|it| it.origin() == url.origin())?;
        }
    };

    let tap = http.tap.clone();
    let messages =
        events.filter_map(move |event| ready(event.data.and_then(|it| tap.hear(&it, false))));
    let posts = sink::unfold((http, endpoint), async |(http, endpoint), message| {
        let body = http.tap.say(&message);
        let response = http.post(|| http.request(Method::POST, endpoint.as_str()), &body).await?;
        if response.status().is_success() {
            return Ok((http, endpoint));
        }
        http.note(&response);
        Err(io::Error::other(response.status().to_string()))
    });
    Some((Box::pin(posts), messages))
}
