import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.service.conftest import EXAMPLES, PATIENCE_SECONDS, UNDECIDED_DATES

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def browser(chromium_path):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def page(browser):
    """Fails a test in which a script crashed, broke the page's policy or asked another host."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda said: "Content Security Policy" in said.text and faults.append(said.text)
        )
        context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield context.new_page()
    assert faults == []


def drop(page, name, data):
    page.evaluate(DROP, [name, list(data)])


def row(page, name):
    return page.locator("li", has=page.get_by_text(name, exact=True))


def test_analyst_drops_files_settles_the_flagged_and_downloads_the_workbook(service, page, locked_pdf):
    page.goto(service.url)
    page.locator("#files").set_input_files(
        [EXAMPLES / "statement-next-month.pdf", EXAMPLES / "misprinted.pdf"]
    )
    drop(page, "dates.csv", UNDECIDED_DATES.replace(b"Lunch", b"Dinner"))
    drop(page, "locked.pdf", locked_pdf)
    expect(page.get_by_text("Choose the kind of document to begin")).to_be_visible()
    page.get_by_label("What kind of document?").select_option("bank-statement")
    expect(page.get_by_text("4 of 4 documents read")).to_be_visible()

    dates, locked, misprinted = (row(page, name) for name in ("dates.csv", "locked.pdf", "misprinted.pdf"))
    expect(dates).not_to_contain_text("--date-order")
    misprinted.get_by_text("Accept it").click()
    misprinted.get_by_label("Your name").fill("Analyst")
    dates.get_by_label("Which comes first in a date?").select_option(label="day first")
    dates.get_by_role("button", name="Answer").click()
    locked.get_by_label("Password").fill("open-sesame")
    locked.get_by_role("button", name="Unlock").click()
    expect(locked.locator(".badge")).to_have_text("Verified")
    misprinted.get_by_label("Why the rows are right").fill("The bank misprinted it")
    misprinted.get_by_role("button", name="Accept").click()
    expect(misprinted.locator(".badge")).to_have_text("Accepted")
    expect(page.get_by_text("Held back")).to_have_count(0)

    page.reload()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the workbook").click()
    with download.value.path().open("rb") as file:
        records = list(openpyxl.load_workbook(file).worksheets[1].values)[1:]
    assert {record[0] for record in records} == {
        "statement-next-month.pdf",
        "misprinted.pdf",
        "dates.csv",
        "locked.pdf",
    }
    expect(page.get_by_role("link", name=f"({len(records)} rows)")).to_be_visible()


def test_markup_in_a_name_stays_text_and_a_refused_file_says_why(service, page, tmp_path):
    (tmp_path / "big.pdf").write_bytes(b"x" * 3_000_000)
    page.goto(service.url)
    page.get_by_label("What kind of document?").select_option("bank-statement")
    drop(page, "<img src=x>.pdf", b"")
    page.locator("#files").set_input_files(tmp_path / "big.pdf")
    expect(row(page, "big.pdf")).to_contain_text("larger than the limit of 1 MB")
    expect(page.get_by_text("2 of 2 documents read")).to_be_visible()
    expect(page.locator("li img")).to_have_count(0)
    row(page, "big.pdf").get_by_role("button", name="Remove").click()
    expect(page.locator("li")).to_have_count(1)


def test_token_opens_the_page_and_its_review_link_and_a_full_queue_is_waited_out(start, page):
    server = start("--max-queue", "1", ROWSMITH_TOKEN="a-token-for-the-tests")
    page.goto(server.url)
    page.get_by_label("token").fill("not-the-token")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("That is not the token.")).to_be_visible()
    page.get_by_label("token").fill("a-token-for-the-tests")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("What kind of document?").select_option("bank-statement")
    page.locator("#files").set_input_files([EXAMPLES / "card.pdf", EXAMPLES / "statement.pdf"])
    expect(page.get_by_text("2 verified")).to_be_visible()
    with page.context.expect_page() as opened:
        row(page, "card.pdf").get_by_role("link", name="Review").click()
    expect(opened.value.locator("#leaf img")).to_have_js_property("complete", True)
    assert opened.value.locator("#leaf img").evaluate("picture => picture.naturalWidth") > 0
