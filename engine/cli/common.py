"""The arguments and the output that commands share."""

import json
from typing import Annotated, Any

import typer

GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="tic-tac-toe, connect-four, chess, chess960, a name with parameters "
        "(mnk:m=4,n=4,k=3), or your own class (nim.py:Nim).",
    ),
]
PositionOption = Annotated[
    str | None, typer.Option(help="A FEN for chess; the moves so far for other games.")
]
TimeOption = Annotated[float | None, typer.Option(help="Stop after this many seconds.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]


def print_json(**fields: Any) -> None:
    print(json.dumps(fields, allow_nan=False), flush=True)
