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

    def absorb(self, other: "Store") -> None:
        """Take the blueprints and mapper versions that a worker added to its copy of this store."""
        for class_name in other.blueprint_classes():
            for blueprint in other.blueprints(class_name).values():
                if not self.blueprint_path(class_name, blueprint).exists():
                    self.save_blueprint(class_name, blueprint)
        for key in other.mappers():
            for version in self.lacking(key, other.versions(key)):
                self.copy_version(version)
