"""`miles launcher`: add MILES to the Start menu, Applications or the Linux menu, or take it out."""

from __future__ import annotations

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="remove the launcher; takes and settings stay")


def run(args: argparse.Namespace) -> None:
    from miles_bridge.app.launcher import add_launcher, icon_path, launcher_path, remove_launcher

    if args.remove:
        print(f"Removed {launcher_path()}." if remove_launcher() else f"There is no launcher at {launcher_path()}.")
        return
    from miles_bridge.ui.icon_file import save_icon

    save_icon(icon_path())
    add_launcher()
    print(f"Added {launcher_path()}. 'miles launcher --remove' removes it.")
