// A reverse proxy that serves one engine under a path prefix, and whose line can be cut.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";

export async function proxy(test, engine, prefix = "") {
  const sockets = new Set();
  const outside = [];
  let up = true;
  const inner = (url) => {
    if (url.startsWith(`${prefix}/`)) return url.slice(prefix.length);
    outside.push(url);
    return "/outside-the-prefix";
  };

  const server = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const target = { host: "127.0.0.1", port: engine.port, path: inner(incoming.url) };
    const forwarded = request({ ...target, method, headers, agent: false }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  server.on("upgrade", (incoming, socket) => {
    const upstream = connect(engine.port, "127.0.0.1");
    const headers = Object.entries(incoming.headers).map(
      ([name, value]) => `${name}: ${value}\r\n`,
    );
    upstream.write(`GET ${inner(incoming.url)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.pipe(upstream).pipe(socket);
    upstream.on("error", () => socket.destroy());
    socket.on("error", () => {}).on("close", () => upstream.destroy());
  });
  server.on("connection", (socket) => (up ? sockets.add(socket) : socket.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");

  const cut = () => {
    up = false;
    for (const socket of sockets) socket.destroy();
  };
  test.after(() => {
    cut();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}${prefix}/`;
  return { url, outside, cut, mend: () => (up = true) };
}
