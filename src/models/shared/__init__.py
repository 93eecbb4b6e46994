"""The contract of a model, and the parts that several kinds are built from."""
