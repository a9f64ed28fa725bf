"""A drawing is on a canvas, so tests read the list beside it."""


def nodes(page):
    return page.get_by_role("list", name="Nodes")


def labels(page):
    return nodes(page).locator("span")


def choose(page, label):
    nodes(page).get_by_text(label, exact=True).first.click()
