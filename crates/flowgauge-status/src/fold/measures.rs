//! The figures that go to the analysis beside the status.

use super::{history::row_or_zero, view::View};
use crate::model::{Hold, LinkId, LinkMeasures, Measures, OperatorId, OperatorMeasures};

impl View<'_> {
    pub(crate) fn measures(&self) -> Measures {
        let (period, aggregate) = (self.period, self.aggregate);
        let operators = aggregate.operators.keys();
        Measures {
            now: period.to.at,
            previous: self.previous,
            jumped_at: aggregate.missing.jumped_at,
            window_nanos: period.nanos(),
            whole_run: self.whole_run,
            holds: aggregate.holds.iter().map(|hold| self.hold(hold)).collect(),
            operators: operators.map(|id| self.operator_measures(id)).collect(),
            links: aggregate
                .links
                .keys()
                .map(|id| self.link_measures(id))
                .collect(),
        }
    }

    /// Leaves out the operators that the engine names and the topology lacks.
    fn hold(&self, hold: &flowgauge_proto::Hold) -> Hold {
        let known = |row: u32| {
            let row = row as usize;
            (row < self.aggregate.operators.len()).then(|| OperatorId::from(row))
        };
        Hold {
            cause: hold.cause.and_then(known),
            victims: hold.victims.iter().copied().filter_map(known).collect(),
            text: hold.text.clone(),
            age_nanos: hold.age_nanos,
            stuck: hold.stuck,
        }
    }

    fn operator_measures(&self, operator: OperatorId) -> OperatorMeasures {
        let (aggregate, missing) = (&self.aggregate.operators[operator], &self.aggregate.missing);
        OperatorMeasures {
            quiet_nanos: self.period.to.at - aggregate.moved_at,
            blocked_nanos: aggregate.blocked_for,
            starved_nanos: aggregate.starved_for,
            reply_nanos: aggregate.reply_for,
            is_silent: missing.is_silent(operator),
            has_unseen_receivers: missing.has_unseen_receivers(operator),
        }
    }

    fn link_measures(&self, link: LinkId) -> LinkMeasures {
        let aggregate = &self.aggregate.links[link];
        LinkMeasures {
            has_blocked_sender: aggregate.blocked_senders > 0,
            has_queued: row_or_zero(&self.period.to.links, link).queued > 0,
            has_in_flight: aggregate.in_flight > 0,
            has_stashed: aggregate.stashed > 0,
        }
    }
}
