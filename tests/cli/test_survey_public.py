"""The survey on public networks."""

import pytest


@pytest.mark.reference("networks.tsv")
def test_the_public_networks(hubtail, data, row):
    path = data / "networks" / row["file"]
    (network,) = hubtail.json("survey", path, "--weight", "none", "--replicates", 20)["networks"]
    assert network["input"]["nodes"] == int(row["nodes"])
    whole = [s for s in network["sequences"] + network["dropped"] if "projection" not in s["name"]]
    kinds = ["in", "out", "total"] if row["directed"] == "true" else ["total"]
    assert sorted(s["degrees"]["degree"][-1] for s in whole) == sorted(
        int(row[f"max_{kind}"]) for kind in kinds
    )


def test_the_public_networks_as_a_folder(hubtail, data):
    networks = hubtail.json("survey", data / "networks", "--replicates", 50)["networks"]
    assert [n["file"] for n in networks] == sorted(map(str, (data / "networks").iterdir()))
    assert [n["error"] for n in networks if n["error"]] == []
