"""Times the app in Chromium: from the command to a chart, and from each control to its repaint.

With --reference FOLDER, the page in FOLDER/speed/naive_page.py is timed in the same run.
"""

import argparse
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from servers import chromium, new_page, plot, serve, slider

import geonmf
from geonmf.files.exports import export_sample
from geonmf.teaching.catalogue import lessons

STREAMLIT = (sys.executable, "-m", "streamlit", "run")
PAGES = [
    *(f"?k={k}" for k in (2, 4, 8, 12)),
    *(f"?method={method}" for method in list(geonmf.METHODS)[1:]),
    "?rival=refined",
    "?hubs=0.8",
    "?n=200",
    "?rho=0.01",
    "?rho=0.7",
    "?n=100000&rho=0.002",
    *(f"steps?step={step}" for step in range(1, 9)),
    *(f"lessons?lesson={name}" for name in lessons()),
    "sensitivity",
    "network",
]
# Times from a key or a click to the frames that follow a change of any chart, until all is still.
WATCH = """() => { window.repaints = new Promise(done => {
  const state = () => [...document.querySelectorAll(".js-plotly-plot")].map(plot => plot._fullData);
  let before = state(), start, changed = false;
  const times = [];
  for (const type of ["keydown", "pointerup"])
    addEventListener(type, event => start ??= event.timeStamp, {capture: true, once: true});
  requestAnimationFrame(function look() {
    const now = state(), elapsed = performance.now() - start;
    if (changed) times.push(elapsed);
    changed = now.length !== before.length || now.some((data, place) => data !== before[place]);
    before = now;
    const still = !changed && elapsed - times.at(-1) > 500;
    if (still || elapsed > 6000) done(times); else requestAnimationFrame(look);
  });
}) }"""


def repaint(page, control, presses=7):
    """Milliseconds to the first and last repaint (medians) and of the slowest press, or []."""
    room = control.evaluate("input => input.max - input.value")
    behind = control.evaluate("input => input.value - input.min")
    key, times = "ArrowRight" if room >= min(presses, behind) else "ArrowLeft", []
    control.focus()
    for _ in range(int(min(presses, max(room, behind))) if room % 1 == 0 else presses):
        page.evaluate(WATCH)
        page.keyboard.press(key)
        times += filter(None, [page.evaluate("repaints")])
    medians = (statistics.median(each[end] for each in times) for end in (0, -1))
    return times and [*medians, max(each[-1] for each in times)]


def opened(browser, address):
    page = new_page(browser)
    page.goto(address)
    page.locator(".js-plotly-plot .main-svg").first.wait_for(timeout=60_000)
    return page


def first_chart(browser, command):
    times = []
    for _ in range(5):
        started = time.perf_counter()
        with serve(command) as (url, _):
            page = opened(browser, url)
            times.append(time.perf_counter() - started)
            page.context.close()
    return statistics.median(times)


def controls(browser, url):
    """The ρ slider of each Playground, the other sliders of the first, and one on other pages."""
    print("| page | control | first repaint | last repaint | against ρ | slowest press |")
    print("|---" * 6 + "|")
    base = None
    for address in ["", *PAGES]:
        page = opened(browser, f"{url}/{address}")
        page.wait_for_timeout(3000)
        first = page.locator("input[type=range]").first
        chosen = [slider(page, "ρ") if address.startswith("?") else first]
        if not address:
            page.get_by_text("More controls").click()
            labels = ["ρ", "α", "n", "K", "β", "Links", "Unequal", "Planted", "Fitted", "Hubs"]
            chosen = [slider(page, label) for label in labels]
        for control in chosen:
            if not address:
                page.wait_for_timeout(1000)
            if control.count() and (times := repaint(page, control)):
                base = base or times[1]
                cells = f"{times[0]:.0f} ms | {times[1]:.0f} ms | {times[1] / base:.1f} ×"
                cells += f" | {times[2]:.0f} ms"
                print(
                    f"| /{address} | {control.get_attribute('aria-label')} | {cells} |", flush=True
                )
            if not address:  # each slider starts from the defaults
                page.goto(f"{url}/")
                plot(page, "main-simplex")
                page.get_by_text("More controls").click()
        page.context.close()


def first_uses(browser):
    """One use of each other kind of control, on a new server, so with nothing loaded for it."""

    def button(page, name):
        return page.get_by_role("button", name=name).first.click

    def text(page, words, behind=None):
        if behind:
            page.get_by_text(behind).first.click()
        return page.get_by_text(words, exact=True).first.click

    def option(page, menu, name, behind=None):
        if behind:
            page.get_by_text(behind).first.click()
            page.wait_for_timeout(2000)  # a menu closes if the expander moves it
        page.get_by_role("combobox", name=menu).click()
        return page.get_by_role("option", name=name).first.click

    more = "More controls"
    uses = {
        "K = 4": ("", lambda page: partial(slider(page, "K").press, "ArrowRight")),
        "the method Refined": ("", lambda page: option(page, "Method", "Refined", more)),
        "Noise-free": ("", lambda page: text(page, "Noise-free", more)),
        "New draw": ("", lambda page: text(page, "New draw", more)),
        "a shape of B": ("", lambda page: option(page, "Shape of B", "Chain", "B and sizes")),
        "Step, in the story": ("model", lambda page: button(page, "Step")),
        "the next card": ("steps?step=4", lambda page: button(page, "Next")),
        "the next lesson": ("lessons", lambda page: button(page, "Next")),
        "a network's Links": ("network", lambda page: text(page, "Links")),
        "another example": ("network", lambda page: option(page, "Example", "karate")),
    }
    print("\n| first use of | last repaint |\n|---|---|")
    for name, (address, prepare) in uses.items():
        with serve() as (url, _):
            page = opened(browser, f"{url}/{address}")
            page.wait_for_timeout(4000)
            act = prepare(page)
            page.wait_for_timeout(1500)
            page.evaluate(WATCH)
            act()
            print(f"| {name} | {page.evaluate('repaints')[-1]:.0f} ms |", flush=True)
            page.context.close()


def upload(browser, url):
    sample = geonmf.simulate(60_000, 5, 8.67 * 5 / 60_000, 0.05)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "edges.csv")).write_bytes(export_sample("csv", sample))
        page = opened(browser, f"{url}/network")
        page.get_by_text("Upload", exact=True).click()
        page.locator("input[type=file]").wait_for(state="attached")
        started = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
        plot(page, "own-network").get_by_text("60,000").wait_for(timeout=120_000)
        print(f"\nupload to picture, {sample}: {time.perf_counter() - started:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path)
    reference = parser.parse_args().reference
    scripts = {"app": "app.py"}
    if reference:
        scripts["naive page"] = str(reference.resolve() / "speed" / "naive_page.py")
    with chromium() as browser:
        for name, script in scripts.items():
            print(
                f"{name}: command to first chart {first_chart(browser, (*STREAMLIT, script)):.2f} s"
            )
            with serve((*STREAMLIT, script)) as (url, _):
                page = opened(browser, url)
                page.wait_for_timeout(3000)
                print(f"{name}: ρ to repaint {repaint(page, slider(page, 'ρ'))[1]:.0f} ms\n")
                page.context.close()
        with serve() as (url, _):
            controls(browser, url)
            upload(browser, url)
        first_uses(browser)


if __name__ == "__main__":
    main()
