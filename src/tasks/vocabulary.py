"""Strings as numbered tokens: characters, or words between single spaces."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

PAD, START, END, UNKNOWN = range(4)
SPECIAL = 4
FEW_WORDS = 64  # with more, a rare word is better spelt than learned


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[str]  # numbered from SPECIAL on
    separator: str  # between two tokens: "" or " "

    @classmethod
    def learn(cls, texts: Sequence[str], unit: str = "auto") -> Self:
        if unit == "auto":
            words = {word for text in texts for word in text.split(" ")}
            spaced = any(" " in text for text in texts)
            unit = "words" if spaced and len(words) <= FEW_WORDS else "characters"
        bare = cls([], " " if unit == "words" else "")
        return cls(sorted({token for text in texts for token in bare.split(text)}), bare.separator)

    def __len__(self) -> int:
        return SPECIAL + len(self.tokens)

    def split(self, text: str) -> list[str]:
        return text.split(self.separator) if self.separator else list(text)

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        """[texts, tokens]: each between a start and an end, then padded."""
        numbers, listed = self._numbers, list(texts)
        shape = len(listed), max(len(self.split(text)) for text in listed) + 2
        codes = np.full(shape, PAD, dtype=np.uint8 if len(self) <= 256 else np.int32)
        for code, text in zip(codes, listed, strict=True):
            row = [START, *(numbers.get(token, UNKNOWN) for token in self.split(text)), END]
            code[: len(row)] = row
        return codes

    def decode(self, numbers: Iterable[int]) -> str:
        return self.separator.join(self.tokens[n - SPECIAL] for n in numbers if n >= SPECIAL)

    def breaks(self) -> list[bool]:
        """For each number, whether its token lies between words or fields."""
        return [False] * SPECIAL + [not token.isalnum() for token in self.tokens]

    def stored(self) -> np.ndarray:
        return packed([self.tokens, self.separator])

    @classmethod
    def restore(cls, stored: np.ndarray) -> Self:
        return cls(*unpacked(stored))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens, SPECIAL)}


def packed(texts: list[Any]) -> np.ndarray:
    """As an array, which is all that a model's file holds."""
    return np.frombuffer(json.dumps(texts).encode(), dtype=np.uint8)


def unpacked(array: np.ndarray) -> list[Any]:
    return list(json.loads(array.tobytes()))
