//! The programs. Each file says what its program does, and what a right answer is.

// A result that is dropped on purpose reads as well in `drop(…)` as in `let _ = …`.
#![allow(dropping_copy_types)]

mod actors;
mod batch_timer;
mod blocking_call;
mod blocking_helper;
mod buffered_fetch;
mod cache_refresh;
mod child_pipe;
mod connection_pool;
mod crawler;
mod database_threads;
mod drained_receive;
mod fanout_retry;
mod frame_loop;
mod futurelock;
mod heartbeat_hang;
mod joined_branches;
mod lock_order;
mod mutex_receiver;
mod named_idle_tasks;
mod named_tasks;
mod named_threads;
mod one_in_flight;
mod ordered_tickets;
mod paged_source;
mod per_item;
mod plain_channel;
mod polling_receiver;
mod pooled_queries;
mod queue_per_worker;
mod rate_limit;
mod rayon_stage;
mod reorder;
mod reply_as_receive;
mod reply_deadlock;
mod retry_send;
mod semaphore_service;
mod shared_lock;
mod shed;
mod slow_records;
mod small_job;
mod socket_source;
mod stream_select;
mod task_per_connection;
mod task_per_request;
mod timed_flush;
mod unwrapped_sender;
mod unwrapped_worker;
mod window_burst;
mod yielding_tasks;

/// Starts a program's threads and tasks.
pub(crate) type Start = fn(&flowgauge::Run);

pub(crate) const ALL: &[(&str, Start)] = &[
    ("actors", actors::start),
    ("batch_timer", batch_timer::start),
    ("blocking_call", blocking_call::start),
    ("blocking_helper", blocking_helper::start),
    ("buffered_fetch", buffered_fetch::start),
    ("cache_refresh", cache_refresh::start),
    ("child_pipe", child_pipe::start),
    ("connection_pool", connection_pool::start),
    ("crawler", crawler::start),
    ("database_threads", database_threads::start),
    ("drained_receive", drained_receive::start),
    ("fanout_retry", fanout_retry::start),
    ("frame_loop", frame_loop::start),
    ("futurelock", futurelock::start),
    ("heartbeat_hang", heartbeat_hang::start),
    ("joined_branches", joined_branches::start),
    ("lock_order", lock_order::start),
    ("mutex_receiver", mutex_receiver::start),
    ("named_idle_tasks", named_idle_tasks::start),
    ("named_tasks", named_tasks::start),
    ("named_threads", named_threads::start),
    ("one_in_flight", one_in_flight::start),
    ("ordered_tickets", ordered_tickets::start),
    ("paged_source", paged_source::start),
    ("per_item", per_item::start),
    ("plain_channel", plain_channel::start),
    ("polling_receiver", polling_receiver::start),
    ("pooled_queries", pooled_queries::start),
    ("queue_per_worker", queue_per_worker::start),
    ("rate_limit", rate_limit::start),
    ("rayon_stage", rayon_stage::start),
    ("reorder", reorder::start),
    ("reply_as_receive", reply_as_receive::start),
    ("reply_deadlock", reply_deadlock::start),
    ("retry_send", retry_send::start),
    ("semaphore_service", semaphore_service::start),
    ("shared_lock", shared_lock::start),
    ("shed", shed::start),
    ("slow_records", slow_records::start),
    ("small_job", small_job::start),
    ("socket_source", socket_source::start),
    ("stream_select", stream_select::start),
    ("task_per_connection", task_per_connection::start),
    ("task_per_request", task_per_request::start),
    ("timed_flush", timed_flush::start),
    ("unwrapped_sender", unwrapped_sender::start),
    ("unwrapped_worker", unwrapped_worker::start),
    ("window_burst", window_burst::start),
    ("yielding_tasks", yielding_tasks::start),
];
