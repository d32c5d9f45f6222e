import re

import pytest
from driving import metric, new_page, plot, serve, slider
from playwright.sync_api import expect

from geonmf.run import run
from geonmf.settings import Settings


def error_at(**changes):
    return f"{run(Settings(**changes)).scores.error:.3f}"


def wait_until(chart, condition):
    chart.page.wait_for_function(f"plot => {condition}", arg=chart.element_handle(), timeout=60_000)


def test_the_essentials_are_in_view_at_once(page, url):
    page.goto(url)
    parts = [plot(page, "main-simplex"), plot(page, "main-memberships")]
    for part in [*parts, metric(page, "Recovery error"), *(slider(page, x) for x in "Kραn")]:
        expect(part).to_be_in_viewport(ratio=1)
    expect(metric(page, "Bayes floor")).to_have_text(re.compile(r"0\.06\d"))


def test_charts_follow_a_drag_in_place_and_end_on_its_last_value(page, url):
    page.goto(url)
    charts = [plot(page, "main-simplex"), plot(page, "main-memberships")]
    for chart in charts:
        chart.evaluate("plot => { plot.before = JSON.stringify(plot.data) }")
    history, box = page.evaluate("history.length"), slider(page, "ρ").bounding_box()
    height = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 0.8, height)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.6, height, steps=8)
    for chart in charts:  # the button is still down, and the element is the same one
        wait_until(chart, "plot.before && plot.before !== JSON.stringify(plot.data)")
    page.mouse.move(box["x"] + box["width"] * 0.5, height, steps=15)
    page.mouse.up()

    rho = slider(page, "ρ").get_attribute("aria-valuetext")
    assert float(rho) < 0.1
    expect(metric(page, "Recovery error")).to_have_text(error_at(rho=float(rho)))
    expect(page).to_have_url(re.compile(f"rho={rho}&"))
    assert page.evaluate("history.length") == history


def test_the_keyboard_works_and_the_state_survives_a_change_of_page(page, url):
    page.goto(f"{url}/?n=500&rho=0.317&seed=4")
    expect(slider(page, "ρ")).to_have_attribute("aria-valuetext", "0.317")
    slider(page, "K").press("ArrowLeft")
    slider(page, "α").press("Home")
    expected = error_at(n=500, rho=0.317, seed=4, k=2, alpha=0.01)
    expect(metric(page, "Recovery error")).to_have_text(expected)
    page.get_by_role("link", name="Glossary").click()
    expect(metric(page, "Recovery error")).to_have_count(0)
    page.get_by_role("link", name="Playground").first.click()
    expect(page).to_have_url(re.compile("k=2&rho=0.317&alpha=0.01&n=500&seed=4"))
    page.reload()
    expect(metric(page, "Recovery error")).to_have_text(expected)


def test_reloading_after_a_server_restart_brings_the_same_picture(browser):
    page, points = new_page(browser), "plot => JSON.stringify(plot.data)"
    expected = error_at(n=500, seed=4, beta_min=0.8, k=2)
    with serve() as (url, _):
        page.goto(f"{url}/?n=500&seed=4&beta_min=0.8")
        slider(page, "K").press("ArrowLeft")
        expect(page).to_have_url(re.compile("k=2"))
        expect(plot(page, "main-simplex")).to_contain_text("Height only spreads")
        before = plot(page, "main-simplex").evaluate(points)
    with serve(port=int(url.rpartition(":")[2])):
        page.reload()
        expect(metric(page, "Recovery error")).to_have_text(expected)
        assert plot(page, "main-simplex").evaluate(points) == before
    page.context.close()


