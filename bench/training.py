"""A float32 training step: forward, backward, clipping and AdamW, with dropout on.

Each side runs in a process of its own, for its peak memory. A step's time is the
difference between a long run and a short one, which leaves out setting up.
"""

import multiprocessing
import statistics
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
import transformers

from harness import HERE, THREADS, Ceiling, R, Table, quote, timer

LENGTH = 128


@dataclass(frozen=True)
class Case:
    name: str
    kind: str  # "roformer", "xlnet" or "classifier"
    layers: int
    width: int
    vocabulary: int
    batch: int
    targets: int  # in each sequence
    steps: int  # by which the long run is longer

    def flops(self) -> float:
        """Three times the forward products that the loss depends on."""
        width, targets, is_xlnet = self.width, self.targets, self.kind == "xlnet"
        offer = 2 * width**2 * LENGTH  # keys and values
        token = 10 * width**2 + (2 + is_xlnet) * LENGTH * width
        # Only the targets pass through the last layer.
        tokens = (self.layers - 1) * (LENGTH + is_xlnet * targets) + targets
        words = 0 if self.kind == "classifier" else self.vocabulary
        head = targets * width * (words + (not is_xlnet) * width)
        # Distances are projected once a batch, and their input needs no gradient.
        distances = is_xlnet * self.layers * (2 * LENGTH - 1) * width**2
        sequence = self.layers * offer + tokens * token + head
        return 2 * (3 * self.batch * sequence + 2 * distances)


CASES = [
    Case("RoFormer, 4 x 256, 16 x 128", "roformer", 4, 256, 8000, 16, 19, 8),
    Case("XLNet, 4 x 256, 16 x 128", "xlnet", 4, 256, 8000, 16, 21, 6),
    Case("Base RoFormer classifier, 8 x 128", "classifier", 12, 768, 50000, 8, 1, 2),
]


def sizes(case: Case) -> dict[str, int]:
    names = [
        "hidden_size",
        "num_hidden_layers",
        "num_attention_heads",
        "intermediate_size",
    ]
    if case.kind == "xlnet":
        names = ["d_model", "n_layer", "n_head", "d_inner"]
    values = [case.width, case.layers, case.width // 64, 4 * case.width]
    return {"vocab_size": case.vocabulary, **dict(zip(names, values, strict=True))}


def masked_loss(model: Any, ids: Any, targets: Any) -> Any:
    """Logits at the targets alone, which is quicker than passing `labels`."""
    states = model.roformer(ids.scatter(1, targets, 4)).last_hidden_state
    logits = model.cls(states[torch.arange(len(ids))[:, None], targets])
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), ids.gather(1, targets).ravel())


def permutation_loss(model: Any, ids: Any, targets: Any) -> Any:
    rank = torch.zeros_like(ids).scatter(1, targets, torch.ones_like(targets).cumsum(1))
    hidden = (rank[:, None, :] >= rank[:, :, None]) & (rank[:, None, :] > 0)
    return model(
        ids,
        token_type_ids=torch.zeros_like(ids),
        perm_mask=hidden.float(),
        target_mapping=torch.nn.functional.one_hot(targets, LENGTH).float(),
        labels=ids.gather(1, targets),
    ).loss


def label_loss(model: Any, ids: Any, targets: Any) -> Any:
    return model(ids, labels=targets[:, 0] % 2).loss


PYTORCH = {
    "roformer": ("RoFormerForMaskedLM", masked_loss),
    "xlnet": ("XLNetLMHeadModel", permutation_loss),
    "classifier": ("RoFormerForSequenceClassification", label_loss),
}


@cache
def pytorch_model(case: Case) -> tuple[Any, Any]:
    torch.set_num_threads(THREADS)
    kind = getattr(transformers, PYTORCH[case.kind][0])
    model = kind(kind.config_class(**sizes(case))).train()
    return model, torch.optim.AdamW(model.parameters(), 1e-4, fused=True)


def pytorch_steps(case: Case, steps: int) -> None:
    model, optimiser = pytorch_model(case)
    for _ in range(steps):
        ids = torch.randint(9, case.vocabulary, (case.batch, LENGTH))
        targets = torch.rand(ids.shape).argsort()[:, : case.targets]
        PYTORCH[case.kind][1](model, ids, targets).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()


def peak_megabytes(process: int | str = "self") -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def pytorch_step_seconds(case: Case) -> float:
    """It keeps its optimiser between runs, so nothing needs subtracting."""
    return timer(partial(pytorch_steps, case, case.steps))() / case.steps


def start_gyre(case: Case) -> tuple[R, Callable[[], float]]:
    r = R()
    r.run(f"source({quote(HERE / 'training.R')}, local = TRUE)")
    fields = ", ".join(f"{name} = {value}" for name, value in sizes(case).items())
    r.run(f"train <- trainer({quote(case.kind)}, {case.batch}, {LENGTH}, {fields})")
    r.run("train(1)")

    def run(steps: int) -> float:
        r.run("result <- NULL; gc()")  # the last run's model
        return r.run(f"train({steps})")

    return r, lambda: (run(1 + case.steps) - run(1)) / case.steps


def compare(case: Case, table: Table, ceiling: Ceiling, rounds: int = 3) -> None:
    r, gyre_step_seconds = start_gyre(case)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as peer:
        peer.submit(pytorch_steps, case, 1).result()
        turns = [
            (gyre_step_seconds(), peer.submit(pytorch_step_seconds, case).result())
            for _ in range(rounds)
        ]
        peer_peak = peer.submit(peak_megabytes).result()
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    table.add(
        case.name,
        {"gyre": ours, "PyTorch": theirs},
        of_ceiling=f"{case.flops() / ours / 1e9 / ceiling.gflops:.0%}",
        gyre_MB=f"{peak_megabytes(r.process.pid):,.0f}",
        PyTorch_MB=f"{peer_peak:,.0f}",
    )
    r.process.communicate()


def training(_: R, ceiling: Ceiling) -> None:
    table = Table("A training step, float32")
    for case in CASES:
        compare(case, table, ceiling)
