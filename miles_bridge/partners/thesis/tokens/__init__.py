"""The thesis's two token pipelines."""
