"""`miles partners`: one partner a line, name first."""

from __future__ import annotations

import argparse

from miles_bridge.partners.registry import partners


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Choose one with --partner NAME, or a class of your own with --partner FILE.py:CLASS."


def run(args: argparse.Namespace) -> None:
    listed = partners()
    width = max(map(len, listed))
    for name, summary in listed.items():
        print(f"{name:{width}}  {summary}")
