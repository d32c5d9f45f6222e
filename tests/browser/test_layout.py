"""What a visitor sees must not depend on the way that they came, or need a wide screen."""

import re

import pytest
from driving import metric, plot
from playwright.sync_api import expect


def test_a_chart_keeps_no_axis_of_the_one_before_it(page, url):
    page.goto(f"{url}/sensitivity?n=400&draws=3&detail=coarse")
    expect(page.get_by_text("Done:")).to_be_visible()
    ranges = []
    for view, word in (("One p", "Theory"), ("What matters", "Doubled"), ("One p", "Theory")):
        page.get_by_role("radio", name=view).click()
        expect(plot(page, "study")).to_contain_text(word)
        ranges.append(plot(page, "study").evaluate("plot => plot._fullLayout.yaxis.range"))
    assert ranges[2] == pytest.approx(ranges[0], abs=0.1)


@pytest.mark.parametrize(
    ("path", "chart"),
    [
        ("", "main-simplex"),
        ("lessons", "lesson-1"),
        ("sensitivity?n=400", "study"),
        ("network", "own-network"),
    ],
)
def test_on_a_phone_the_main_chart_starts_on_the_first_screen(page, url, path, chart):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{url}/{path}")
    expect(plot(page, chart)).to_be_in_viewport(ratio=0.1)
    if not path:
        expect(metric(page, "Recovery error")).to_be_in_viewport()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_chosen_theme_holds_on_every_page(page, url):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{url}/?n=200")
    plot(page, "main-simplex")
    page.get_by_test_id("stMainMenuButton").click()
    page.get_by_role("menuitemradio", name="Light").click()
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "light")
    page.goto(f"{url}/lessons")
    plot(page, "lesson-1")
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "light")


def test_opening_a_link_adds_no_stop_for_back(page, url):
    page.goto(f"{url}/?n=200")
    expect(page).to_have_url(re.compile("rho=0.3"))
    page.go_back()
    expect(page).to_have_url("about:blank")
