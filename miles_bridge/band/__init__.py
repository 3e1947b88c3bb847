"""Bass, drums and comping from a chart."""
