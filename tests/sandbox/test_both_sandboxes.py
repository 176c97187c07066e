"""What holds in Docker and in the embedded interpreter alike."""

import json
import socket
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowsmith.core.errors import MapperError
from rowsmith.sandbox import Limits, open_sandbox

ECHO = "def map_table(table):\n    return table\n"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


def mapper(body):
    return "def map_table(table):\n" + textwrap.indent(body, "    ")


def run(sandbox, script, table=None):
    return json.loads(sandbox.run(script, json.dumps(table, ensure_ascii=False).encode()))


def failure(sandbox, script, table=None):
    """The script's error. The sandbox has to work afterwards."""
    with pytest.raises(MapperError) as raised:
        run(sandbox, script, table)
    assert run(sandbox, ECHO, "alive") == "alive"
    return raised.value


def test_sandbox_says_which_engine_it_is(sandbox, choice):
    assert sandbox.name == choice


@given(value=JSON)
def test_any_json_comes_back_unchanged(sandbox, value):
    assert repr(run(sandbox, ECHO, value)) == repr(value)


def test_script_has_dates_decimals_patterns_and_annotations(sandbox):
    script = textwrap.dedent(r"""
        import re
        from datetime import date, datetime
        from decimal import Decimal
        from typing import Any

        AMOUNT = re.compile(r"€([0-9.]+) dr", re.IGNORECASE)

        def map_table(table: dict[str, Any]) -> list[Any]:
            day = datetime.strptime(table["day"], "%d %b %Y")
            amount = Decimal(AMOUNT.fullmatch(table["amount"]).group(1)) + Decimal("0.2")
            return [day.date().isoformat(), isinstance(day, date), float(amount)]
    """)
    assert run(sandbox, script, {"day": "29 Feb 2024", "amount": "€0.1 DR"}) == ["2024-02-29", True, 0.3]


@pytest.mark.parametrize("guard", ['__name__ == "__main__"', "__name__=='__main__'"])
def test_main_guard_does_not_run(sandbox, guard):
    assert run(sandbox, f"{ECHO}\nif {guard}:\n    raise ValueError('ran')\n", 7) == 7


def test_header_that_looks_like_a_main_guard_stays_text(sandbox):
    header = 'if __name__ == "__main__":'
    assert run(sandbox, mapper(f"return {header!r}")) == header


def test_printing_reaches_neither_the_reply_nor_the_terminal(sandbox, capfd):
    body = "import sys\nprint('[1]' * 100000)\nprint('noise', file=sys.stderr)\nreturn 2"
    assert run(sandbox, mapper(body)) == 2
    assert capfd.readouterr() == ("", "")


def test_crash_names_the_innermost_line_and_the_exception(sandbox):
    error = failure(sandbox, "def share(n):\n    return 1 // n\n\ndef map_table(table):\n    return share(0)")
    assert error.cause == "mapper-crashed"
    assert "line 2: ZeroDivisionError" in error.message


def test_syntax_error_names_its_line(sandbox):
    assert "line 2: SyntaxError" in failure(sandbox, "x = 1\ndef map_table(:\n").message


def test_script_without_map_table_is_told_so(sandbox):
    assert "map_table" in failure(sandbox, "x = 1").message


def test_error_is_one_short_line_whatever_the_script_raises(sandbox):
    message = failure(sandbox, mapper(r"raise ValueError('a\n\x1b[2J' * 1000)")).message
    assert message.isprintable()
    assert len(message) < 400


@pytest.mark.parametrize("value", ["float('nan')", "[float('inf')]", "{1, 2}", "map_table(table)"])
def test_reply_that_is_not_json_is_refused(sandbox, value):
    assert failure(sandbox, mapper(f"return {value}")).cause == "mapper-crashed"


def test_exit_is_a_crash(sandbox):
    assert failure(sandbox, mapper("raise SystemExit(0)")).cause == "mapper-crashed"


