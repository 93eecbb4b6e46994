"""The parts of networks that write strings: decoders, and the one routine that runs them."""
