"""Open the page of a campaign or an evolution, and check its layout."""

from pathlib import Path

WIDTHS = (390, 768, 1024, 1400)
_FAULTS = """() => {
  const faults = [], all = (selector) => [...document.querySelectorAll(selector)];
  for (const each of all("html, .rows, .bar > span"))
    if (each.scrollWidth > each.clientWidth)
      faults.push(`overflows: ${each.innerText.slice(0, 40)}`);
  const labels = all("text").map((each) => [each.textContent, each.getBoundingClientRect()]);
  labels.forEach(([text, a], index) => {
    if (a.height < 8 || a.left < 0 || a.right > innerWidth) faults.push(`unreadable: ${text}`);
    for (const [other, b] of labels.slice(index + 1))
      if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        faults.push(`overlap: ${text}, ${other}`);
  });
  return faults;
}"""


def opened(browser, path):
    page = browser.new_page(offline=True)
    page.goto(Path(path).absolute().as_uri())
    return page


def layout_faults(page):
    faults = []
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        faults += [(width, fault) for fault in page.evaluate(_FAULTS)]
    return faults
