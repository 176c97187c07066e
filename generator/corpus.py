"""Writes a sample as a case of a labelled corpus."""

import json
from dataclasses import replace
from pathlib import Path

from generator.sample import STRICT_FIELDS, Record, Sample

TEXT_FIELDS = {"description", "name", "unit_type"}


def write_case(sample: Sample, folder: Path) -> Path:
    """Makes FOLDER/CLASS/CASE/ with the document, expected.jsonl and source.json."""
    name = Path(sample.name)
    case = folder / sample.table_class / f"{name.stem}-{name.suffix[1:]}"
    document = replace(sample, name=f"document{name.suffix}").write(case)
    labels = [
        _label(sample, index) for index, record in enumerate(sample.records) if not record.get("future")
    ]
    lines = "".join(json.dumps(label, ensure_ascii=False) + "\n" for label in labels)
    (case / "expected.jsonl").write_text(lines, encoding="utf-8")
    source = {
        "document": document.name,
        "kind": "pdf" if name.suffix == ".pdf" else "sheet",
        "truth": "generated",
        "rows": len(labels),
        "reconciles": False if sample.damage else sample.provable or None,
        "damage": sample.damage,
    }
    (case / "source.json").write_text(json.dumps(source, indent=1) + "\n", encoding="utf-8")
    return case


def _label(sample: Sample, index: int) -> Record:
    """Only the fields that have one right value; a label cannot hold a choice."""

    def settled(name: str) -> bool:
        return name in TEXT_FIELDS or not any(sample.also_right.get((index, name), []))

    record = sample.records[index]
    return {
        name: value
        for name, value in record.items()
        if name not in STRICT_FIELDS and name != "row_index" and settled(name)
    }
