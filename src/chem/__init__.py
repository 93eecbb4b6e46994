"""Molecules, by RDKit: their notations and drawings, and a guard against its crashes."""
