"""The commands of docs/studies.md run, and print each number and verdict that the page quotes."""

import re
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

PAGE = (Path(__file__).parents[2] / "docs" / "studies.md").read_text()
STUDIES = PAGE.split("\n## ")[1:]
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e-\d+)?")


@pytest.mark.parametrize("study", STUDIES, ids=[study.partition(":")[0] for study in STUDIES])
def test_study(study, hubtail, data, monkeypatch, capsys):
    for path in data.glob("*/*"):
        (hubtail.folder / path.name).symlink_to(path)
    monkeypatch.chdir(hubtail.folder)
    pyplot.switch_backend("agg")
    printed = ""
    for language, code in BLOCK.findall(study):
        if language == "python":
            exec(code, {})
            printed += capsys.readouterr().out
            continue
        for line in code.replace("\\\n", "").splitlines():
            process = hubtail.run(*shlex.split(line, comments=True)[1:])
            printed += process.stdout + process.stderr
    pyplot.close("all")

    prose = BLOCK.sub("", study)
    quoted = set(NUMBER.findall(re.sub(r"`[^`]*`", "", prose)))
    assert len(quoted) > 5
    assert quoted - set(NUMBER.findall(printed)) == set()
    verdicts = re.findall(r"\*\*([a-z ]+)\*\*", prose)
    assert verdicts
    assert [verdict for verdict in verdicts if f"Verdict: {verdict}\n" not in printed] == []
    classic = re.findall(r"\| \*([a-z ]+)\* \|", prose)
    assert [verdict for verdict in classic if f"Newman): {verdict}\n" not in printed] == []
