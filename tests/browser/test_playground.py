import re

import pytest
from driving import metric, new_page, plot, serve, slider
from playwright.sync_api import expect
from waiting import until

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


def test_after_a_server_restart_the_page_goes_on_where_it_was(browser):
    page, connection = new_page(browser), "data-test-connection-state"
    with serve() as (url, _):
        page.goto(f"{url}/?n=500&seed=4&beta_min=0.8")
        plot(page, "main-simplex")
        page.get_by_text("Download", exact=True).click()
        expect(page.get_by_role("button", name="The graph (CSV)")).to_be_visible()
    expect(page.get_by_test_id("stApp")).not_to_have_attribute(connection, "CONNECTED")
    slider(page, "K").press("ArrowLeft")
    with serve(port=int(url.rpartition(":")[2])):
        expected = error_at(n=500, seed=4, beta_min=0.8, k=2)
        expect(metric(page, "Recovery error")).to_have_text(expected)
        expect(page).to_have_url(re.compile("k=2"))
        expect(metric(page, "Bayes floor")).to_contain_text("0.")
        with page.expect_download() as download:
            page.get_by_role("button", name="True memberships").click()
        assert download.value.path().read_text().splitlines()[0].endswith('"community 2"')
    page.context.close()


def test_back_returns_to_the_pair(page, url):
    page.goto(f"{url}/?k=5&n=200&pair=2-5")
    for _ in range(2):  # the second time, the other page answers at once
        expect(plot(page, "main-simplex")).to_contain_text("the rest")
        page.get_by_role("link", name="Step by step").click()
        expect(page).to_have_url(re.compile(r"steps\?.*k=5"))
        expect(page.locator("[data-chart=main-simplex]")).to_have_count(0)
        page.go_back()
    expect(plot(page, "main-simplex")).to_contain_text("the rest")
    expect(page).to_have_url(re.compile("pair=2-5"))


def test_a_study_has_its_own_settings_again_after_one_of_its_runs(page, url):
    page.goto(f"{url}/sensitivity?n=200&seed=40&draws=3&detail=coarse&measure=purity")
    expect(page.get_by_text("Done:")).to_be_visible()
    plot(page, "study").locator(".scatterlayer .point").last.click(force=True)
    expect(page).to_have_url(re.compile(r"/\?.*rho=(?!0.3&)"))
    slider(page, "α").press("Home")
    expect(page).to_have_url(re.compile("alpha=0.01"))
    page.get_by_role("link", name="Sensitivity").click()
    expect(page).to_have_url(re.compile(r"sensitivity\?.*rho=0.3&alpha=0.01&n=200&seed=40"))


def test_a_lasso_picks_the_same_nodes_in_the_other_charts(page, url):
    page.goto(f"{url}/?n=500")
    simplex = plot(page, "main-simplex")
    box = simplex.bounding_box()
    loop = [(0.2, 0.12), (0.8, 0.12), (0.8, 0.45), (0.2, 0.45), (0.2, 0.15)]
    for step, (x, y) in enumerate(loop):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not step:
            page.mouse.down()
    expect(simplex.locator(".gl-canvas-focus")).to_be_visible()
    page.mouse.up()
    wait_until(simplex, "plot.data.some(trace => trace.name === 'Picked')")
    picked = "plot => plot.data.find(trace => trace.name === 'Picked').meta.ids"
    ids = simplex.evaluate(picked)
    assert (run(Settings(n=500)).fit.memberships[ids].argmax(axis=1) == 0).all() and len(ids) > 30
    wait_until(plot(page, "main-memberships"), "plot.layout.shapes?.length")
    page.locator("[data-chart=main-network]").scroll_into_view_if_needed()
    network = plot(page, "main-network")
    wait_until(network, "plot.data.some(trace => trace.name === 'Picked')")
    assert set(network.evaluate(picked)) <= set(ids)
    page.get_by_role("button", name=f"Clear the {len(ids)} picked nodes").click()
    wait_until(simplex, "!plot.data.some(trace => trace.name === 'Picked')")


