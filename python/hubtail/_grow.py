"""What grow gives: the edges as an array, or a result."""

from __future__ import annotations

from hubtail._call import OptionError
from hubtail._edges import Edges, as_edges
from hubtail._job import Job, Keywords
from hubtail._result import Result


def grow(analysis: str, keywords: Keywords) -> Edges | Result:
    if "shard" in keywords and hasattr(keywords.get("seed"), "integers"):
        raise OptionError("the shards of a network need one seed: give a number")
    theory, degrees = keywords.get("theory"), keywords.get("degrees")
    job = Job(analysis, keywords, drawn_seed=not (theory or "shard" in keywords))
    result = Result(job, "table" if theory else "histogram" if degrees else None)
    if not (made := job.columns("edges")):
        return result
    about = {"nodes": int(keywords["nodes"]), "seed": job.seed, "summary": result}
    about |= {name: bool(keywords.get(name)) for name in ("directed", "multi")}
    return as_edges(made["ends"].reshape(-1, 2), about)
