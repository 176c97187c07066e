import subprocess
import sys

from tests.service.conftest import UNDECIDED_DATES

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Half of the requests name things that exist, so that they get past the 404.
CONFIG = """
[dictionaries]
jobs = {{ values = {jobs} }}
classes = {{ values = ["bank-statement", "rent-roll"] }}
batches = {{ values = ["known"] }}

[parameters]
"path.job_id" = {{ dictionary = "jobs", probability = 0.7 }}
"path.name" = {{ dictionary = "classes", probability = 0.5 }}
"path.mapper_id" = {{ dictionary = "classes", probability = 0.5 }}
"query.class" = {{ dictionary = "classes", probability = 0.7 }}
"query.batch" = {{ dictionary = "batches", probability = 0.7 }}
"body.class" = {{ dictionary = "classes", probability = 0.7 }}
"""


def test_schemathesis_finds_no_500_and_no_undescribed_reply(start, tmp_path):
    server = start()
    uploads = [
        ("statement.pdf", None),
        ("misprinted.pdf", None),
        ("dates.csv", UNDECIDED_DATES),
        ("x.pdf", b""),
    ]
    jobs = [server.read(name, data, batch="known")["id"] for name, data in uploads]
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(jobs=jobs), encoding="utf-8")
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
    options = f"--checks {CHECKS} --seed 1 --max-examples 15 --phases fuzzing --exclude-method DELETE"
    done = subprocess.run(
        [*command, f"{server.url}/openapi.json", *options.split(), "--suppress-health-check", "all"],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(server.get("/jobs").json()) > len(jobs), "no generated upload was accepted"
