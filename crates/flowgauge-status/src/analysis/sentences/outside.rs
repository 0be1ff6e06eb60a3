//! The sentences of a part whose pace is set by its input, or by something that is not seen.

use super::Writer;
use crate::{
    analysis::{
        figures::{awaiting_unknown, is_parked, kept_share, main_named_wait, positive, unit},
        thresholds::NOTICEABLE,
    },
    model::{LinkId, LinkStatus, OperatorId},
    words::{self, percent},
};

/// Whether a link's sends are wrapped, and its receives are not or not all.
fn hides_receives(link: &LinkStatus) -> bool {
    link.wrapped && link.messages.is_some() && link.queued.is_none()
}

impl Writer<'_> {
    pub(super) fn input(&self) -> String {
        let (status, names) = (self.facts.status, self.names());
        let first = self.finding.operators[0];
        let wait = self.say(self.number("waits", "wait"), "waited");
        let is_starved = |&id: &OperatorId| {
            unit(self.row(id).starved) >= self.facts.demands.operators[id].outside
        };
        let waits = match self.finding.operators.iter().all(is_starved) {
            true if self.facts.network.inputs[first].is_empty() => {
                format!(
                    "{names} {wait} for the outside world {} of the time",
                    self.least(|row| row.starved)
                )
            }
            true => format!(
                "{names} {wait} for the outside world {} of the time",
                self.least(|row| row.starved_outside)
            ),
            false => format!("{names} {wait} for the outside world to start more tasks"),
        };
        // Good news needs evidence.
        let links = || {
            self.part
                .iter()
                .flat_map(|&id| &self.facts.network.inputs[id])
        };
        let find = |test: fn(&LinkStatus) -> bool| {
            let link = links().find(|&&link| test(&status.links[link]))?;
            Some(self.label(self.facts.network.links[*link].target))
        };
        let sets = self.say("sets", "set");
        if let Some(target) = find(|link| link.dropped_per_second > Some(0.0)) {
            let are = self.say("are", "were");
            format!(
                "The input {sets} the pace: {waits}. But some messages {are} dropped on the way to {target}."
            )
        } else if let Some(target) = find(|link| kept_share(link) > 0.0) {
            let grows = self.say("grows", "grew");
            format!("The input {sets} the pace: {waits}. But a queue before {target} {grows}.")
        } else if let Some(target) = find(hides_receives) {
            let takes = self.say("takes all that is", "took all that was");
            format!(
                "The input {sets} the pace: {waits}. Whether {target} {takes} sent is not seen."
            )
        } else if self.unseen.is_empty() {
            let keeps = self.say("keeps", "kept");
            format!("The workflow {keeps} up with its input: {waits}.")
        } else {
            let does = if self.unseen.len() == 1 { "does" } else { "do" };
            format!(
                "This part of the workflow {} up with its input: {waits}. Whether {} {} is not seen.",
                self.say("keeps", "kept"),
                words::labels(status, self.unseen),
                self.say(does, "did"),
            )
        }
    }

    pub(super) fn unseen(&self) -> String {
        let (id, is) = (self.finding.operators[0], self.say("is", "was"));
        let (row, spends) = (self.row(id), self.say("spends", "spent"));
        let why = if let Some(wait) = main_named_wait(row) {
            format!(
                "{spends} {} of the time waiting for {}",
                percent(wait.share),
                wait.name
            )
        } else if row.workers == 0 && row.slots.is_some() {
            "always has work under way, and no worker that is watched".to_owned()
        } else if row.workers == 0 {
            "has no worker that is watched, so it may be at work or waiting for input".to_owned()
        } else if row.short_lived {
            "has tasks that something without a probe starts".to_owned()
        } else if unit(row.awaiting) <= NOTICEABLE {
            "mostly sleeps, and is linked to nothing".to_owned()
        } else {
            let what = if is_parked(row) || awaiting_unknown(row) < unit(row.awaiting) / 2.0 {
                "for another thread, through"
            } else {
                "on"
            };
            let share = percent(unit(row.awaiting));
            format!("{spends} {share} of the time waiting {what} something that has no probe")
        };
        // It may be waiting for the tasks that it has started.
        let starts_tasks =
            (self.facts.network.successors(id)).any(|next| self.row(next).short_lived);
        let quiet = self
            .part
            .iter()
            .map(|&id| positive(self.row(id).quiet_seconds));
        let quiet = quiet.fold(f64::INFINITY, f64::min);
        let others_keep_up = self.part.len() > 1
            && !starts_tasks
            && self.facts.network.is_root(id)
            && unit(row.blocked) <= NOTICEABLE;
        let is_undirected = |link: LinkId| {
            let ends = self.facts.network.links[link];
            ends.undirected && ends.target == id
        };
        let still = format!(
            " No record {} moved for {}.",
            self.say("has", "had"),
            words::duration(quiet)
        );
        let rest = match others_keep_up {
            _ if self.part.len() > 1 && quiet >= self.facts.settings.stall_after.as_secs_f64() => {
                &still
            }
            true if self.facts.network.inferred_links(id).any(is_undirected) => self.say(
                " The operators that wait for it keep up.",
                " The operators that waited for it kept up.",
            ),
            true => self.say(
                " All that comes after it keeps up.",
                " All that came after it kept up.",
            ),
            false => "",
        };
        format!(
            "What {} the pace {is} not seen: {} {why}.{rest}",
            self.say("sets", "set"),
            row.called()
        )
    }
}
