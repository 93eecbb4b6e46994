"""Small pictures that a page can hold as text."""

import base64
import io

from PIL import Image


def thumbnail(image: Image.Image, side: int = 160) -> str:
    """A data address. A tiny image is enlarged with its pixels kept sharp."""
    method = Image.Resampling.NEAREST if 2 * max(image.size) < side else Image.Resampling.LANCZOS
    scale = side / max(image.size)
    width, height = (max(round(length * scale), 1) for length in image.size)
    small = image.convert("RGB").resize((width, height), method)
    small.save(buffer := io.BytesIO(), "WEBP", quality=70, method=2)
    return "data:image/webp;base64," + base64.b64encode(buffer.getvalue()).decode()
