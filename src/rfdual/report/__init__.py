"""Notebook execution and the HTML report."""
