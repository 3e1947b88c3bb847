"""Everything that passes between MILES's processes, as frozen values."""
