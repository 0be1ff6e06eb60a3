"""`flowgauge mcp`, as the official Python client sees it."""

import asyncio
import hashlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

from processes import PATIENCE_SECONDS, address_of, first, start

ROOT = (Path(__file__).parent / "../..").resolve()
RECORDED = ROOT / "crates/flowgauge-store/tests/recorded"
TOOLS = ["list_runs", "get_verdict", "get_operator", "forecast", "compare_runs"]


class Agent(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self) -> None:
        # The tests wait for commands, which asyncio would report as slow callbacks.
        asyncio.get_running_loop().set_debug(False)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.store = str(self.folder / "store")

    def client(self, url: str = "off", mode: str = "auto", **environment: str) -> Client:
        arguments = ["mcp", url, "--store", self.store]
        command = StdioServerParameters(command=os.environ["FLOWGAUGE"], args=arguments, env=environment)
        return Client(command, mode=mode, read_timeout_seconds=PATIENCE_SECONDS)

    async def ask(self, client: Client, tool: str, **arguments: Any) -> Any:
        result = await client.call_tool(tool, arguments)
        self.assertFalse(result.is_error, result.content[0].text)
        self.assertLess(len(result.model_dump_json(by_alias=True, exclude_none=True).encode()), 7950, tool)
        return json.loads(result.content[0].text)

    async def refusal(self, client: Client, tool: str, **arguments: Any) -> str:
        result = await client.call_tool(tool, arguments)
        self.assertTrue(result.is_error, result.content[0].text)
        self.assertLess(len(result.content[0].text.encode()), 7950)
        return result.content[0].text

    def command(self, *arguments: Any) -> str:
        process = start(self, [os.environ["FLOWGAUGE"], *arguments, "--store", self.store], stderr=subprocess.DEVNULL)
        output = process.communicate()[0]
        self.assertEqual(process.returncode, 0)
        return output

    def report(self, operators: list[Any], links: list[Any], verdict: Any) -> str:
        """Writes a JSON report, and gives its path."""
        run = {"id": "made-up", "name": "etl", "state": "completed", "elapsedSeconds": 1}
        path = self.folder / "report.json"
        path.write_text(json.dumps({"schemaVersion": 1, "run": run, "operators": operators, "links": links, "verdict": verdict}))
        return str(path)

    async def test_the_tools_say_that_they_only_read_under_both_kinds_of_handshake(self) -> None:
        for mode in ["auto", "legacy"]:
            async with self.client(mode=mode) as client:
                tools = (await client.list_tools()).tools
                self.assertEqual([tool.name for tool in tools], TOOLS)
                for tool in tools:
                    self.assertTrue(tool.annotations.read_only_hint)
                    self.assertTrue(all(field["description"] for field in tool.input_schema["properties"].values()))
                    self.assertIn(f"`{tool.name}`", (ROOT / "docs/agents.md").read_text())
                self.assertNotIn("stored", await self.ask(client, "list_runs"))
        self.assertEqual(list(self.folder.iterdir()), [])

    async def test_an_agent_finds_the_cause_asks_what_would_help_and_checks_that_it_did(self) -> None:
        simulate = ["simulate", ROOT / "tests/scenarios/slow-middle.toml", "--listen", "127.0.0.1:0", "--for", "2s"]
        self.command(*simulate)
        async with self.client() as client:
            (before,) = (await self.ask(client, "list_runs", name="slow-middle"))["stored"]
            answer = await self.ask(client, "get_verdict")
            self.assertEqual((answer["verdict"]["kind"], answer["verdict"]["operators"]), ("bottleneck", ["score"]))
            self.assertTrue(answer["verdict"]["evidence"])
            self.assertRegex(answer["namedOperators"][0]["source"], r"slow-middle\.toml:\d+$")
            self.assertGreater(answer["run"]["latency"]["p50Seconds"], 0.01)
            self.assertTrue(answer["slowestPath"]["legs"])
            self.assertLess((await self.ask(client, "get_verdict", at=1.3))["run"]["elapsedSeconds"], 1.5)

            score = await self.ask(client, "get_operator", operator="Score", run=before["id"][:8])
            self.assertEqual((score["operator"]["id"], score["linksIn"][0]["source"]), ("score", "parse"))
            self.assertGreater(score["linksIn"][0]["queueWait"]["count"], 0)
            forecast = await self.ask(client, "forecast", workers={"score": 2})
            own = json.loads(self.command("forecast", "--workers", "score=2", "--json"))
            self.assertEqual(forecast["text"], own["text"])
            fewest = await self.ask(client, "forecast", target=1.5 * before["recordsPerSecond"])
            self.assertEqual(fewest["change"]["workers"]["score"], 2)

            self.command(*simulate, "--workers", "score=3")
            comparison = await self.ask(client, "compare_runs", baseline=before["id"])
            self.assertEqual(comparison["run"]["trend"], "faster")
            changed = first(comparison["changedOperators"], lambda row: row["id"] == "score")
            self.assertEqual(changed["workers"], {"before": 1, "after": 3, "change": 2})

    async def test_a_live_run_is_read_from_its_server_with_the_token(self) -> None:
        options = ["--listen", "127.0.0.1:0", "--token", "s3cret", "--store", self.folder / "other", "--for", "2m"]
        command = [os.environ["FLOWGAUGE"], "simulate", ROOT / "tests/scenarios/deadlock.toml", *options]
        address = address_of(start(self, command, stderr=subprocess.PIPE))
        watch = start(self, [os.environ["FLOWGAUGE"], "watch", address, "--token", "s3cret", "--json"])
        first(map(json.loads, watch.stdout), lambda status: status["verdict"]["kind"] == "deadlock")
        watch.kill()
        async with self.client(address, FLOWGAUGE_TOKEN="s3cret") as client:
            (run,) = (await self.ask(client, "list_runs", state="running"))["onlyOnServer"]
            for arguments in [{}, {"run": run["id"]}]:
                answer = await self.ask(client, "get_verdict", **arguments)
                self.assertEqual((answer["run"]["state"], answer["verdict"]["kind"]), ("running", "deadlock"))
                self.assertTrue(answer["verdict"]["cycle"])
        async with self.client(address) as client:
            self.assertIn("needs the right token", await self.refusal(client, "get_verdict"))

    async def test_answers_on_thousands_of_operators_are_small_and_change_no_run(self) -> None:
        run = self.command("runs", "import", RECORDED / "thousands.fgrun").split()[-1]
        digests = lambda: {path: hashlib.sha256(path.read_bytes()).digest() for path in self.folder.rglob("*.fgrun")}
        before = digests()
        async with self.client() as client:
            answer = await self.ask(client, "get_verdict", run=run)
            self.assertGreater(answer["size"]["operators"], 2000)
            busiest = answer["busiestOperators"][0]["id"]
            self.assertEqual((await self.ask(client, "get_operator", operator=busiest))["operator"]["id"], busiest)
            other = await self.ask(client, "compare_runs", baseline=str(RECORDED / "bfs-crowded.fgrun"), run=run)
            self.assertGreater(other["changedOperatorsLeftOut"], 2000)
        self.assertEqual(digests(), before)

    async def test_the_longest_names_and_a_hub_of_a_thousand_links_still_fit(self) -> None:
        ids = [f'{number} {"語" * 300}"\x1b' for number in range(1000)]
        operators = [{"id": id, "busySeconds": 1.0, "location": {"file": id, "line": 1}} for id in ["hub", *ids]]
        links = [{"source": id, "target": "hub", "pressure": number / 1000} for number, id in enumerate(ids)]
        verdict = {"kind": "bottleneck", "operators": ids, "text": " ".join(ids)}
        run = self.report(operators, links, verdict)
        async with self.client() as client:
            self.assertGreater((await self.ask(client, "get_verdict", run=run))["verdict"]["operatorsLeftOut"], 900)
            hub = await self.ask(client, "get_operator", operator="hub", run=run)
            self.assertEqual(len(hub["linksIn"]) + hub["linksInLeftOut"], 1000)
            self.assertTrue(hub["linksIn"][0]["source"].startswith("999 "))

    async def test_slots_named_waits_and_inferred_links_are_passed_on(self) -> None:
        slots, waits = {"limit": 8, "inUse": 8, "finished": 90, "inOrder": False}, [{"name": "postgres", "share": 0.9}]
        links = [{"source": "read", "target": "fetch", "inferred": True}]
        verdict = {"kind": "bottleneck", "operators": ["fetch"]}
        run = self.report([{"id": "read"}, {"id": "fetch", "slots": slots, "namedWaits": waits}], links, verdict)
        async with self.client() as client:
            fetch = await self.ask(client, "get_operator", operator="fetch", run=run)
            self.assertTrue(fetch["linksIn"][0]["inferred"])
            for row in [fetch["operator"], *(await self.ask(client, "get_verdict", run=run))["namedOperators"]]:
                self.assertEqual((row["slots"], row["namedWaits"]), (slots, waits))

    async def test_a_wrong_call_is_told_why_and_the_session_goes_on(self) -> None:
        join = str(RECORDED / "hash-join.fgrun")
        async with self.client() as client:
            for tool, arguments, words in [
                ("get_verdict", {}, "no run"),
                ("get_verdict", {"run": "-"}, "not a regular file"),
                ("get_verdict", {"run": "/dev/null"}, "not a regular file"),
                ("get_verdict", {"run": "x" * 100_000}, "xxx"),
                ("get_verdict", {"rnu": "a"}, "unknown field `rnu`"),
                ("get_verdict", {"run": join, "at": -1}, "`at` must be"),
                ("get_operator", {"run": join}, "missing field `operator`"),
                ("get_operator", {"run": join, "operator": "nothing"}, "has no operator"),
                ("forecast", {"run": join}, "give either"),
                ("forecast", {"run": join, "slots": {"nothing": 2}}, "has no operator"),
                ("list_runs", {"state": "asleep"}, "asleep"),
            ]:
                self.assertIn(words, await self.refusal(client, tool, **arguments))
            self.assertIn("verdict", await self.ask(client, "get_verdict", run=join))
