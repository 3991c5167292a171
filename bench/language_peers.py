"""Scoring, filling and generating with transformers, in batches without waste."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch

Rows = list[list[int]]


def in_batches(rows: Rows, run: Callable[[Any, list[int]], Any]) -> list[Any]:
    """run(ids, row numbers) for each row, with rows of one length together."""
    groups = defaultdict(list)
    for number, row in enumerate(rows):
        groups[len(row)].append(number)
    results: dict[int, Any] = {}
    for group in groups.values():
        for first in range(0, len(group), 64):
            numbers = group[first : first + 64]
            ids = torch.tensor([rows[number] for number in numbers])
            results.update(zip(numbers, run(ids, numbers).tolist(), strict=True))
    return [results[number] for number in range(len(rows))]


def logprob(logits: Any, ids: Any) -> Any:
    return logits.log_softmax(-1).gather(-1, ids[..., None])[..., 0]


def masked(model: Any, rows: Rows, mask_id: int) -> list[float]:
    """Each token but the first and last, masked in turn. Only it meets the head."""
    places = torch.tensor([i for row in rows for i in range(1, len(row) - 1)])

    def run(ids: Any, numbers: list[int]) -> Any:
        at = (torch.arange(len(ids)), places[numbers])
        states = model.base_model(ids.index_put(at, torch.tensor(mask_id)))[0]
        return logprob(model.cls(states[at]), ids[at])

    return in_batches([row for row in rows for _ in row[2:]], run)


def causal(model: Any, rows: Rows) -> list[float]:
    def run(ids: Any, _: list[int]) -> Any:
        return logprob(model(ids[:, :-1], use_cache=False).logits, ids[:, 1:])

    return [value for row in in_batches(rows, run) for value in row]


def memory_of(model: Any, context: list[int]) -> Any:
    return model.transformer(torch.tensor([context]), use_mems=True).mems


def predict_at(model: Any, ids: Any, memory: Any, place: int = -1) -> Any:
    """XLNet's logits at one hidden place."""
    count, length = ids.shape
    target = torch.zeros(count, 1, length)
    target[..., place] = 1
    return model(
        ids,
        mems=[layer.expand(-1, count, -1) for layer in memory],
        perm_mask=target.expand(-1, length, -1),
        target_mapping=target,
        use_mems=False,
    ).logits[:, 0]


def permuted(model: Any, rows: Rows, context: list[int]) -> list[float]:
    """XLNet from left to right, a pass for each token."""
    memory = memory_of(model, context)
    starts = [row[: i + 1] for row in rows for i in range(len(row))]
    return in_batches(starts, lambda ids, _: logprob(predict_at(model, ids, memory), ids[:, -1]))


def candidates(pipeline: Any, texts: list[str]) -> list[dict[str, Any]]:
    def flat(x: Any) -> list[dict[str, Any]]:
        return [x] if isinstance(x, dict) else [row for part in x for row in flat(part)]

    return flat(pipeline(texts, batch_size=32))
