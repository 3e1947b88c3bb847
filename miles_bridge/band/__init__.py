"""Bass, drums and comping for the bars of a take."""
