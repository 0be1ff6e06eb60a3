//! Passes the suggestions that users apply from the server to the host's handler.

use std::sync::Arc;

use flowgauge_status::SuggestionKind;

use super::serve::APP;
use crate::types::{Handler, Suggestion};

/// Tells the server of a run's handler. The offer stands while the result is kept.
pub(crate) fn offer(
    run_id: &str,
    handler: Handler,
    only_workers_of: Option<&[String]>,
) -> Arc<flowgauge_server::ApplyHandler> {
    let owned_id = run_id.to_owned();
    let call = move |asked: &flowgauge_status::Suggestion| {
        let own = asked.workers.map(|count| (&asked.operator, count));
        let others = asked
            .together_with
            .iter()
            .map(|(operator, count)| (operator, *count));
        let workers = own
            .into_iter()
            .chain(others)
            .filter(|_| asked.kind == SuggestionKind::BumpWorkers);
        let suggestion = Suggestion {
            run_id: owned_id.clone(),
            kind: asked.kind.as_str(),
            operator: asked.operator.to_string(),
            workers: workers
                .map(|(operator, count)| (operator.to_string(), count))
                .collect(),
            link: asked
                .link
                .as_ref()
                .map(|link| (link.source.to_string(), link.target.to_string(), link.port)),
        };
        handler(&suggestion).map_err(|error| error.to_string())
    };
    let offered: Arc<flowgauge_server::ApplyHandler> = Arc::new(call);
    APP.offer_apply(run_id, &offered, only_workers_of);
    offered
}
