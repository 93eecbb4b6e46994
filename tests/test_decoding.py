from itertools import product

import pytest
import torch

from src.sequences.gru import AttentionGru
from src.sequences.search import search
from src.sequences.transformer import Shape, TransformerDecoder
from src.tasks.vocabulary import END, PAD, START, UNKNOWN

ROWS, LIMIT, TOKENS = 12, 9, 7
DECODERS = {
    "gru": lambda: AttentionGru(TOKENS, 16, 16, 2, 0, 0),
    "transformer": lambda: TransformerDecoder([False] * 6 + [True], Shape(16, 2, 2, 32, 0, True)),
}


@pytest.fixture(params=list(product(DECODERS, range(2))), ids=str)
def setting(request):
    """A random decoder, and inputs of several lengths."""
    kind, seed = request.param
    torch.manual_seed(seed)
    present = torch.arange(5) < torch.randint(1, 6, (ROWS, 1))
    with torch.no_grad():
        yield DECODERS[kind]().eval(), 4 * torch.randn(ROWS, 5, 16), present


def uncached(setting, row, tokens):
    """The log chances after each prefix of `tokens`, from one row and a fresh state."""
    decoder, memory, present = setting
    state = decoder.start(memory[[row]][:, present[row]], present[[row]][:, present[row]])
    logits = decoder(torch.tensor([[START, *tokens]]), state)[0]
    logits[:, [PAD, START, UNKNOWN]] = -torch.inf
    return logits.log_softmax(dim=1)


def total(setting, row, tokens):
    return uncached(setting, row, tokens)[range(len(tokens)), list(tokens)].sum().item()


def searched(setting, *options):
    decoder, *seen = setting
    tokens, totals = search(decoder, decoder.start(*seen), *options)
    return [[[t for t in each if t != PAD] for each in row] for row in tokens.tolist()], totals


def test_a_cached_beam_of_one_equals_uncached_greedy_decoding(setting):
    for row, (found,) in enumerate(searched(setting, LIMIT, 1)[0]):
        greedy = []
        while END not in greedy and len(greedy) < LIMIT:
            greedy.append(uncached(setting, row, greedy)[-1].argmax().item())
        assert found == greedy


@pytest.mark.parametrize("seed", [None, 0])
def test_beams_and_samples_have_the_chances_that_uncached_decoding_gives(setting, seed):
    found, totals = searched(setting, LIMIT, 3, seed)
    expected = [[total(setting, row, each) for each in found[row]] for row in range(ROWS)]
    assert torch.allclose(totals, torch.tensor(expected), atol=1e-3)


def test_a_wide_beam_finds_every_string_once(setting):
    found, totals = searched(setting, 3, 64)
    assert torch.allclose(totals.exp().sum(dim=1), torch.ones(ROWS), atol=1e-4)
    assert len({tuple(each) for each in found[0][:40]}) == 40  # 1 + 3 + 9 that end, and 27 cut off


def test_finished_rows_are_dropped(setting):
    decoder, sizes = setting[0], []
    decoder.register_forward_pre_hook(lambda _, arguments: sizes.append(len(arguments[0])))
    lengths = [len(row[0]) for row in searched(setting, 30, 1, 3)[0]]
    assert sizes == [sum(length > step for length in lengths) for step in range(max(lengths))]


def test_without_forcing_a_decoder_reads_its_own_guesses(setting):
    decoder, *seen = setting
    one, other = (torch.tensor([[START, t, t, t]] * ROWS) for t in (4, 5))
    for forcing, same in ((0, True), (1, False)):
        first, second = (decoder.teach(t, decoder.start(*seen), forcing) for t in (one, other))
        assert torch.equal(first, second) == same
