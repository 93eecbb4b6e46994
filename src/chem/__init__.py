"""Molecules, by RDKit and Indigo: their notations and drawings, and a guard against its crashes."""
