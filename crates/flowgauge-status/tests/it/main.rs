//! The fold and the diagnosis, from samples to what a reader sees.

mod events;
mod figures;
mod forecasts;
mod hints;
mod input;
mod manual;
mod random_graphs;
mod shapes;
mod stuck;
mod verdicts;
mod wild;
mod windows;
