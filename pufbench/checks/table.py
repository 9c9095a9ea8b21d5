"""`checks.csv`: what each build passed, and what was flagged."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from pufbench.checks.valgrind import INLINED_IN, Finding, Findings
from pufbench.jobs import Record, read_record
from pufbench.measure.request import Measurement
from pufbench.pipeline.manifest import Cell

KEY = ["platform", "scheme", "implementation"]
COLUMNS = [*KEY, "check", "status", "detail", "declared", "log"]

Row = dict[str, str]


def table(cells: Iterable[Cell]) -> pd.DataFrame:
    rows = [
        {name: cell.columns[name] for name in KEY} | row
        for cell in cells
        if not cell.columns["variant"]
        for row in (*_while_measuring(cell), *_under_valgrind(cell))
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _log(job: Path) -> Row:
    return {"log": str(job.relative_to("results") / "log.txt")}


def _while_measuring(cell: Cell) -> Iterator[Row]:
    """A build that does not pass the first two has no figures."""
    if cell.job is None:
        return
    record, log = read_record(cell.job), _log(cell.job)
    yield {"check": "known answer", **_outcome(record, "wrong known answer"), **log}
    corruption = _outcome(record, "accepted a corrupted")
    if cell.cpa_only:
        corruption = {"status": "skipped", "detail": "the scheme does not promise it"}
    yield {"check": "corrupted input", **corruption, **log}
    if cell.watches_divides and record.status == "ok":
        yield {"check": "secret divides", **divides_verdict(record, cell.declassified), **log}


def _outcome(record: Record, sign_of_failure: str) -> Row:
    if record.status == "ok":
        return {"status": "passed"}
    flagged = sign_of_failure in record.reason
    return {"status": "flagged" if flagged else "skipped", "detail": record.reason}


def divides_verdict(record: Record, declassified: Mapping[str, str]) -> Row:
    operations = Measurement.model_validate(record.result).operations
    found = {(name, "divide") for each in operations.values() for name in each.varying_divides}
    verdict = _verdict(sorted(found), declassified)
    unseen = [name for name, samples in operations.items() if len(samples.cycles) < 2]
    if unseen and verdict["status"] == "passed":
        return {"status": "skipped", "detail": f"it takes two runs of {', '.join(unseen)} to tell"}
    return verdict


def _under_valgrind(cell: Cell) -> Iterator[Row]:
    if cell.valgrind is None:
        return
    record = read_record(cell.valgrind)
    memory = secrets = {"status": record.status, "detail": record.reason}
    if record.status == "ok":
        findings = Findings.model_validate(record.result)
        memory = _verdict(findings.memory, {})
        secrets = _verdict(findings.secrets, cell.declassified)
    yield {"check": "memory", **memory, **_log(cell.valgrind)}
    yield {"check": "secret branches", **secrets, **_log(cell.valgrind)}


def _verdict(findings: Iterable[Finding], declassified: Mapping[str, str]) -> Row:
    flagged, declared = [], []
    for function, what in findings:
        reasons = [
            f"{name}: {why}"
            for name in function.split(INLINED_IN)
            for pattern, why in declassified.items()
            if re.search(pattern, name)
        ]
        if reasons:
            declared.append(reasons[0])
        else:
            flagged.append(f"{what} in {function}")
    return {
        "status": "flagged" if flagged else "passed",
        "detail": "; ".join(flagged),
        "declared": "; ".join(dict.fromkeys(declared)),
    }
