import shlex
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from generator import STATEMENT_LAYOUTS, statement
from rowsmith.output.folder import OutputFolder
from rowsmith.review import offline
from rowsmith.review.site import Site, media_type

expect.set_options(timeout=20_000)
CHOSEN = "#records [aria-selected=true]"


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def tab(browser):
    tab = browser.new_page(viewport={"width": 1400, "height": 800})
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    yield tab
    tab.close()
    assert faults == []


def look(tab, desk, *words):
    printed = desk.run("review", "--no-open", *words)
    assert printed.stdout.strip() == str(desk.out / "view/index.html")
    tab.goto((desk.out / "view/index.html").as_uri())
    return printed


def test_flagged_document_comes_first_and_a_finding_jumps_to_its_line(tab, misprinted):
    misprinted.put("card.pdf")
    misprinted.extract()
    schemes = set()
    tab.on("request", lambda request: schemes.add(urlsplit(request.url).scheme))
    look(tab, misprinted)
    expect(tab.locator(".document > span")).to_have_text(["misprinted.pdf", "card.pdf"])
    expect(tab.locator("#leaf .current")).to_be_visible()
    tab.keyboard.press("n")
    expect(tab.locator("[aria-current=true] .figures > span")).to_contain_text(
        ["9,940.97", "9,970.97", "+30.00"]
    )
    expect(tab.locator("#detail")).to_contain_text("Record 5, balance")
    expect(tab.locator("#leaf .lit")).to_be_visible()
    line, value = (tab.locator(f"#leaf .{mark}").bounding_box() for mark in ("current", "lit"))
    assert line["y"] == pytest.approx(value["y"], abs=2)
    assert tab.locator("#leaf img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
    tab.keyboard.press("j")
    expect(tab.locator("#status")).to_have_text("verified")
    assert schemes == {"file"}


def test_value_lights_its_box_and_the_box_chooses_its_value(tab, misprinted):
    look(tab, misprinted)
    tab.get_by_role("gridcell", name="2,154.93").click()
    expect(tab.locator("#leaf .lit")).to_be_visible()
    x0, y0, _, _ = misprinted.lines("provenance", "misprinted.pdf")[1]["fields"]["amount"][0]["box"]
    lit, picture = (tab.locator(f"#leaf .{name}").bounding_box() for name in ("lit", "picture"))
    scale = picture["width"] / 612
    assert (lit["x"] - picture["x"], lit["y"] - picture["y"]) == pytest.approx(
        (x0 * scale, y0 * scale), abs=3
    )
    tab.keyboard.press("ArrowDown")
    expect(tab.locator(CHOSEN)).to_have_text("-3.67")
    tab.mouse.click(lit["x"] + lit["width"] / 2, lit["y"] + lit["height"] / 2)
    expect(tab.locator(CHOSEN)).to_have_text("2,154.93")


def test_markup_stays_text_and_left_out_lines_are_marked(tab, desk):
    markup = "</script><script>document.title='ran'</script><img src=x>"
    rows = [f"2025-01-{day:02},{markup},-5.00,{100 - 5 * day}.00" for day in range(13, 17)]
    rows.insert(2, "2025-01-14,Card was declined,,")
    desk.put("a&b.csv", "\n".join(["Date,Description,Amount,Balance", *rows]))
    desk.extract()
    look(tab, desk)
    tab.get_by_role("gridcell", name=markup).first.click()
    expect(tab.locator("td.lit")).to_have_text(markup)
    assert tab.title().startswith("a&b.csv") and tab.locator("img").count() == 0
    tab.get_by_role("tab", name="Left out").click()
    tab.locator("#panel .left-out").click()
    expect(tab.locator("tr.left-out.current")).to_contain_text("Card was declined")


def test_long_sheet_loads_only_what_is_in_view(tab, desk):
    rows = [f"2025-01-20,Item {number},1.00,{number}.00" for number in range(1, 1501)]
    desk.put("long.csv", "\n".join(["Date,Description,Amount,Balance", *rows]))
    desk.extract()
    loaded = []
    tab.on("request", lambda request: loaded.append(request.url.rpartition("/")[2]))
    look(tab, desk)
    expect(tab.locator("table.sheet")).to_be_visible()
    assert [name for name in loaded if name.startswith(("rows", "page-"))] == ["rows-0.js", "page-1-0.js"]
    tab.keyboard.press("End")
    tab.keyboard.press("ArrowRight")
    expect(tab.locator("td.lit")).to_have_text("Item 1500")
    assert tab.locator("#records .row").count() < 100


def test_question_gives_a_command_that_is_safe_to_paste_and_works(tab, desk):
    desk.put_roll("it's.xlsx", ["Zorp $(x); 'y'", "Rent"])
    desk.extract(table_class="rent-roll")
    look(tab, desk)
    tab.get_by_role("tab", name="Questions").click()
    tab.locator("#panel select").select_option(index=1)
    words = shlex.split(tab.locator("#panel code").inner_text())
    assert words == ["rowsmith", "answer", str(desk.out), "it's.xlsx", "rent_market=Zorp $(x); 'y'"]
    assert desk.run("answer", *words[3:]).exit_code == 0


@pytest.mark.parametrize(("data", "told"), [(None, "no longer there"), (b"%PDF-1.7", "has changed")])
def test_moved_or_changed_file_is_said_and_the_rows_still_show(tab, misprinted, data, told):
    misprinted.run("review", "--no-open")
    (misprinted.inbox / "misprinted.pdf").unlink()
    if data:
        misprinted.put("misprinted.pdf", data)
    assert told in look(tab, misprinted).stderr
    expect(tab.locator("#leaf")).to_contain_text(told)
    expect(tab.get_by_role("gridcell", name="2,154.93")).to_be_visible()


def test_documents_past_the_budget_wait_until_they_are_named(tab, misprinted, monkeypatch):
    monkeypatch.setattr(offline, "PREPARED_PAGES", 1)
    misprinted.put("card.pdf")
    misprinted.extract()
    look(tab, misprinted)
    (picture,) = misprinted.out.rglob("*.jpg")
    written = picture.stat().st_mtime_ns
    tab.get_by_role("button", name="card.pdf").click()
    expect(tab.locator("#panel code")).to_contain_text("card.pdf")
    misprinted.run("review", "--no-open", "--all")
    tab.reload()
    expect(tab.locator("#leaf img")).to_be_visible()
    assert picture.stat().st_mtime_ns == written


def test_page_opens_before_the_other_pages_are_drawn(tab, desk):
    desk.put("long.pdf", statement(1, STATEMENT_LAYOUTS[0], rows=150).data)
    desk.extract()
    page = offline.OfflinePage(OutputFolder(desk.out), offline.Original(), shlex.quote)
    work = page.write()
    next(work)
    assert [path.name for path in desk.out.rglob("*.jpg")] == ["page-1.jpg"]
    tab.goto(page.index.as_uri())
    expect(tab.locator("#leaf img")).to_be_visible()
    tab.keyboard.press("]")
    expect(tab.locator("#leaf")).to_contain_text("not ready yet")
    list(work)
    expect(tab.locator("#leaf img[src$='page-2.jpg']")).to_be_visible()


def test_acceptance_shows_who_and_why_and_the_old_view_goes(tab, misprinted):
    misprinted.run("review", "--no-open")
    misprinted.run("accept", "misprinted.pdf", "--reason", "Confirmed", "--by", "Kim")
    look(tab, misprinted)
    expect(tab.locator("#panel b")).to_have_text("Kim")
    assert len(list(misprinted.out.glob("view/documents/*"))) == 1


def test_same_page_is_served_with_pictures_drawn_on_demand(tab, misprinted):
    site = Site(OutputFolder(misprinted.out))

    def serve(route):
        path = urlsplit(route.request.url).path.removeprefix("/review/")
        route.fulfill(body=site.get(path), content_type=media_type(path))

    tab.route("**/*", serve)
    tab.goto("http://review.test/review/index.html")
    tab.get_by_role("gridcell", name="2,154.93").click()
    expect(tab.locator("#leaf .lit")).to_be_visible()
    assert tab.locator("#leaf img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
    assert not (misprinted.out / "view").exists()
    assert site.get("../site.py") is None and site.get("documents/00/about.json") is None
