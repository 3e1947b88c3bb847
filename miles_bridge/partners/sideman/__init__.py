"""`sideman`, the default partner: it takes an idea from the call and develops it in a line learned from the masters."""

from miles_bridge.partners.sideman.partner import Sideman

__all__ = ["Sideman"]
