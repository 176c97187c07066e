"""JSON as the output files hold it: UTF-8, with amounts as numbers that keep their printed digits."""

from decimal import Decimal

import msgspec

from rowsmith.core.table import Json

ENCODER = msgspec.json.Encoder(decimal_format="number")
RECORDS = msgspec.json.Decoder(Json, float_hook=Decimal)


def indented(value: object) -> bytes:
    return msgspec.json.format(ENCODER.encode(value), indent=2) + b"\n"
