//! The fold and the diagnosis, from samples to what a reader sees.

mod causes;
mod events;
mod figures;
mod forecasts;
mod hints;
mod input;
mod manual;
mod names;
mod programs;
mod random_graphs;
mod shapes;
mod slow;
mod stuck;
mod verdicts;
mod wild;
mod windows;
