"""forward() on base-size models."""

from functools import partial

import numpy as np
import transformers
from harness import Ceiling, R, Table, quote, race, require_close, timer
from peers import float_peers, saved

SHAPES = [(1, 16), (1, 128), (8, 128), (1, 512), (1, 1536)]
LAYERS, WIDTH = 12, 768


def roformer_flops(batch: int, length: int) -> float:
    """Twice the multiply-adds of the linear layers and of attention's two products."""
    return 2 * LAYERS * batch * length * (12 * WIDTH**2 + 2 * length * WIDTH)


def roformer(r: R, ceiling: Ceiling) -> None:
    folder = saved("roformer", lambda: transformers.RoFormerModel(transformers.RoFormerConfig()))
    peers = float_peers(folder)
    r.run(f"model <- read_model({quote(folder)})")
    table = Table("Base RoFormer, float32")
    for shape in SHAPES:
        ids = np.random.default_rng(0).integers(1, 30000, shape)
        mask = np.ones_like(ids)
        r.put("ids", ids.tolist())
        ours = r.numbers("forward(model, ids)$last_hidden_state")
        for name, peer in peers.items():
            require_close(name, peer(ids, mask), ours, 1e-4)
        timers = {name: timer(partial(peer, ids, mask)) for name, peer in peers.items()}
        seconds = race({"gyre": r.timer("forward(model, ids)"), **timers})
        share = roformer_flops(*shape) / seconds["gyre"] / 1e9 / ceiling.gflops
        table.add("{} x {}".format(*shape), seconds, of_ceiling=f"{share:.0%}")
