"""The `medalist` command. `app` declares it; each of the others does one command's work."""
