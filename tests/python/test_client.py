"""The real command, read by a client that shares nothing with it but the .proto files."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path

from flowgauge.v1.event_pb2 import Event
from flowgauge.v1.request_pb2 import DetailRequest, Request
from flowgauge.v1.sample_pb2 import STATE_COMPLETED, STATE_KILLED
from google.protobuf import json_format
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from processes import address_of, first, start

HERE = Path(__file__).parent


def overloaded(event):
    return any(link.overloaded for link in event.flow_control.links)


class LiveRun(unittest.TestCase):
    def setUp(self):
        store = self.enterContext(tempfile.TemporaryDirectory())
        options = ["--listen", "127.0.0.1:0", "--store", store, "--json"]
        command = [os.environ["FLOWGAUGE"], "simulate", HERE / "pressure.toml", *options]
        self.engine = start(self, command, stderr=subprocess.PIPE)
        self.address = address_of(self.engine)

    def connect(self, target):
        return self.enterContext(connect(f"ws://{self.address}{target}", proxy=None, max_queue=None))

    def test_protobuf_shows_pressure_and_the_final_counts_before_the_process_exits(self):
        events = map(Event.FromString, self.connect("/ws"))
        self.assertEqual(next(events).WhichOneof("kind"), "topology")
        (link,) = first(events, overloaded).flow_control.links
        self.assertEqual((link.source, link.target, link.channels), ("read", "score", 2))

        self.engine.send_signal(signal.SIGINT)
        report = json.loads(self.engine.communicate()[0])
        last = {}
        for event in events:  # This raises unless the server closes the socket properly.
            last[event.WhichOneof("kind")] = getattr(event, event.WhichOneof("kind"))
        self.assertIn(event.run_state.state, [STATE_COMPLETED, STATE_KILLED])
        self.assertEqual(last["run_state"].name, 'from "python"')
        self.assertEqual(list(last["flow_control"].links), [])
        taken = last["operator_statistics"].operators[1].records_in
        self.assertGreater(taken, 0)
        self.assertEqual(taken, report["operators"][1]["recordsIn"])

    def test_json_is_the_proto3_mapping_of_the_same_events(self):
        binary, text = self.connect("/ws"), self.connect("/ws?format=json")
        from_json = (json_format.Parse(frame, Event()) for frame in text)
        from_binary = map(Event.FromString, binary)
        for kind in ["operator_statistics", "flow_control", "diagnosis"]:
            left = first(from_json, lambda event: event.HasField(kind))
            right = first(from_binary, lambda event: event.HasField(kind))
            while left.sequence != right.sequence:
                if left.sequence < right.sequence:
                    left = first(from_json, lambda event: event.HasField(kind))
                else:
                    right = first(from_binary, lambda event: event.HasField(kind))
            self.assertEqual(left, right)

    def test_a_request_in_protobuf_brings_the_workers(self):
        socket = self.connect("/ws")
        events = map(Event.FromString, socket)
        first(events, overloaded)
        socket.send(Request(id=5, detail=DetailRequest(operators=["score"])).SerializeToString())
        reply = first(events, lambda event: event.HasField("reply")).reply
        self.assertEqual((reply.id, reply.HasField("error")), (5, False))
        detail = first(events, lambda event: len(event.detail.workers) == 2).detail
        self.assertEqual([worker.index for worker in detail.workers], [0, 1])

    def test_the_metrics_are_read_by_the_prometheus_parser(self):
        first(map(Event.FromString, self.connect("/ws")), overloaded)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.address}/metrics") as response:
            families = {f.name: f for f in text_string_to_metric_families(response.read().decode())}
        (link,) = families["flowgauge_link_channels"].samples
        self.assertEqual((link.labels["workflow"], link.value), ('from "python"', 2))
        self.assertEqual(families["flowgauge_operator_records_in"].type, "counter")
        self.assertEqual(families["flowgauge_sampler_tick_seconds"].type, "histogram")

    def test_the_clients_in_the_docs_print_what_they_promise(self):
        pages = [page for page in (HERE / "../../README.md", HERE / "../../docs/protocol.md") if page.exists()]
        blocks = re.findall(r"```python\n(.*?)```", "".join(page.read_text() for page in pages), re.DOTALL)
        clients = [block for block in blocks if "127.0.0.1:7464/ws" in block]
        self.assertGreaterEqual(len(clients), 2)
        for code in clients:
            with self.subTest(code):
                client = start(self, [sys.executable, "-u", "-c", code.replace("127.0.0.1:7464", self.address)])
                self.assertRegex(client.stdout.readline(), r"^read (waits for score|is \d+% busy)$")
                client.kill()
