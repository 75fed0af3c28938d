"""Questions that can be reasoned out, computed from the sourced figures in figures.csv."""
