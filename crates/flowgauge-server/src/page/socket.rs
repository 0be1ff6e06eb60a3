//! `/api/page`: the page's websocket.
//!
//! The page sends a [`View`] whenever what it looks at changes, and `next` when it has drawn a
//! frame. The server answers a view at once, and otherwise sends a frame only when there is news
//! and the last one has been drawn. A graph goes before the first frame that needs it.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::ws::{Message, close_code},
    http::StatusCode,
    response::Response,
};
use flowgauge_status::{Graph, Snapshot};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout};

use super::{
    frame, graph,
    others::{self, Others},
    view::View,
};
use crate::find::lookup::snapshot;
use crate::{
    App,
    refusal::Refusal,
    socket::{Client, Gone, Upgrade},
};

/// However short a run's interval, the eye gets no more from frames that come faster.
const FRAME_GAP: Duration = Duration::from_millis(100);
/// How often the store is asked for runs that other processes record.
const POLL: Duration = Duration::from_millis(500);
/// How often a page is told which other runs there are.
const OTHERS_EVERY: Duration = Duration::from_secs(1);
/// A page cannot see pings, so it is sent a message this often.
const HEARTBEAT: Duration = Duration::from_secs(5);

pub(crate) async fn handle(app: App, upgrade: Upgrade) -> Response {
    upgrade.accept(async move |client| {
        let mut session = Session {
            app,
            client,
            view: None,
            view_is_new: false,
            ready: true,
            shown: None,
            others: (Others::default(), Instant::now()),
            last_notice: Value::Null,
            last_notice_at: Instant::now(),
        };
        session.run().await
    })
}

struct Session {
    app: App,
    client: Client,
    view: Option<Arc<View>>,
    view_is_new: bool,
    /// Whether the page has drawn the last frame.
    ready: bool,
    shown: Option<Shown>,
    /// The other runs, and when they were looked for.
    others: (Others, Instant),
    /// The last text message: which other runs there are, and why there is nothing to show.
    last_notice: Value,
    last_notice_at: Instant,
}

/// What the page was last sent.
struct Shown {
    view: Arc<View>,
    graph: Arc<Graph>,
    run: Arc<str>,
    /// How far the run had got, and whether that was its end.
    progress: (f64, bool),
    sent_at: Instant,
}

impl Session {
    async fn run(&mut self) -> Result<(), Gone> {
        let mut published = self.app.hub.subscribe();
        loop {
            published.mark_unchanged();
            let earliest = Instant::now() + FRAME_GAP;
            if let Some(view) = self.view.clone() {
                self.update(&view).await?;
            }
            let news = async {
                sleep_until(earliest).await;
                drop(timeout(POLL, published.changed()).await);
            };
            match self.client.next(news).await? {
                None => {}
                Some(Message::Text(text)) if text == "next" => self.ready = true,
                Some(message) => {
                    let Ok(view) = serde_json::from_slice(&message.into_data()) else {
                        let reason = "this socket is the page's own: other clients use /ws";
                        return Err(self.client.close(close_code::INVALID, reason).await);
                    };
                    self.view = Some(Arc::new(view));
                    self.view_is_new = true;
                }
            }
        }
    }

    async fn update(&mut self, view: &Arc<View>) -> Result<(), Gone> {
        let newest = snapshot(&self.app, None, None).await;
        let mut news = json!({ "newest": newest.as_ref().ok().map(|run| &run.run().id) });
        let own = match &view.run {
            Some(run) => Some(snapshot(&self.app, Some(run), None).await),
            None => None,
        };
        let latest = match own {
            Some(Ok(own)) if !(view.follow && own.has_ended()) => Ok(own),
            Some(Err(refusal)) if !view.follow => Err(refusal),
            Some(Ok(own)) => newest.or(Ok(own)),
            Some(Err(_)) | None => newest,
        };
        let outcome = match latest {
            Ok(latest) => {
                let outcome = self.show(view, Arc::clone(&latest)).await?;
                if self.others.0.of != latest.run().id || self.others.1.elapsed() >= OTHERS_EVERY {
                    self.others = (others::find(&self.app, &latest).await, Instant::now());
                }
                news["others"] = json!(self.others.0);
                outcome
            }
            Err(refusal) => Err(refusal),
        };
        if let Err(refusal) = outcome {
            self.shown = None;
            let waiting = refusal.status() == StatusCode::SERVICE_UNAVAILABLE;
            news["absence"] = json!({ "waiting": waiting, "text": refusal.message() });
        }
        self.view_is_new = false;
        if news != self.last_notice || self.last_notice_at.elapsed() >= HEARTBEAT {
            self.client.send(Message::text(news.to_string())).await?;
            (self.last_notice, self.last_notice_at) = (news, Instant::now());
        }
        Ok(())
    }

    /// Sends a frame, if one is due. The inner error is for the page to show.
    async fn show(
        &mut self,
        view: &Arc<View>,
        latest: Arc<Snapshot>,
    ) -> Result<Result<(), Refusal>, Gone> {
        let run = Arc::clone(&latest.status().run.id);
        let progress = (latest.status().run.elapsed_seconds, latest.has_ended());
        let same_run = self.shown.as_ref().filter(|shown| shown.run == run);
        let due = match same_run {
            Some(shown) if shown.progress == progress => false,
            // A run's last frame is sent without waiting for the page, as the process may be about
            // to exit.
            Some(_) if latest.has_ended() => true,
            _ => (self.shown.as_ref())
                .is_none_or(|shown| self.ready && shown.sent_at.elapsed() >= FRAME_GAP),
        };
        if !due && !self.view_is_new {
            return Ok(Ok(()));
        }

        let at = view.at.filter(|at| *at < progress.0);
        let moment = match at.and_then(|at| Duration::try_from_secs_f64(at).ok()) {
            None => Arc::clone(&latest),
            at => match snapshot(&self.app, Some(&run), at).await {
                Ok(moment) => moment,
                Err(refusal) => return Ok(Err(refusal)),
            },
        };
        let drawn = same_run.is_some_and(|shown| {
            (shown.view.scopes == view.scopes && shown.view.removed == view.removed)
                && same_graph(&shown.graph, moment.graph())
        });
        self.shown = Some(Shown {
            view: Arc::clone(view),
            graph: Arc::clone(moment.graph()),
            run,
            progress,
            sent_at: Instant::now(),
        });

        let (view, layouter) = (Arc::clone(view), Arc::clone(&self.app.layouter));
        let encode = move || {
            let graph = (!drawn).then(|| graph::encode(&moment, &view, &layouter));
            let frame = frame::encode(&moment, latest.status(), view.selection.as_ref());
            (graph, frame)
        };
        let (graph, frame) = tokio::task::spawn_blocking(encode).await.or(Err(Gone))?;
        if let Some(graph) = graph {
            self.client.send(Message::text(graph)).await?;
        }
        self.client.send(Message::binary(frame)).await?;
        self.ready = false;
        Ok(Ok(()))
    }
}

/// Within one run a graph only grows, and its inferred links may come to be declared. So a few counts
/// tell whether it has changed. Pointers would not do: a replay builds an equal graph anew.
fn same_graph(a: &Graph, b: &Graph) -> bool {
    let size = |graph: &Graph| {
        let inferred = graph.links.iter().filter(|link| link.inferred).count();
        (
            graph.operators.len(),
            graph.scopes.len(),
            graph.links.len(),
            inferred,
        )
    };
    size(a) == size(b)
}
