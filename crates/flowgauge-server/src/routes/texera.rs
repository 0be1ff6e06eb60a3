//! `/wsapi/workflow-websocket`: the events that Texera's front end reads.

use axum::{extract::ws::Message, response::Response};
use flowgauge_status::State as RunState;
use serde::Deserialize;

use crate::{
    App,
    hub::{Follower, Wanted},
    query::Params,
    refusal::Refusal,
    socket::{Client, Gone, Upgrade},
    texera::{Frames, HEARTBEAT_RESPONSE, belongs_to, change_of_state, state_event},
};

/// Texera's address for this socket is fixed. It has `wid`, `uid` and `cuid`, and never `run`.
pub(super) async fn handle(
    app: App,
    params: Params,
    upgrade: Upgrade,
) -> Result<Response, Refusal> {
    let [wid, cuid] = ["wid", "cuid"].map(|name| params.get(name).map(str::to_owned));
    let wanted = Wanted::only(move |run| belongs_to(run, wid.as_deref(), cuid.as_deref()));
    let follower = app.follow_among(&params, wanted).await?;
    Ok(upgrade.accept(move |client| session(client, follower)))
}

async fn session(mut client: Client, mut follower: Follower) -> Result<(), Gone> {
    let mut told = None;
    let mut new = follower.take_new();
    if new.is_empty() {
        client
            .send(Message::Text(state_event(RunState::Unknown)))
            .await?;
    }
    loop {
        for published in new {
            let frames = published
                .texera
                .get_or_init(|| Frames::of(&published.snapshot));
            client
                .send(Message::Text(frames.statistics.clone()))
                .await?;
            client
                .send(Message::Text(frames.flow_control.clone()))
                .await?;
            let status = published.snapshot.status();
            let now = Some((status.run.id.clone(), status.run.state));
            if told != now {
                for event in change_of_state(status) {
                    client.send(Message::Text(event)).await?;
                }
                told = now;
            }
        }
        if client
            .next(follower.changed())
            .await?
            .is_some_and(is_heartbeat)
        {
            client.send(Message::text(HEARTBEAT_RESPONSE)).await?;
        }
        new = follower.take_new();
    }
}

/// Other requests steer Texera's engine. They are no fault of the client's, and get no answer.
fn is_heartbeat(message: Message) -> bool {
    #[derive(Deserialize)]
    struct Request {
        r#type: String,
    }
    serde_json::from_slice(&message.into_data())
        .is_ok_and(|request: Request| request.r#type == "HeartBeatRequest")
}
