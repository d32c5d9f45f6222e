"""A class on one laptop: visitors move a slider on a real server, on loopback, for a set time.

Each visitor speaks Streamlit's own protocol. A response ends when the run's last chart is sent.
"""

import argparse
import asyncio
import json
import random
import statistics
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import psutil
from servers import serve
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from geonmf.run import run
from geonmf.settings import CONTROLS, Settings, from_query

RHOS = [rho for rho in CONTROLS["rho"].stops if 0.15 <= rho <= 0.5]
STUDY = "view=phase&methods=geonmf&draws=5"
LARGEST = Settings(n=100_000, k=12, rho=0.0119, method="refined")


class Visitor:
    def __init__(self, socket, page, settings):
        self.socket, self.page, self.query = socket, page, urlencode(settings.to_query())
        self.states, self.sliders, self.polls, self.progress = {}, None, {}, ""
        self.ran, self.faults, self.error = asyncio.Event(), [], None

    async def send(self, **more):
        message = BackMsg()
        message.rerun_script.MergeFrom(
            type(message.rerun_script)(query_string=self.query, page_name=self.page, **more)
        )
        for key, state in self.states.items():
            message.rerun_script.widget_states.widgets.add(id=key, json_value=json.dumps(state))
        await self.socket.send(message.SerializeToString())

    async def respond(self, **moved):
        """Seconds until the page is drawn again."""
        if moved:
            self.states[self.sliders] = {"moved": {"turn": time.time(), "values": moved}}
        self.ran.clear()
        started = time.perf_counter()
        await self.send()
        await asyncio.wait_for(self.ran.wait(), 120)
        return time.perf_counter() - started

    async def listen(self):
        async for data in self.socket:
            message = ForwardMsg.FromString(data)
            element = message.delta.new_element
            component = element.bidi_component
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif message.HasField("auto_rerun"):
                self.polls[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif element.HasField("exception"):
                self.faults.append(element.exception.type)
            elif element.metric.label == "Recovery error":
                self.error = element.metric.body
            elif element.progress.text:
                self.progress = element.progress.text
            elif component.id.endswith("main_sliders"):
                self.sliders = component.id
            elif component.component_name == "geonmf_ran":
                self.ran.set()


@asynccontextmanager
async def visiting(url, settings, page=""):
    address = url.replace("http", "ws") + "/_stcore/stream"
    async with connect(address, max_size=None, ping_interval=None, proxy=None) as socket:
        visitor = Visitor(socket, page, settings)
        listening = asyncio.create_task(visitor.listen())
        await visitor.respond()
        yield visitor
        listening.cancel()
        assert not visitor.faults, visitor.faults


async def student(url, seed, moves, pause, shown):
    """Response times. What the student is shown is kept, to be checked against their own run."""
    chance, settings, times = random.Random(seed), Settings(seed=seed), []
    await asyncio.sleep(chance.uniform(0, pause))
    async with visiting(url, settings) as visitor:
        for _ in range(moves):
            await asyncio.sleep(max(0, pause * chance.uniform(0.8, 1.2) - sum(times[-1:])))
            rho = chance.choice([rho for rho in RHOS if rho != settings.rho])
            settings = replace(settings, rho=rho)
            times.append(await visitor.respond(rho=rho))
            assert from_query(dict(parse_qsl(visitor.query)))[0] == settings
        shown.append((settings, visitor.error))
    return times


async def researcher(url, until):
    """Keeps a sweep running, by starting a new study every 15 seconds."""
    seed, reached = 1000, []
    while time.monotonic() < until:
        seed += 1
        async with visiting(url, Settings(seed=seed), "sensitivity") as visitor:
            visitor.query += "&" + STUDY
            await visitor.respond()
            stop = min(until, time.monotonic() + 15)
            while time.monotonic() < stop:
                await asyncio.sleep(min(visitor.polls.values(), default=0.5))
                for fragment in list(visitor.polls)[-1:]:
                    await visitor.send(fragment_id=fragment, is_auto_rerun=True)
            reached.append(visitor.progress.split(" · ")[0])
    print("in 15 s, the studies reached:", ", ".join(reached))


async def glutton(url, until):
    """Asks for the largest allowed graph, again and again."""
    seed = 0
    while time.monotonic() < until:
        seed += 1
        async with visiting(url, replace(LARGEST, seed=seed)):
            await asyncio.sleep(1)


def megabytes(server):
    family = [psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)]
    return sum(process.memory_full_info().pss for process in family if process.is_running()) / 1e6


async def lesson(url, server, options):
    shown = []
    lone = statistics.median(await student(url, 999, 30, 0.8, shown))
    memory = [megabytes(server)]
    print(f"a lone visitor: median {1000 * lone:.0f} ms, {memory[0]:.0f} MB")
    until = time.monotonic() + options.seconds
    students = [student(url, seed, options.seconds // 5, 5, shown) for seed in range(30)]
    work = asyncio.gather((glutton if options.largest else researcher)(url, until), *students)
    while not work.done():
        await asyncio.wait([work], timeout=options.seconds / 9)
        memory.append(megabytes(server))
    times = [seconds for each in work.result()[1:] for seconds in each]
    slow = statistics.quantiles(times, n=20)[-1]
    print(
        f"30 visitors and {'the largest graph' if options.largest else 'a sweep'}: {len(times)} "
        f"moves, median {1000 * statistics.median(times):.0f} ms, 95th percentile "
        f"{1000 * slow:.0f} ms ({slow / lone:.1f} × lone), worst {1000 * max(times):.0f} ms"
    )
    print("memory in MB, with workers:", *(f"{size:.0f}" for size in memory[1:]))
    assert all(f"{run(settings).scores.error:.3f}" == error for settings, error in shown)
    print("no errors, and every visitor saw their own result")
    await asyncio.sleep(options.wait)
    print(f"{options.wait} s after they left: {megabytes(server):.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--wait", type=int, default=100, help="for memory to be given back")
    parser.add_argument("--largest", action="store_true", help="the largest graph, not a sweep")
    options = parser.parse_args()
    with serve() as (url, server):
        asyncio.run(lesson(url, server, options))


if __name__ == "__main__":
    main()
