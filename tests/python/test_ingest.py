"""`flowgauge serve` as the collector of an engine that is not written in Rust."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from flowgauge.v1.event_pb2 import Event
from flowgauge.v1.ingest_pb2 import IngestMessage
from flowgauge.v1.sample_pb2 import STATE_COMPLETED, STATE_RUNNING
from flowgauge.v1.topology_pb2 import UNIT_BYTES
from websockets.sync.client import ClientConnection, connect

from processes import PATIENCE_SECONDS, address_of, first, start

MANUAL = Path(__file__).parent / "../../docs/cluster.md"


class Collector(unittest.TestCase):
    def setUp(self) -> None:
        store = self.enterContext(tempfile.TemporaryDirectory())
        command = [os.environ["FLOWGAUGE"], "serve", "--listen", "127.0.0.1:0", "--store", store]
        self.address = address_of(start(self, command, stderr=subprocess.PIPE))

    def connect(self, target: str) -> ClientConnection:
        return self.enterContext(connect(f"ws://{self.address}{target}", proxy=None, max_queue=None))

    def test_the_example_in_the_docs_prints_what_they_show(self) -> None:
        code, shown = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", MANUAL.read_text(), re.DOTALL).groups()
        client = start(self, [sys.executable, "-c", code.replace("127.0.0.1:7464", self.address)])
        self.assertEqual(client.communicate(timeout=PATIENCE_SECONDS)[0], shown)
        self.assertEqual(client.returncode, 0)

    def test_credit_that_is_sent_in_protobuf_comes_back_as_texera_s_event(self) -> None:
        message = IngestMessage()
        message.hello.run.id, message.hello.run.name = "worker-1", "amber"
        message.hello.run.interval_nanos = 60 * 10**9
        for name in ["scan", "filter"]:
            message.topology.operators.add(id=name)
        message.topology.links.add(source=0, target=1, unit=UNIT_BYTES, acknowledged=True)
        message.topology.channels.add(receiver_remote=True)
        message.sample.sequence, message.sample.state = 1, STATE_RUNNING
        message.sample.channels.add(maximum=4000, in_flight=1000, queued=2000, stashed=1500, overloaded=True)
        texera, socket = self.connect("/wsapi/workflow-websocket"), self.connect("/ingest")
        socket.send(message.SerializeToString())
        self.assertEqual(Event.FromString(socket.recv()).reply.runs[0].name, "amber")

        (link,) = first(map(json.loads, texera), lambda event: event.get("links"))["links"]
        figures = ["overloaded", "queuedCreditBytes", "availableCreditBytes", "maxCreditBytes", "utilization"]
        self.assertEqual([link[name] for name in figures], [True, 2000, 1000, 4000, 0.75])

        message.sample.sequence, message.sample.state = 2, STATE_COMPLETED
        socket.send(IngestMessage(sample=message.sample).SerializeToString())
        self.assertEqual((list(socket), socket.close_code), ([], 1000))
