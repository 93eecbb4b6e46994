"""What every stage needs of its workspace: params, paths, safe writing and errors."""
