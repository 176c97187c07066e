"""The whole store."""

from rowsmith.store.classes import ClassShelf
from rowsmith.store.decisions import DecisionShelf
from rowsmith.store.folder import digest
from rowsmith.store.mappers import MapperShelf


class Store(ClassShelf, DecisionShelf, MapperShelf):
    """Opening one writes nothing, and every lookup sees what other processes have written since."""

    def decision_stamp(self, class_name: str) -> str:
        """A hash that changes when the class or one of its decided blueprints does."""
        return digest(self.load_class(class_name), self.decided(class_name))
