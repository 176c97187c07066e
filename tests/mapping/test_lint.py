import pytest

from rowsmith.mapping.script.lint import _flake8_setup, lint_script


def script(line, top=""):
    return f"{top}\n\n\ndef map_table(table):\n    {line}\n".lstrip()


def test_a_plain_script_passes_and_may_read_standard_input_under_its_guard():
    guard = '\n\nif __name__ == "__main__":\n    import sys\n    print(sys.stdin)\n'
    assert (
        lint_script(script('return [id for id in re.compile("a").findall(table)]', "import re") + guard) == []
    )


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def map_table(:\n", "line 1: E999"),
        ("x = '\0'\n", "E999"),
        ("X = 1\n", "must define map_table"),
        ("def map_table():\n    return 1\n", "one argument"),
        (script("return missing"), "line 2: F821"),
        (script("return missing  # noqa"), "F821"),
        (script("return missing", "# flake8: noqa"), "F821"),
        (script(f"return '{'x' * 110}'"), "E501"),
        (script("return os", "import os"), "os may not be imported"),
        (script("return sys", "import sys"), "sys may not be imported"),
        (script("return choice", "from random import choice"), "random may not be imported"),
        (script("return eval(table)"), "eval"),
        (script("return open(table)"), "open"),
        (script("return __import__(table)"), "__import__"),
        (script("return table.__class__"), "__class__"),
        (script("return getattr(table, 'x')"), "getattr"),
        (script("return date.today()", "from datetime import date"), "today"),
        (script("return hash(table)"), "hash"),
        (script("yield table"), "yield"),
    ],
)
def test_a_fault_is_reported_with_its_line(source, words):
    assert any(words in problem for problem in lint_script(source))


def test_the_users_own_flake8_settings_do_not_count(tmp_path, monkeypatch):
    (tmp_path / ".flake8").write_text("[flake8]\nextend-ignore = F821\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    _flake8_setup.cache_clear()
    assert lint_script(script("return missing")) == ["line 2: F821 undefined name 'missing'"]
