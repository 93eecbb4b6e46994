"""Where the captioner looks as it writes."""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor

from ...sequences.gru import AttentionGru
from ...sequences.search import search
from ...sequences.transformer import Block, TransformerDecoder
from ...tasks.vocabulary import PAD, START, Vocabulary
from ..shared.exhibits import as_image, gallery, highlighted, recorded
from ..shared.writer import Writer

SHOWN = 8  # tokens


def attention_gallery(
    network: Writer, pixels: Tensor, vocabulary: Vocabulary, limit: int, id: str
) -> dict[str, Any]:
    """Of one image."""
    backbone, decoder = network.encoder.get_submodule("backbone"), network.decoder
    with recorded(backbone) as calls:
        seen = network.encoder(pixels)
    grid = calls[0][1][0]
    shape = grid.shape[1:3] if getattr(backbone, "output_fmt", "") == "NHWC" else grid.shape[2:]
    written = search(decoder, decoder.start(*seen), limit, 1)[0][0, 0]
    written = written[written != PAD]
    read = torch.cat([written.new_tensor([START]), written[:-1]])[None]

    if isinstance(decoder, AttentionGru):
        with recorded(decoder.softmax) as calls:
            decoder(read, decoder.start(*seen))
        attention = torch.cat([result[0] for _, result in calls])
    else:
        across = cast(Block, cast(TransformerDecoder, decoder).blocks[-1]).across
        with recorded(across) as calls:
            decoder(read, decoder.start(*seen))
        x, offered, allowed = calls[0][0]
        attention = across.shares(x, offered[:, 0], allowed)[0].mean(dim=0)[:, 1:]  # 0 is no cell

    image = as_image(pixels[0].cpu())
    image = image.resize((240, 240 * image.height // image.width))
    steps = np.unique(np.linspace(0, max(len(written) - 2, 0), SHOWN).astype(int)).tolist()
    pictures = [
        (
            highlighted(image, attention[n].view(shape), 240),
            vocabulary.decode(written[: n + 1].tolist())[-24:],
        )
        for n in steps
    ]
    return gallery("sees", f"where it attends in {id}, as it writes each caption's end", pictures)
