"""Times hubtail beside its peers, and exits with 1 if a target is missed or an answer differs."""

import argparse
import importlib
import pkgutil
import sys

from bench import suites, table
from bench.harness import Bench, Failed, Job, Row, Skipped


def all_jobs() -> dict[str, Job]:
    return {
        f"{suite.name}.{name}": job
        for suite in pkgutil.iter_modules(suites.__path__)
        for name, job in importlib.import_module(f"bench.suites.{suite.name}").JOBS.items()
    }


def parse_arguments(jobs: list[str]) -> tuple[Bench, list[str]]:
    parser = argparse.ArgumentParser(
        prog="python -m bench", description=__doc__, epilog="jobs: " + ", ".join(jobs)
    )
    parser.add_argument("names", nargs="*", metavar="SUITE[.JOB]", help="default: every job")
    parser.add_argument("--quick", action="store_true", help="run only the peers that targets name")
    parser.add_argument("--smoke", action="store_true", help="use tiny sizes and judge no target")
    arguments = parser.parse_intermixed_args()

    chosen = []
    for name in arguments.names or jobs:
        matches = [job for job in jobs if name in (job, job.partition(".")[0])]
        if not matches:
            parser.error(f"no suite or job '{name}'; the jobs are {', '.join(jobs)}")
        chosen += matches
    return Bench(quick=arguments.quick, smoke=arguments.smoke), chosen


def run_job(job: Job, bench: Bench) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(job(bench))
    except Skipped as reason:
        rows.append(Row("", note=f"skipped: {reason}"))
    except Failed as reason:
        rows.append(Row("", fault=str(reason)))
    return rows


def main() -> int:
    jobs = all_jobs()
    bench, chosen = parse_arguments(list(jobs))
    results = {}
    for name in chosen:
        print(f"running {name}", file=sys.stderr)
        results[name] = run_job(jobs[name], bench)

    judged = not bench.smoke
    print(table.render(results, judged))
    failed = [name for name, rows in results.items() if any(row.fails(judged) for row in rows)]
    if failed:
        print(f"failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
