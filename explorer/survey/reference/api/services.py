"""The packages of a repo, as the services that its routes belong to."""

from explorer.survey.code.inventory import Inventory


class Services:
    def __init__(self, inventory: Inventory) -> None:
        self._folders = {package.folder for package in inventory.packages}
        self._top = inventory.top

    def of(self, path: str) -> str:
        """The folder of the nearest manifest above a file."""
        while path and path not in self._folders:
            path = path.rpartition("/")[0]
        return path or self._top
