"""One module for each stage of dvc.yaml: read params, call src, write outputs."""
