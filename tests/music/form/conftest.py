from tests.formats.conftest import saved, typed

__all__ = ["saved", "typed"]