def test_hovering_shows_both_memberships_and_a_click_shows_uncertainty(page, url):
    page.goto(f"{url}/?n=300&method=refined")
    simplex = plot(page, "main-simplex")
    x, y = simplex.evaluate("""plot => {
        const {xaxis, yaxis} = plot._fullLayout, {x, y} = plot._fullData[1];
        return [xaxis._offset + xaxis.l2p(x[9]), yaxis._offset + yaxis.l2p(y[9])];
    }""")
    simplex.hover(position={"x": x, "y": y})
    expect(simplex.locator(".hovertext")).to_contain_text(re.compile(r"node \d+.*true.*estimated"))
    simplex.click(position={"x": x, "y": y})
    wait_until(simplex, "plot.data.some(trace => trace.name === '90% intervals')")
    heatmap = plot(page, "main-memberships")
    heatmap.hover(position={"x": 150, "y": 40})
    expect(heatmap.locator(".hovertext")).to_contain_text(
        re.compile(r"node \d+True Θ, community 1")
    )
    expect(heatmap.locator(".ytick").first).to_have_text("1■")


def test_turning_the_tetrahedron_keeps_the_pick_and_a_slider_keeps_its_angle(page, url):
    page.goto(f"{url}/?k=4&n=300")
    simplex = plot(page, "main-simplex")
    page.get_by_label("Pick a node by its number").fill("17")
    page.keyboard.press("Enter")
    expect(simplex).to_contain_text("node 17")
    edges = "plot => [...plot._fullData[0].x].filter(Number.isFinite)"
    start, star = simplex.evaluate(edges), simplex.locator(".trace").nth(-2).locator(".point").first
    star.hover(force=True)
    expect(simplex.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    box = star.bounding_box()
    page.mouse.move(box["x"] + 40, box["y"] + 10, steps=3)
    page.mouse.up()
    turned = simplex.evaluate(edges)
    assert turned != pytest.approx(start, abs=0.1)
    slider(page, "ρ").press("ArrowRight")
    expect(metric(page, "Recovery error")).to_have_text(error_at(k=4, n=300, rho=0.33))
    expect(simplex).to_contain_text("node 17")
    assert simplex.evaluate(edges) == pytest.approx(turned)


def test_a_chart_at_the_edge_of_the_screen_is_saved_as_it_is_now(page, url):
    page.goto(f"{url}/?n=300")
    card = page.locator("[data-chart=main-block]")
    card.scroll_into_view_if_needed()
    expect(plot(page, "main-block")).to_contain_text("3■")
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    expect(card).to_have_class(re.compile("outdated"))
    slider(page, "K").press("ArrowRight")
    expect(plot(page, "main-simplex")).to_contain_text("Drag to turn")
    with page.expect_download() as download:
        card.get_by_role("button", name="SVG").dispatch_event("click")
    assert ">4<" in download.value.path().read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "watched"),
    [("?n=200", 0), ("steps?step=3&n=200", 0), ("steps?step=2&n=200", 2), ("lessons", 0)],
)
def test_on_a_phone_a_sliders_chart_is_on_screen_while_it_moves(page, url, path, watched):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{url}/{path}")
    chart = page.locator(".charts figure > div").nth(watched)
    control = page.locator("[type=range]").first

    def in_view_during_a_drag():  # tried again, since a page that is loading moves its slider
        page.mouse.up()
        control.hover(position={"x": 12, "y": 12})
        page.mouse.down()
        box = control.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 12, steps=2)
        box = chart.bounding_box()
        seen = min(700, box["y"] + box["height"]) - max(0, box["y"])
        return seen > 0.8 * box["height"] > 0 and control.evaluate("x => x.matches(':active')")

    chart.locator(".main-svg").first.wait_for()
    until(in_view_during_a_drag)
    expect(control).to_be_in_viewport()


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
    expect(page.get_by_text("Raise ρ")).to_be_visible()
    expect(plot(page, "spectrum")).to_have_css("opacity", "1")
    slider(page, "ρ").press("End")
    expect(metric(page, "Recovery error")).to_have_text(error_at(n=50, rho=1))
    expect(plot(page, "main-simplex")).to_be_in_viewport()
