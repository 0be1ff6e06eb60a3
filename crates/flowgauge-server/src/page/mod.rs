//! The page: its files, its one websocket, and the forecast behind its worker slider.
//!
//! The socket's messages are private to the page that is embedded beside them, and may change with
//! any release. Other clients use `/ws`.
//!
//! # Working on the page
//!
//! The source is in this crate's `page` folder: ES modules typed with JSDoc, with no build step.
//! `main.js` has the map. A new layer is a file in `layers/` and a line in `layers/index.js`. Every
//! new file also goes in the list in `assets.rs`.
//!
//! The websocket, `/api/page`, carries the layout when it changes, and then binary frames of
//! figures.
//!
//! | Command | Job |
//! |---|---|
//! | `.ci/checks/page [--write]` | Format, lints and types |
//! | `tests/run browser` | The tests, in Chromium against the real command. `CHROMIUM` names a browser that is not on `PATH` |
//! | `node tests/browser/screenshots.js FOLDER` | Pictures of simulated and recorded runs, in both themes. `SIZE=390x844` sets the window |
//! | `cargo bench -p flowgauge-benches --bench page` | Speed at 5,000 operators |
//!
//! With `PAGE_FROM_DISK=1`, the tests and the pictures use the page's files as they are on disk,
//! without a new build.

pub(crate) mod assets;
pub(crate) mod forecast;
mod frame;
mod graph;
mod heat;
mod others;
mod scopes;
pub(crate) mod socket;
pub(crate) mod token;
mod view;
