"""forward() on base-size models."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import transformers

from harness import Ceiling, R, Table, quote, race, require_close, timer
from peers import float_peers, saved

SHAPES = [(1, 16), (1, 128), (8, 128), (1, 512), (1, 1536)]
SENTENCES = 32
LAYERS, WIDTH = 12, 768

Flops = Callable[[list[int]], float]


def roformer_flops(lengths: list[int]) -> float:
    """Twice the multiply-adds of the linear layers and of attention's two products."""
    return 2 * LAYERS * sum(n * (12 * WIDTH**2 + 2 * n * WIDTH) for n in lengths)


def xlnet_flops(lengths: list[int]) -> float:
    """Those, a third product for positions, and one projection of every distance."""
    distances = (2 * max(lengths) - 1) * WIDTH**2
    positions = sum(n * n * WIDTH for n in lengths)
    return roformer_flops(lengths) + 2 * LAYERS * (positions + distances)


def sentence_lengths(r: R) -> list[int]:
    """The words and marks in a novel's first sentences, and two special tokens."""
    r.run("novel <- paste(janeaustenr::persuasion[-(1:14)], collapse = ' ')")
    r.run("sentences <- stringi::stri_split_boundaries(novel, type = 'sentence')[[1]]")
    counts = r.get(f"stringi::stri_count_regex(sentences[1:{SENTENCES}], r'(\\w+|[^\\w\\s])')")
    return [count + 2 for count in counts]


def workloads(r: R) -> dict[str, list[int]]:
    ragged = sentence_lengths(r)
    return {
        **{f"{batch} x {length}": [length] * batch for batch, length in SHAPES},
        f"{len(ragged)} sentences of {min(ragged)} to {max(ragged)}": ragged,
    }


def compare(title: str, folder: Path, flops: Flops, r: R, ceiling: Ceiling) -> None:
    """Everyone is given the same padded batch and its mask."""
    peers = float_peers(folder)
    r.run(f"model <- read_model({quote(folder)})")
    table = Table(title)
    for work, lengths in workloads(r).items():
        mask = (np.arange(max(lengths)) < np.array(lengths)[:, None]).astype(np.int64)
        ids = np.random.default_rng(0).integers(1, 30000, mask.shape)
        r.put("ids", ids.tolist())
        r.put("mask", mask.tolist())
        ours = r.numbers("forward(model, ids, mask)$last_hidden_state")
        for name, peer in peers.items():
            require_close(name, peer(ids, mask) * mask[..., None], ours, 1e-4)
        timers = {name: timer(partial(peer, ids, mask)) for name, peer in peers.items()}
        seconds = race({"gyre": r.timer("forward(model, ids, mask)"), **timers})
        share = flops(lengths) / seconds["gyre"] / 1e9 / ceiling.gflops
        table.add(work, seconds, of_ceiling=f"{share:.0%}")


def roformer(r: R, ceiling: Ceiling) -> None:
    folder = saved("roformer", lambda: transformers.RoFormerModel(transformers.RoFormerConfig()))
    compare("Base RoFormer, float32", folder, roformer_flops, r, ceiling)


def xlnet(r: R, ceiling: Ceiling) -> None:
    config = transformers.XLNetConfig(
        d_model=WIDTH, n_layer=LAYERS, n_head=12, d_inner=4 * WIDTH, use_mems_eval=False
    )
    folder = saved("xlnet", lambda: transformers.XLNetModel(config))
    compare("Base XLNet, float32", folder, xlnet_flops, r, ceiling)
