"""Scores that can be trusted: nothing is learned from the rows that it is then scored on."""
