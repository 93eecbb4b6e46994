"""Medalist: from a competition's data to a submission and a score that can be trusted."""

__version__ = "0.1.0"
