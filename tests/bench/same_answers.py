"""Whether two builds give the same answers to the bit: same_answers.py OLD NEW [TABLE...] [--ranks N].

Every command and method runs on generated tables, and on the CSV files given, whose target is last. JSON is
compared in order, less times and machines, and so are written files, errors and exit codes.
"""

import argparse
import csv
import gzip
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

METHODS = "loo cebarknc hu quickreduct cebarkcc pawlak mrmr jmi cmim fcbf mfsc fsfc ufs-mi mear".split()
# {t} is the table and its target, {data} the table alone, and {a} and {b} are its first columns.
EVERYWHERE = [
    *(f"select {{t}} --method {method}" for method in METHODS),
    "score {t} --attributes {a},{b}:2",
    "evaluate {t} --methods loo,jmi --models tree,bayes --folds 2",
    "rules {t} --learner id3",
    "inspect {t}",
]
ON_GENERATED = [
    *(f"select {{t}} --method {method} --count 4 --require {{b}} --missing mean" for method in METHODS),
    *(f"select {{data}} --method {method}" for method in [*METHODS, "term-strength"]),
    "select {t} --exhaustive",
    "select {t} --group {a} --threshold 0.001,0.02",
    "select {t} --independent-rows --block-rows 64 --seed 5 --max-missing 0.05 --max-row-missing 0.2",
    "select {t} --kernel equal --floor 0 --ignore {a}",
    "select {t} --method hu --closure subset --count 2",
    "select {t} --method hu --kernel gaussian --tnorm product --search backward --missing any",
    "select {t} --method cebarknc --engine blocks",
    "select {t} --method pawlak --precision 0.8 --list-rows --discretize width --bins 3",
    "select {t} --method cebarkcc --search forward --missing any",
    "select {t} --method fcbf --delta 0.02 --discretize frequency",
    "select {t} --method mfsc --spaces one=1-3;two=4,5 --link 0.2 --rounds 3",
    "select {t} --method mear --three-way --write-context whole.cxt --write-reduced part.cxt",
    *(f"score {{t}} --attributes {{a}},{{b}} --method {m} --row-terms {m}.csv" for m in METHODS[:4]),
    "score {t} --attributes {a}:4 --block-rows 64",
    "evaluate {t} --methods hu,pawlak,mear,mfsc --same-count --models forest,logistic --trees 5 --folds 2",
    "evaluate {t} --methods fsfc --hide-target --models kmeans,lem2,network --folds 2 --repeats 2",
    "evaluate {t} --methods mrmr --count 2 --models tree --noise 0,0.2 --predictions predicted.csv",
    "evaluate {t} --split-by {a} --split-at 0.1 --models tree --noise 0.1 --noise-in values",
    "evaluate {t} --test {data} --independent-rows --models tree",
    "reducts {t} --max-reducts 50",
    "reducts {data} --attributes {a},{b}",
    "rules {t} --learner value-reduction --rules certain",
    "select {t} --method cebarkcc -o cut.h5",
    "rules {t} --from cut.h5 -o rules.h5 --csv rules.csv",
    "predict rules.h5 {data}",
    "apply cut.h5 {data} -o applied.csv",
    "convert {data} -o converted.csv",
    "select {t} --method mear -o context.h5",
    "update context.h5 --drop-rows 1-40 --drop-attributes {a} --add-rows {data} -o updated.h5",
    "update updated.h5 --add-attributes {data} --fresh",
    "show updated.h5",
]
HOW_IT_RAN = re.compile(r"seconds|per_rank|ranks|threads|bytes_per_rank")


def answer_in(item: Any) -> Any:
    if isinstance(item, dict):
        return [(key, answer_in(value)) for key, value in item.items() if not HOW_IT_RAN.search(key)]
    return [answer_in(value) for value in item] if isinstance(item, list) else item


def answers(program: list[str], table: Path, lines: list[str]) -> dict[str, Any]:
    with gzip.open(table, "rt") if table.suffix == ".gz" else open(table) as file:
        names = next(csv.reader(file))
    data = shlex.quote(str(table))
    parts = {"t": f"{data} --target {shlex.quote(names[-1])}", "data": data, "a": 1, "b": 2}
    found: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        for line in lines:
            if line.startswith("update"):
                line = line.replace("{a}", shlex.quote(names[0]))
            words = [*program, *shlex.split(line.format(**parts)), "--json", "--quiet", "--threads", "1"]
            done = subprocess.run(words, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            found[line] = done.returncode, done.stderr, answer_in(json.loads(done.stdout or "null"))
        found |= {path.name: path.read_bytes() for path in Path(folder).glob("*.c[sx][vt]")}
    return found


def generated(program: Path, folder: Path) -> list[Path]:
    recipes = {
        "mixed": "--columns 9",
        "number": "--columns 7 --classes 0",
        "churn": "--columns 24 --like churn",
    }
    for name, recipe in recipes.items():
        words = ["generate", "--rows", "1200", *recipe.split(), "-o", str(folder / f"{name}.csv")]
        subprocess.run([program, *words], check=True, capture_output=True)
    return [folder / f"{name}.csv" for name in recipes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, nargs=2)
    parser.add_argument("tables", type=Path, nargs="*")
    parser.add_argument("--ranks", type=int, help="run the new program on so many")
    arguments = parser.parse_args()
    old, new = ([str(program.resolve())] for program in arguments.programs)
    if arguments.ranks:
        new = ["mpirun", "-q", "--oversubscribe", "-n", str(arguments.ranks), *new]
    same = differing = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        tables = [(table, EVERYWHERE + ON_GENERATED) for table in generated(Path(old[0]), Path(folder))]
        for table, lines in tables + [(table.resolve(), EVERYWHERE) for table in arguments.tables]:
            before, after = pool.map(answers, [old, new], [table] * 2, [lines] * 2)
            for line in before | after:
                if before.get(line) == after.get(line):
                    same += 1
                    continue
                differing += 1
                print(f"{table.name}: {line}\n  {before.get(line)!s:.300}\n  {after.get(line)!s:.300}")
    print(f"{same} answers are the same, and {differing} differ")
    sys.exit(differing > 0)


if __name__ == "__main__":
    main()