def test_a_lasso_picks_the_same_nodes_in_the_other_charts(page, url):
    page.goto(f"{url}/?n=300")
    simplex = plot(page, "main-simplex")
    box = simplex.bounding_box()
    loop = [(0.2, 0.12), (0.8, 0.12), (0.8, 0.45), (0.2, 0.45), (0.2, 0.15)]
    for step, (x, y) in enumerate(loop):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not step:
            page.mouse.down()
    page.mouse.up()
    wait_until(simplex, "plot.data.some(trace => trace.name === 'Picked')")
    picked = "plot => plot.data.find(trace => trace.name === 'Picked').meta.ids"
    ids = simplex.evaluate(picked)
    assert (run(Settings(n=300)).fit.memberships[ids].argmax(axis=1) == 0).all() and len(ids) > 30
    wait_until(plot(page, "main-memberships"), "plot.layout.shapes?.length")
    page.locator("[data-chart=network]").scroll_into_view_if_needed()
    network = plot(page, "network")
    wait_until(network, "plot.data.some(trace => trace.name === 'Picked')")
    assert network.evaluate(picked) == ids
    page.get_by_role("button", name=f"Clear the {len(ids)} picked nodes").click()
    wait_until(simplex, "!plot.data.some(trace => trace.name === 'Picked')")


def test_hovering_shows_both_memberships_and_a_click_shows_uncertainty(page, url):
    page.goto(f"{url}/?n=300&method=refined")
    simplex = plot(page, "main-simplex")
    x, y = simplex.evaluate("""plot => {
        const {xaxis, yaxis} = plot._fullLayout, {x, y} = plot._fullData[0];
        return [xaxis._offset + xaxis.l2p(x[9]), yaxis._offset + yaxis.l2p(y[9])];
    }""")
    simplex.hover(position={"x": x, "y": y})
    expect(simplex.locator(".hovertext")).to_contain_text(re.compile(r"node \d+.*true.*estimated"))
    simplex.click(position={"x": x, "y": y})
    wait_until(simplex, "plot.data.some(trace => trace.name === '90% intervals')")


def test_the_tetrahedron_keeps_its_angle(page, url):
    page.goto(f"{url}/?k=4&n=300")
    simplex = plot(page, "main-simplex")
    eye = "plot => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
    wait_until(simplex, "plot._fullLayout.scene?._scene")
    start, box = simplex.evaluate(eye), simplex.bounding_box()
    page.mouse.move(box["x"] + 40, box["y"] + 120)
    page.mouse.down()
    page.mouse.move(box["x"] + 160, box["y"] + 140, steps=5)
    page.mouse.up()
    wait_until(simplex, f"Math.abs(plot.layout.scene.camera.eye.x - {start[0]}) > 0.1")
    turned = simplex.evaluate("plot => Object.values(plot.layout.scene.camera.eye)")
    simplex.evaluate("plot => { plot.before = plot.data }")
    slider(page, "ρ").press("ArrowRight")
    wait_until(simplex, "plot.before !== plot.data")
    assert simplex.evaluate(eye) == pytest.approx(turned, abs=0.02)


@pytest.mark.parametrize(("kind", "start"), [("SVG", b"<svg"), ("PNG", b"\x89PNG")])
def test_a_chart_can_be_saved(page, url, kind, start):
    page.goto(f"{url}/?n=200")
    plot(page, "main-simplex").hover()
    with page.expect_download() as download:
        page.locator("[data-chart=main-simplex]").get_by_role("button", name=kind).click()
    saved = download.value.path().read_bytes()
    assert saved.startswith(start) and len(saved) > 20_000


def test_the_graph_is_still_drawn_when_the_fit_fails(page, url):
    page.goto(f"{url}/?n=50")
    plot(page, "main-simplex")
    slider(page, "ρ").press("Home")
    expect(page.get_by_text("Raise ρ or n, or lower K")).to_be_visible()
    expect(plot(page, "spectrum")).to_have_css("opacity", "1")
    slider(page, "ρ").press("End")
    expect(metric(page, "Recovery error")).to_have_text(error_at(n=50, rho=1))
    expect(plot(page, "main-simplex")).to_be_in_viewport()
