"""What the tests of following share."""

from dashboard import hooks
from pages.editing import writing
from tests.explorer.repos import SHOP

MONEY = "shop/money.py"
NEW_TYPE = {
    "shop/tax.py": 'class TaxRate:\n    """A share of the net price."""\n',
    "shop/orders.py": SHOP["shop/orders.py"] + "\nfrom shop.tax import TaxRate\n\nRATE = TaxRate()\n",
}


def states(connection):
    return [each.state.label for each in hooks.repo_states.collect(connection)]


def alarms(connection):
    return " ".join(each.text for each in hooks.attention.collect(connection))


def edit(connection, bank, page, text):
    writing.replace(connection, bank, [writing.Edit(page.id, text)], author=writing.Author.PERSON)
