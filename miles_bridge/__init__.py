"""MILES: a jazz partner that trades fours inside a DAW."""
