"""Stands in for RDKit at its worst."""

import os
import re


def misbehave(how):
    if how == "crash":
        os.abort()
    if how == "hang":
        re.match("(a*)*b", "a" * 99)  # never lets go of the interpreter
    if how == "refuse":
        raise ValueError(how)
    if how == "chatter":
        os.write(1, b"noise\n")
    return how.upper()
