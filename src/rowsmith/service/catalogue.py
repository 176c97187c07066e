"""Routes for what the store holds: classes, which a client may add, and mappers, which it may read."""

import json
import threading
from functools import partial

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from msgspec import Struct, field

from rowsmith.core.spec import Spec
from rowsmith.core.table import Json
from rowsmith.manage.classes import register_class
from rowsmith.service.apart import SCHEMA_SECONDS
from rowsmith.service.forms import NewClass, parsed
from rowsmith.service.refusal import Refusal
from rowsmith.service.replies import described, json_reply
from rowsmith.service.state import Served
from rowsmith.store import MapperKey, MapperVersion, Store

router = APIRouter(tags=["store"])
# A class is several files, and two clients may choose one name.
_registering = threading.Lock()


class ClassView(Struct, frozen=True):
    name: str
    description: str
    built_in: bool
    schema: Json
    warnings: tuple[str, ...] = ()


class MapperView(Struct, frozen=True, kw_only=True):
    id: str
    table_class: str = field(name="class")
    version: int
    versions: list[int]
    pinned: int | None
    author: str
    blueprint: str
    headers: tuple[str, ...]
    spec: Spec


@router.get("/classes", responses={200: described(list[ClassView], "By name.")})
def list_classes(service: Served) -> Response:
    return json_reply([_class_view(service.store, name) for name in service.store.class_names()])


@router.get("/classes/{name}", responses={200: described(ClassView, "The class.")})
def get_class(name: str, service: Served) -> Response:
    return json_reply(_class_view(service.store, name))


@router.post("/classes", status_code=201, responses={201: described(ClassView, "The new class.")})
def add_class(new: NewClass, service: Served) -> Response:
    """Register a class from the JSON Schema of its records."""
    store, model = service.store, service.settings.model
    if service.settings.frozen:
        raise Refusal(409, "frozen", "The service runs with --frozen, so it registers no class.")
    # The framework's parser lets through what JSON cannot hold, such as NaN.
    schema = parsed("schema", json.dumps(new.own_schema), Json)
    with _registering:
        if new.name in store.class_names() and not (new.replace and store.is_registered(new.name)):
            way = "Choose another name" + (", or set replace" if store.is_registered(new.name) else "")
            raise Refusal(409, "class-exists", f"There is a class {new.name} already. {way}.")
        register = partial(
            register_class,
            new.name,
            schema,
            like=new.like,
            describe=new.description,
            notes=new.notes,
            store=store.folder,
            overwrite=True,
            model=model,
        )
        added = service.apart.call(
            register, seconds=SCHEMA_SECONDS + (model.max_calls * model.timeout if model else 0)
        )
    return json_reply(_class_view(store, new.name, added.warnings), 201, {"Location": f"/classes/{new.name}"})


@router.get("/mappers", responses={200: described(list[MapperView], "Each at its current version.")})
def list_mappers(service: Served) -> Response:
    store = service.store
    return json_reply([_mapper_view(store, store.current(key)) for key in store.mappers()])


@router.get("/mappers/{mapper_id}", responses={200: described(MapperView, "The mapper.")})
def get_mapper(mapper_id: str, service: Served, version: int | None = None) -> Response:
    return json_reply(_mapper_view(service.store, _version(service.store, mapper_id, version)))


@router.get("/mappers/{mapper_id}/script", response_class=PlainTextResponse)
def get_script(mapper_id: str, service: Served, version: int | None = None) -> str:
    """The mapper's Python script."""
    return _version(service.store, mapper_id, version).script


def _class_view(store: Store, name: str, warnings: tuple[str, ...] = ()) -> ClassView:
    found = store.load_class(name)
    return ClassView(name, found.description, not store.is_registered(name), found.schema, warnings)


def _version(store: Store, mapper_id: str, number: int | None) -> MapperVersion:
    key = store.find_mapper(mapper_id)
    if number is None:
        return store.current(key)
    if number not in _numbers(store, key):
        raise Refusal(404, "unknown-version", f"Mapper {key.id} has no such version.")
    return store.version(key, number)


def _numbers(store: Store, key: MapperKey) -> list[int]:
    return [version.version for version in store.versions(key)]


def _mapper_view(store: Store, shown: MapperVersion) -> MapperView:
    return MapperView(
        id=shown.id,
        table_class=shown.key.class_name,
        version=shown.version,
        versions=_numbers(store, shown.key),
        pinned=store.pinned(shown.key),
        author=shown.author,
        blueprint=shown.key.blueprint_id,
        headers=shown.headers,
        spec=shown.spec,
    )
