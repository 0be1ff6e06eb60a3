"""The files of monitoring/, in a Prometheus that scrapes the example `alerts`."""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from processes import PATIENCE_SECONDS, first, start

MONITORING = Path(__file__).parent / "../../monitoring"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))

# Each alert, with the workflow that should set it off and a part of its summary.
EXPECTED = {
    ("FlowgaugeRunFailed", "crashing"): "A run of crashing ended as failed",
    ("FlowgaugeWorkerFailed", "crashing"): "A worker of store in crashing",
    ("FlowgaugeStuck", "stuck"): "stuck is stuck (stalled) at store.",
    ("FlowgaugeBacklogGrowing", "leaking"): "from listen to store in leaking",
    ("FlowgaugeWorkersPilingUp", "piling"): "store in piling",
    ("FlowgaugeSendsRefused", "shedding"): "its channel to store is full",
}


class Monitoring(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        command = ["env", "FLOWGAUGE_LISTEN=127.0.0.1:0", os.environ["WORKFLOWS"]]
        url = start(self, command, stderr=subprocess.DEVNULL).stdout.readline()
        # The rules as they are shipped, with a second for each minute.
        self.rules = (MONITORING / "alerts.yml").read_text()
        (folder / "alerts.yml").write_text(re.sub(r"\b(\d+)m\b", r"\1s", self.rules))
        target = {"targets": [urllib.parse.urlsplit(url).netloc]}
        configuration = {
            "global": {"scrape_interval": "500ms", "scrape_timeout": "500ms", "evaluation_interval": "500ms"},
            "rule_files": ["alerts.yml"],
            "scrape_configs": [{"job_name": "flowgauge", "static_configs": [target]}],
        }
        (folder / "prometheus.yml").write_text(json.dumps(configuration))
        options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"]
        log = start(self, ["prometheus", *options], cwd=folder, stderr=subprocess.PIPE).stderr
        self.address = first((re.search(r"Listening on.*(127\.0\.0\.1:\d+)", line) for line in log), bool).group(1)
        threading.Thread(target=log.read, daemon=True).start()

    def ask(self, route: str, **parameters: str) -> Any:
        url = f"http://{self.address}/api/v1/{route}?{urllib.parse.urlencode(parameters)}"
        try:
            with DIRECT.open(url) as response:
                return json.load(response)["data"]
        except urllib.error.HTTPError as error:
            if error.code == 503:  # Prometheus is still starting.
                return {}
            self.fail(f"{parameters}: {error.read().decode()}")

    def query(self, expression: str) -> list[Any]:
        return self.ask("query", query=expression).get("result", [])

    def until(self, what: object, look: Callable[[], Any]) -> Any:
        """Prometheus has no event to wait on, so this asks until the answer is not empty."""
        deadline = time.monotonic() + PATIENCE_SECONDS / 2
        while not (found := look()):
            self.assertLess(time.monotonic(), deadline, f"never seen: {what}")
            time.sleep(0.2)
        return found

    def summary_of(self, name: str, workflow: str) -> str | None:
        for alert in self.ask("alerts").get("alerts", []):
            if (alert["labels"]["alertname"], alert["labels"]["workflow"], alert["state"]) == (name, workflow, "firing"):
                return alert["annotations"]["summary"]
        return None

    def test_each_rule_fires_for_its_own_trouble_and_each_query_of_the_dashboard_has_data(self) -> None:
        self.assertEqual({name for name, _ in EXPECTED}, set(re.findall(r"alert: (\w+)", self.rules)))
        for alert, words in EXPECTED.items():
            self.assertIn(words, self.until(alert, lambda: self.summary_of(*alert)))
        fired = self.query('max_over_time(ALERTS{alertstate="firing"}[1h])')
        self.assertEqual({(row["metric"]["alertname"], row["metric"]["workflow"]) for row in fired}, set(EXPECTED))

        dashboard = json.loads((MONITORING / "grafana-dashboard.json").read_text())
        _, variable = dashboard["templating"]["list"]
        metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"]).groups()
        workflows = self.ask(f"label/{label}/values", **{"match[]": metric})
        self.assertEqual(set(workflows), {"healthy"} | {workflow for _, workflow in EXPECTED})
        for target in [target for panel in dashboard["panels"] for target in panel["targets"]]:
            expression = target["expr"].replace("$workflow", variable["allValue"]).replace("$__rate_interval", "10s")
            rows = self.until(expression, lambda: self.query(expression))
            self.assertNotIn("NaN", [row["value"][1] for row in rows], expression)
            for label in re.findall(r"{{(\w+)}}", target["legendFormat"]):
                self.assertTrue(any(label in row["metric"] for row in rows), f"{expression} has no {label}")

        names = self.ask("label/__name__/values")
        for counter in [name for name in names if re.fullmatch("flowgauge_.*_total", name)]:
            self.assertEqual(self.query(f"resets({counter}[1h]) > 0"), [], counter)
        self.assertEqual(self.ask("label/__name__/values", **{"match[]": '{run!=""}'}), ["flowgauge_run_info"])
