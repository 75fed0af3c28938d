"""Time `sixbreak score` on seeded tables, beside a plain script on csv and scoringrules.

python -m benchmarks.score_file [--rows 1000000] [--seed 1] [--repeats 1]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.cost import measure
from benchmarks.figures import Figure
from questions.files.layouts import LEVELS

SIXBREAK = ["-c", "from bot.cli import app; app()", "score"]

# What one would write without Sixbreak. It checks nothing and gives no advice.
PLAIN_SCRIPT = """
import csv, json, sys
from collections import Counter
import numpy as np, scoringrules

rows = list(csv.DictReader(open(sys.argv[1], encoding="utf-8-sig", newline="")))
if "quantile_level" in rows[0]:
    wide = {}
    for row in rows:
        key = row["location"], row["horizon"], row["target"], row["model"]
        if key not in wide:
            wide[key] = {"question_id": " ".join(key[:3]), "player": key[3], "low": 0, "high": 200}
            wide[key]["answer"] = row["observed"]
        wide[key][f"p{round(100 * float(row['quantile_level'])):02}"] = row["predicted"]
    rows = list(wide.values())
column = lambda name: np.array([float(row[name]) for row in rows])
answer, span = column("answer"), column("high") - column("low")
loss = sum(
    scoringrules.quantile_score(answer, column(f"p{level:02}"), level / 100)
    for level in (1, 20, 40, 60, 80, 99)
)
points = (100 * (1 - loss / span / 0.4099)).tolist()
totals = Counter()
for row, earned in zip(rows, points):
    totals[row["player"]] += earned
forecasts = [
    {"question_id": row["question_id"], "player": row["player"], "points": earned}
    for row, earned in zip(rows, points)
]
print(json.dumps({"forecasts": forecasts, "players": totals.most_common()}))
"""


def write_table(path: Path, rows: int, players: int, seed: int, style: str = "export") -> None:
    """Styles: "export" has every column, "bare" no range, and "european" decimal commas."""
    rng = np.random.default_rng(seed)
    header = "question_id,question,player,p01,p20,p40,p60,p80,p99,answer"
    if style != "bare":
        header += ",low,high,scale,step,weight,player_id,ranked,rule,points"
    answers = rng.normal(100, 25, rows // players + 1).round(1).tolist()
    marks = str.maketrans(",.", ";,") if style == "european" else {}
    with path.open("w", encoding="utf-8-sig") as file:
        file.write(header.translate(marks) + "\n")
        for row in range(rows):
            if row % 10_000 == 0:
                breaks = np.sort(rng.normal(100, 30, (10_000, 6))).round(2).tolist()
            question, player = divmod(row, players)
            line = (
                f'{question + 1},"What will the queue be in week {question + 1}?",'
                f'"Player {player}",{",".join(map(str, breaks[row % 10_000]))},{answers[question]}'
            )
            if style != "bare":
                line += f",0,200,linear,,1,{player + 10**9},true,percentile,12.345678"
            file.write((line.translate(marks) if marks else line) + "\n")


def write_long_table(path: Path, rows: int, players: int, seed: int) -> None:
    """scoringutils' shape with only the six levels, which gives the most forecasts for its size."""
    rng = np.random.default_rng(seed)
    breaks = np.sort(rng.normal(100, 30, (rows // 6, 6))).round(2).tolist()
    with path.open("w", encoding="utf-8") as file:
        file.write("location,horizon,target,observed,quantile_level,predicted,model\n")
        for forecast, values in enumerate(breaks):
            question, player = divmod(forecast, players)
            asked = f"L{question // 4},{question % 4},cases,{80 + question % 40}"
            for level, value in zip(LEVELS, values, strict=True):
                file.write(f"{asked},{level},{value},model-{player}\n")


def compare(large: int, seed: int, repeats: int = 1) -> list[Figure]:
    """Print every run, and return Sixbreak's worst on a large table."""
    seconds, megabytes, leads = 0.0, 0.0, []
    tables = [
        ("export", 200, 10, ["table", "plain"]),
        ("export", large, 10_000, ["table", "csv", "json", "plain"]),
        ("export", large, large // 2, ["json", "plain"]),
        ("export", large, 3, ["json", "plain"]),
        ("european", large, 10_000, ["json"]),
        ("bare", large, 2, ["json"]),
        ("long", large, 20, ["json", "plain"]),
    ]
    print("| Table | Rows | Players | Program | Seconds | CPU seconds | Peak MB |")
    print("|---|--:|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "forecasts.csv"
        for style, rows, players, forms in tables:
            if style == "long":
                write_long_table(path, rows, players, seed)
            else:
                write_table(path, rows, players, seed, style)
            programs = {
                f"`sixbreak score --format {form}`": [*SIXBREAK, path, "--format", form]
                for form in forms
                if form != "plain"
            }
            if "plain" in forms:
                programs["csv + scoringrules, points only"] = ["-c", PLAIN_SCRIPT, path]
            runs = [[measure(*run) for run in programs.values()] for _ in range(repeats)]
            costs = np.median(runs, axis=0)
            if rows == large and "plain" in forms:
                shape, lead = "long" if style == "long" else "wide", costs[-1, 0] / costs[-2, 0]
                title = f"As JSON against the script, {shape}, {players:,} players"
                leads.append(Figure(title, lead, "×", at_least=2))
            for name, (wall, cpu, peak) in zip(programs, costs, strict=True):
                figures = f"{wall:.2f} | {cpu:.2f} | {peak:.0f}"
                print(f"| {style} | {rows:,} | {players:,} | {name} | {figures} |", flush=True)
                if rows == large and "sixbreak" in name:
                    seconds, megabytes = max(seconds, wall), max(megabytes, peak)
    print()
    return [
        *leads,
        Figure(f"`sixbreak score` on {large:,} rows, worst time", seconds, "s", at_most=10),
        Figure(f"`sixbreak score` on {large:,} rows, worst memory", megabytes, "MB", at_most=1000),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    compare(options.rows, options.seed, options.repeats)


if __name__ == "__main__":
    main()
