"""Worst cases over a finite set of points, for any kernel."""
