"""The four statements that are rated, from 1 (strongly disagree) to 5 (strongly agree), in each rater's voice."""

from typing import NamedTuple

SCALE = (1, 2, 3, 4, 5)


class Question(NamedTuple):
    key: str
    """Its column in CSV and JSON."""
    label: str
    for_player: str
    for_listener: str
    for_reader: str
    """For a musician who plays a four from a book."""


QUESTIONS = (
    Question(
        "partner_responds",
        "MILES responds",
        "MILES responded well to me.",
        "MILES responds well to the player.",
        "The answer responds well to the call.",
    ),
    Question(
        "player_responds",
        "Player responds",
        "I could respond well to MILES.",
        "The player responds well to MILES.",
        "I could respond well to this answer.",
    ),
    Question(
        "inspired",
        "Inspired",
        "MILES gave me inspiration.",
        "The player was inspired by MILES.",
        "This answer gives me inspiration.",
    ),
    Question(
        "enjoyed",
        "Enjoyed",
        "I enjoyed playing this tune with MILES.",
        "The player enjoyed playing with MILES.",
        "I enjoyed playing this answer.",
    ),
)
