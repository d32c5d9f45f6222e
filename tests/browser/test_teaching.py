import re

from driving import metric, plot, slider
from playwright.sync_api import expect

from geonmf.teaching.catalogue import lessons
from geonmf.teaching.story import MOMENTS, story


def test_a_student_walks_through_the_cards(page, url):
    page.goto(f"{url}/?n=600")
    error = metric(page, "Recovery error").inner_text()
    page.get_by_role("link", name="Step by step").click()
    for number in range(1, 8):
        expect(page.get_by_role("heading", name=re.compile(rf"^{number}\. "))).to_be_visible()
        plot(page, "step-1")
        page.get_by_role("button", name="Next").click()
    expect(page).to_have_url(re.compile("step=8"))
    expect(metric(page, "Recovery error")).to_have_text(error)


def test_slack_moves_by_keyboard_and_survives_a_reload(page, url):
    page.goto(f"{url}/steps?step=5&n=600")
    slider(page, "ε₀").press("Home")
    expect(metric(page, "Candidates")).to_have_text("1")
    expect(page).to_have_url(re.compile("slack=0"))
    page.reload()
    expect(metric(page, "Candidates")).to_have_text("1")


def test_a_lesson_from_prediction_to_playground(page, url):
    page.goto(f"{url}/lessons")
    page.get_by_role("combobox", name="Lesson").click()
    page.get_by_role("option", name="Why is the factorisation unique?").click()
    page.get_by_role("radio", name="Not at all").click()
    slider(page, "Links between").press("End")
    expect(metric(page, "Room to turn")).to_have_text("64")
    page.get_by_role("tab", name="See the result").click()
    expect(page.get_by_text("and that is right")).to_be_visible()
    page.get_by_role("link", name="Open this graph").click()
    expect(slider(page, "K")).to_have_attribute("aria-valuetext", "2")
    expect(page).to_have_url(re.compile(r"cross=0\.9"))


def test_the_story_plays_and_it_and_every_lesson_fit_a_projector(page, url):
    page.set_viewport_size({"width": 1366, "height": 768})
    main, buttons = page.get_by_test_id("stMain"), page.get_by_test_id("stButton")
    page.goto(f"{url}/model?moment={len(MOMENTS) - 1}")
    plot(page, "story-3")
    expect(metric(page, "Counts miss P by")).to_be_visible()
    expect(main).to_have_js_property("scrollHeight", 768)
    buttons.get_by_text("Play").click()
    expect(metric(page, "Counts miss P by")).to_have_count(0)  # though no run ends while it plays
    expect(page.get_by_text("takes role").first).to_be_visible()
    buttons.get_by_text("Pause").click()
    expect(page).not_to_have_url(re.compile(f"moment={len(MOMENTS) - 1}"))
    expect(buttons.get_by_text("Play")).to_be_visible()
    kept = story(int(re.search(r"moment=(\d+)", page.url)[1]))
    expect(page.get_by_text(kept.remark, exact=True).first).to_be_visible()

    page.get_by_role("link", name="Lessons").click()
    for lesson in lessons().values():
        expect(main.locator("h3")).to_have_text(lesson.question)
        expect(main).to_contain_text(lesson.task[:30])
        plot(page, "lesson-1")
        expect(main).to_have_js_property("scrollHeight", 768)
        main.locator("[role=tab]").last.dispatch_event("click")
        expect(main.get_by_text(lesson.verdict(None))).to_be_visible()
        expect(main).to_have_js_property("scrollHeight", 768)
        buttons.get_by_text("Next").dispatch_event("click")  # a real click waits for still frames


def test_the_glossary_leads_to_a_card(page, url):
    page.goto(f"{url}/glossary")
    with page.context.expect_page() as opened:
        page.get_by_role("row", name="Slack").get_by_role("link").click()
    expect(opened.value.get_by_role("heading", name="Keep the longest rows")).to_be_visible()


def test_a_series_fills_in_while_a_slider_moves(page, url):
    page.goto(f"{url}/lessons?lesson=drowning")
    slider(page, "α").press("Home")
    expect(page).to_have_url(re.compile(r"alpha=0\.1"))
    curve = plot(page, "lesson-2")
    expect(curve.locator(".scatterlayer .point")).to_have_count(9)
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(metric(page, "part of guessing")).to_have_text(re.compile(r"^\d%"))