@pytest.mark.parametrize("script", [mapper("while True: pass"), "while True: print('x' * 1000)"])
def test_endless_script_meets_the_time_limit(choice, script):
    with open_sandbox(choice, Limits(seconds=1)) as sandbox:
        assert failure(sandbox, script).cause == "mapper-time-limit"


def test_growing_script_meets_the_memory_limit(sandbox):
    body = "held = []\nfor n in range(400):\n    held.append(str(n % 10) * 1000000)\nreturn 0"
    assert failure(sandbox, mapper(body)).cause == "mapper-memory-limit"


def test_output_limit_is_exact(sandbox):
    script, fits = mapper("return 'x' * table"), 1024 * 1024 - len('""')
    assert len(run(sandbox, script, fits)) == fits
    assert failure(sandbox, script, fits + 1).cause == "mapper-output-limit"


def test_default_limits_let_a_hundred_thousand_rows_through(choice):
    values = {"Date": "01/12/2024", "Details": "CARD PAYMENT 4821 CORNER SHOP", "Amount": "1,234.50"}
    rows = [{"rows": [n], "kind": "data", "sections": [], "values": values} for n in range(100_000)]
    with open_sandbox(choice) as sandbox:
        assert run(sandbox, ECHO, rows) == rows


def test_nothing_passes_from_one_run_to_the_next(sandbox):
    script = textwrap.dedent("""
        import decimal
        SEEN = []

        def map_table(table):
            SEEN.append(table)
            precision = decimal.getcontext().prec
            decimal.getcontext().prec = 3
            return [SEEN, precision]
    """)
    assert [run(sandbox, script, n) for n in (1, 2)] == [[[1], 28], [[2], 28]]


@pytest.mark.parametrize(
    "call",
    [
        "datetime.date.today()",
        "datetime.datetime.now()",
        "datetime.datetime.today()",
        "time.time()",
        "time.monotonic()",
        "time.gmtime()",
        "os.urandom(4)",
        "random.random()",
    ],
)
def test_clock_and_randomness_are_refused(sandbox, call):
    assert "line" in failure(sandbox, mapper(f"import {call.partition('.')[0]}\nreturn str({call})")).message


def test_set_order_is_the_same_in_every_start(sandbox, choice):
    script, words = mapper("return list(set(table))"), [f"word {n}" for n in range(30)]
    with open_sandbox(choice) as other:
        assert run(other, script, words) == run(sandbox, script, words)


def test_host_file_cannot_be_read(sandbox, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private", encoding="utf-8")
    assert failure(sandbox, mapper("return open(table).read()"), str(private)).cause == "mapper-crashed"


@pytest.mark.parametrize("path", ["/left", "/tmp/left", "/dev/shm/left", "/dev/mqueue/left", "/dev/left"])
def test_no_file_can_be_written(sandbox, path):
    assert failure(sandbox, mapper("open(table, 'w').close()"), path).cause == "mapper-crashed"


def test_host_environment_is_hidden(choice, monkeypatch):
    monkeypatch.setenv("HOST_SETTING", "private")
    script = mapper("import os\ntry:\n    return os.getenv('HOST_SETTING')\nexcept RuntimeError:\n    pass")
    with open_sandbox(choice) as sandbox:
        assert run(sandbox, script) is None


def test_host_listener_cannot_be_reached(sandbox):
    script = mapper("import socket\nsocket.socket().connect(tuple(table))")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert failure(sandbox, script, listener.getsockname()).cause == "mapper-crashed"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_no_process_can_be_started(sandbox):
    assert failure(sandbox, mapper("import os\nreturn os.fork()")).cause == "mapper-crashed"


def test_warmed_sandbox_runs_and_closes_twice(choice):
    with open_sandbox(choice) as sandbox:
        sandbox.warm()
        assert run(sandbox, ECHO, 1) == 1
        sandbox.close()
