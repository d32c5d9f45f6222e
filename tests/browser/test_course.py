import re

from driving import new_page
from playwright.sync_api import expect

from geonmf.report.course import write_course
from geonmf.report.course.pages import course_pages

NO_WEBGL = """
const real = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  return kind.includes("webgl") ? null : real.call(this, kind, ...rest);
};
"""


def test_a_student_takes_the_course_from_disk_with_no_webgl(browser, tmp_path):
    wanted = ("index.html", "lesson-teams.html")
    write_course(tmp_path, [page for page in course_pages() if page.file in wanted])
    page, faults = new_page(browser, 1366, 768), []
    local = (tmp_path.as_uri(), "data:", "blob:")
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))

    def reading(label):
        return page.locator("#readings div").filter(has_text=label).locator("dd")

    page.clock.install()
    page.add_init_script(NO_WEBGL)
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("button", name="Step").click()
    expect(page.locator("#remark")).to_contain_text("takes role")
    page.get_by_role("button", name="Finish").click()
    page.clock.run_for(10_000)
    expect(reading("Graphs")).to_have_text("10,000")
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    page.get_by_role("link", name="Lessons").click()
    page.get_by_label("More often").check()
    page.get_by_role("slider").press("End")
    expect(reading("hold the truth")).to_have_text(re.compile(r"^[45]\d%"))
    expect(page).to_have_url(re.compile("#team_size=9"))
    page.get_by_text("See the result").click()
    expect(page.locator("#verdict")).to_contain_text("You predicted “More often”. The answer is")
    page.get_by_label("A team").check()
    page.reload()
    expect(reading("hold the truth")).to_have_text(re.compile(r"^[89]\d%"))
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.locator(".js-plotly-plot").last.locator(".scatterlayer .point")).to_have_count(40)
    page.context.close()
    assert not faults
