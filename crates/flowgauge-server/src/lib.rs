//! The websocket and HTTP server of flowgauge.
