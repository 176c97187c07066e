"""What Rowsmith has learned and what people have decided, as plain files that can live in git."""

from rowsmith.store.folder import default_store
from rowsmith.store.store import Store
from rowsmith.store.versions import MapperKey, MapperVersion, Trial

__all__ = ["MapperKey", "MapperVersion", "Store", "Trial", "default_store"]
