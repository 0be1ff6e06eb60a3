// Requests to the server's HTTP routes. Addresses are relative, so the page works under a prefix.

import { changed, changedQuietly, state } from "./state.js";

/** @import { Frame } from "./types.js" */

/**
 * @param {string} route
 * @param {Record<string, string | number | null | undefined>} [parameters]
 */
export function address(route, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== null && value !== undefined && value !== "") query.set(name, String(value));
  }
  return `api/${route}?${query}`;
}

/**
 * Resolves to the answer's JSON, or fails with the server's own sentence.
 * @param {string} method
 * @param {string} url
 * @param {Blob | object} [body]
 * @returns {Promise<any>}
 */
export async function call(method, url, body) {
  /** @type {RequestInit} */
  const request = { method };
  if (body instanceof Blob) request.body = body;
  else if (body) {
    request.body = JSON.stringify(body);
    request.headers = { "content-type": "application/json" };
    // A setting that is changed just before a reload must still arrive.
    request.keepalive = request.body.length < 30_000;
  }
  const response = await fetch(url, request).catch(() => {
    throw new Error("the server does not answer");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error ?? `the server answered ${response.status}`);
  return answer;
}

/**
 * A version that changes every few seconds of a run, at its end, and after a reconnection.
 * @param {Frame} frame
 * @param {number} seconds
 */
export function every({ latest }, seconds) {
  return `${state.connections} ${latest.state} ${Math.floor(latest.elapsedSeconds / seconds)}`;
}

/**
 * The answer of a route that a view shows. One request is under way at a time, so a slider or a
 * slow server never piles them up.
 * @template T
 */
export class Remote {
  /** @type {T | null} */
  value = null;
  /** @type {string | null} */
  error = null;
  #subject = "";
  #asked = "";
  #busy = false;
  #answered = "";

  /**
   * Fetches again if `url` or `version` has changed. The old answer stands meanwhile, unless it is
   * about another `subject`.
   * @param {string} url
   * @param {string | number} version
   * @param {string} [subject]
   */
  read(url, version, subject = url) {
    if (subject !== this.#subject) {
      this.value = this.error = null;
      this.#subject = subject;
      this.#asked = "";
    }
    const wanted = `${url} ${version}`;
    if (wanted !== this.#asked && !this.#busy && state.connection === "open") {
      this.#asked = wanted;
      this.#fetch(url, subject);
    }
    return this;
  }

  /**
   * @param {string} url
   * @param {string} subject
   */
  async #fetch(url, subject) {
    this.#busy = true;
    const [value, error] = await call("GET", url).then(
      (answer) => [answer, null],
      (failure) => [null, failure.message],
    );
    this.#busy = false;
    const refreshed = url === this.#answered && this.value !== null && value !== null;
    this.#answered = url;
    if (subject === this.#subject) Object.assign(this, { value, error });
    if (refreshed) changedQuietly();
    else changed();
  }
}
