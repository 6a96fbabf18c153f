"""The report in Chromium, offline and as wide as a phone."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from support.cli import msetbench
from support.runs import made_up

pytestmark = pytest.mark.slow

PHONE = 375


def cost(case):
    """From nanoseconds to milliseconds, so that sorting the text would give another order."""
    return 7.0 ** (len(case.id) % 9)


@pytest.fixture
def page(tmp_path):
    made_up(tmp_path / "run", "deployed", cost)
    msetbench("report", tmp_path / "run")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": PHONE, "height": 700}}
    )
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        driver.get((tmp_path / "run" / "report.html").as_uri())
        yield driver


def test_the_page_opens_with_findings_fits_sorts_and_filters(page):
    heads = [each.text for each in page.find_elements(By.CSS_SELECTOR, "h2, h3")]
    assert heads[:2] == ["Findings", "Multiset hashes: cost against size"]
    assert page.execute_script("return document.documentElement.scrollWidth") <= PHONE
    assert page.execute_script("return [...document.images].every((each) => each.naturalWidth > 0)")

    table = page.find_element(By.CSS_SELECTOR, "table.costs")

    def times():
        cells = table.find_elements(
            By.CSS_SELECTOR, "tbody:first-of-type td:nth-child(4)[data-sort]"
        )
        return [float(each.get_attribute("data-sort")) for each in cells]

    assert times() != sorted(times())
    button = table.find_element(By.XPATH, ".//button[. = 'Time']")
    for descending in (False, True):
        button.send_keys("\n")
        assert times() == sorted(times(), reverse=descending)

    table.find_element(By.XPATH, "../preceding-sibling::input[1]").send_keys("BCH batch")
    shown = [
        row.text for row in table.find_elements(By.CSS_SELECTOR, "tbody tr") if row.is_displayed()
    ]
    assert [text.split()[0] for text in shown] == ["add-batch", "bch-ecmh"]
    assert page.get_log("browser") == []
