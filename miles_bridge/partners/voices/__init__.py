"""Fitting any partner's answer to the instrument that MILES plays."""
