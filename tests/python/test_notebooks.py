"""The example notebooks run, draw their figures, and print what their prose says."""

from pathlib import Path

import hubtail
import nbclient
import nbformat
import pytest

NOTEBOOKS = Path(__file__).resolve().parents[2] / "examples" / "notebooks"


@pytest.mark.parametrize(
    ("name", "figures", "phrases"),
    [
        (
            "chapter",
            3,
            [
                "exponent 3.500",
                "exponent 3.53 (95% interval 3.06 to 4.16)",
                "exponent 3.23",
                "degrees  0.788",
                "From the history",
            ],
        ),
        ("paper", 2, ["1  0.9525", "6.41%", "0.95%", "Seen law: 0.02", "true_width"]),
    ],
)
def test_notebook(name, figures, phrases, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(hubtail.__file__).parents[1]))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    for folder in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(folder, str(tmp_path))
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)

    nbclient.NotebookClient(notebook, timeout=120).execute(cwd=tmp_path)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == figures
    printed = "".join(output.get("text", "") for output in outputs)
    assert [phrase for phrase in phrases if phrase not in printed] == []
