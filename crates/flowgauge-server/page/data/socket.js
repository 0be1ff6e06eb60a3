// The page's one websocket. The page says what it looks at, and asks for each next frame when it
// has drawn the last, so a slow or hidden tab skips frames and never queues them.

import { setView, staysWithRun } from "./address.js";
import { decodeFrame } from "./frame.js";
import { Graph } from "./graph.js";
import { expectFrame, noteFrame } from "./silence.js";
import { changed, setState, state } from "./state.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;
/** The server speaks every five seconds. After this long without a word, the line is dead. */
const SILENCE_MS = 20_000;
/** Keeps a dragged slider under the server's limit on messages. */
const REQUEST_GAP_MS = 40;

/** @type {WebSocket | undefined} */
let socket;
/** @type {Graph | null} A graph is shown only with the first frame that matches it. */
let nextGraph = null;
/** @type {number | undefined} */
let timer;
let retryMs = FIRST_RETRY_MS;
let lastRequest = "";
let resting = false;
let frameToConfirm = false;

/** @param {() => object} describe What the page looks at. */
export function connect(describe) {
  const address = new URL("api/page", location.href);
  address.protocol = address.protocol === "https:" ? "wss:" : "ws:";
  const opened = (socket = new WebSocket(address));
  opened.binaryType = "arraybuffer";

  const lose = () => {
    opened.onopen = opened.onmessage = opened.onclose = null;
    opened.close();
    setState({ connection: "lost", applying: false });
    clearTimeout(timer);
    timer = setTimeout(() => connect(describe), retryMs);
    retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
  };
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
  };
  heard();
  opened.onclose = lose;
  opened.onopen = () => {
    lastRequest = "";
    request(describe());
  };
  opened.onmessage = ({ data }) => {
    heard();
    retryMs = FIRST_RETRY_MS;
    if (typeof data === "string") receiveText(JSON.parse(data));
    else receiveFrame(data);
  };
}

/**
 * Tells the server what the page looks at, if that has changed, and that it is ready for more.
 * @param {object} wanted
 */
export function request(wanted) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  const text = JSON.stringify(wanted);
  if (text !== lastRequest && !resting) {
    socket.send((lastRequest = text));
    resting = true;
    setTimeout(() => {
      resting = false;
      changed();
    }, REQUEST_GAP_MS);
  }
  if (!frameToConfirm) return;
  socket.send("next");
  frameToConfirm = false;
  expectFrame();
}

/** @param {any} message */
function receiveText(message) {
  if (message.graph) nextGraph = new Graph(message.graph);
  if (message.absence) {
    markOpen();
    setState({ absence: message.absence, graph: null, frame: null });
  }
  const { newest, others = null } = message;
  const isNews = JSON.stringify([newest, others]) !== JSON.stringify([state.newest, state.others]);
  if ("newest" in message && isNews) setState({ newest, others });
}

/** @param {ArrayBuffer} buffer */
function receiveFrame(buffer) {
  const frame = decodeFrame(buffer);
  markOpen();
  noteFrame(frame);
  frameToConfirm = true;
  const before = state.frame?.run;
  if (frame.run.id !== before?.id) state.applying = false;
  Object.assign(state, { frame, graph: nextGraph, absence: null });
  if (state.view.run === null) setView({ run: frame.run.id });
  else if (state.view.run !== frame.run.id && !staysWithRun()) {
    const camera = frame.run.name === before?.name ? state.view.camera : null;
    const baseline = state.view.baseline === "none" ? "none" : null;
    setView({ run: frame.run.id, camera, baseline, summary: false, spotlight: false });
  }
  changed();
}

/** The connection counts as mended only once it has brought something current to show. */
function markOpen() {
  if (state.connection !== "open") state.connections += 1;
  state.connection = "open";
}
