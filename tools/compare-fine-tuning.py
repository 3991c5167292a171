"""Compares fine_tune()'s defaults with PyTorch: MiniLM on modeldata's small_fine_foods.

Usage: tools/with-gyre tools/python tools/compare-fine-tuning.py FOLDER [--only STAGE]

Both sides get the same first weights, split, windows, batches and learning rates, and differ only
in dropout's draws. Each stage's result is kept in FOLDER, and is not computed again. Fails if the
test accuracies are over a point apart, or transformers predicts otherwise from gyre's model.
"""

import argparse
import copy
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification, AutoTokenizer

Json = dict[str, Any]
STAGES = ("plan", "gyre", "torch", "reopened")


def micro_batches(ids: list[list[int]]) -> Iterator[list[int]]:
    """Rows of like length: none is padded by more than a fifth, or 8 tokens."""
    rows: list[int] = []
    for row in sorted(range(len(ids)), key=lambda row: -len(ids[row])):
        longest = len(ids[rows[0]]) if rows else 0
        if longest - len(ids[row]) > max(longest // 5, 8) or longest * len(rows) >= 2048:
            yield rows
            rows = []
        rows.append(row)
    yield rows


def run_rows(model: Any, ids: list[list[int]], rows: list[int]) -> Tensor:
    sequences = [torch.tensor(ids[row]) for row in rows]
    padded = torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=-1)
    logits: Tensor = model(input_ids=padded.clamp(min=0), attention_mask=padded >= 0).logits
    return logits


def window_logits(model: Any, ids: list[list[int]]) -> Tensor:
    model.eval()
    logits = torch.empty(len(ids), model.config.num_labels)
    with torch.no_grad():
        for rows in micro_batches(ids):
            logits[rows] = run_rows(model, ids, rows)
    return logits


def text_logits(model: Any, ids: list[list[int]], owners: list[int]) -> list[list[float]]:
    """The mean over each text's windows, weighted by their tokens."""
    shares = torch.zeros(max(owners) + 1, len(ids))
    shares[owners, list(range(len(ids)))] = torch.tensor([float(len(x)) for x in ids])
    means = shares / shares.sum(1, keepdim=True) @ window_logits(model, ids)
    return list(means.tolist())


def new_optimiser(model: Any, settings: Json) -> torch.optim.AdamW:
    weights = list(model.parameters())
    groups = [
        {
            "params": [x for x in weights if x.ndim > 1],
            "weight_decay": settings["weight_decay"],
        },
        {"params": [x for x in weights if x.ndim == 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, betas=settings["betas"], eps=settings["epsilon"], fused=True)


def add_gradients(model: Any, batch: Json) -> float:
    model.train()
    labels = torch.tensor(batch["labels"])
    total = 0.0
    for rows in micro_batches(batch["ids"]):
        logits = run_rows(model, batch["ids"], rows)
        loss = torch.nn.functional.cross_entropy(logits, labels[rows], reduction="sum")
        torch.autograd.backward(loss / len(labels))
        total += loss.item() / len(labels)
    return total


def mean_loss(model: Any, batch: Json) -> float:
    logits = window_logits(model, batch["ids"])
    labels = torch.tensor(batch["labels"])
    return float(torch.nn.functional.cross_entropy(logits, labels))


def train(model: Any, plan: Json) -> Json:
    """Leaves the model with the weights of the lowest validation loss."""
    settings = plan["settings"]
    optimiser = new_optimiser(model, settings)
    losses: list[float] = []
    checks: list[float] = []
    for step, (batch, rate) in enumerate(zip(plan["batches"], plan["rates"], strict=True), 1):
        optimiser.zero_grad()
        losses.append(add_gradients(model, batch))
        torch.nn.utils.clip_grad_norm_(model.parameters(), settings["max_norm"])
        for group in optimiser.param_groups:
            group["lr"] = rate
        optimiser.step()
        if step % settings["validate_every"] == 0 or step == len(plan["rates"]):
            checks.append(mean_loss(model, plan["validation"]))
            print(f"step {step}: validation loss {checks[-1]:.4f}", flush=True)
            setbacks = len(checks) - 1 - checks.index(min(checks))
            if setbacks == 0:
                best = copy.deepcopy(model.state_dict())
            if setbacks >= settings["patience"]:
                break
    model.load_state_dict(best)
    return {"losses": losses, "validation": checks}


def torch_stage(folder: Path, plan: Json) -> Json:
    torch.manual_seed(1)
    model = AutoModelForSequenceClassification.from_pretrained(folder / "start")
    start = time.perf_counter()
    result = train(model, plan) | {"seconds": time.perf_counter() - start}
    return result | {"logits": text_logits(model, plan["test"]["ids"], plan["test"]["owners"])}


def reopened_stage(folder: Path, plan: Json) -> Json:
    """transformers on gyre's model, and with its own tokens for each text that fits."""
    model = AutoModelForSequenceClassification.from_pretrained(folder / "tuned")
    tokenizer: Any = AutoTokenizer.from_pretrained(folder / "tuned")
    test = plan["test"]
    own = tokenizer(test["texts"], verbose=False)["input_ids"]
    ids = [
        own[text] if len(own[text]) <= tokenizer.model_max_length else window
        for window, text in zip(test["ids"], test["owners"], strict=True)
    ]
    return {"logits": text_logits(model, ids, test["owners"])}


def stage_result(stage: str, options: argparse.Namespace) -> Json:
    path = options.folder / f"{stage}.json"
    if not path.exists() and stage in ("plan", "gyre"):
        script = Path(__file__).with_suffix(".R")
        command = ["Rscript", str(script), stage, str(options.folder), *recipe(options)]
        subprocess.run(command, check=True)
    elif not path.exists():
        if stage == "reopened":
            stage_result("gyre", options)
        run = torch_stage if stage == "torch" else reopened_stage
        path.write_text(json.dumps(run(options.folder, stage_result("plan", options))))
    result: Json = json.loads(path.read_text(encoding="utf-8"))
    return result


def recipe(options: argparse.Namespace) -> list[str]:
    return [str(x) for x in (options.texts, options.epochs, options.dropout)]


def claim_folder(options: argparse.Namespace) -> None:
    options.folder.mkdir(parents=True, exist_ok=True)
    path = options.folder / "options.json"
    if not path.exists():
        path.write_text(json.dumps(recipe(options)))
    if json.loads(path.read_text()) != recipe(options):
        sys.exit(f"{options.folder} holds a run with other options.")


def report(results: dict[str, Json]) -> bool:
    truth = torch.tensor(results["plan"]["test"]["labels"])
    logits = {side: torch.tensor(results[side]["logits"]) for side in STAGES[1:]}
    right = {side: int((x.argmax(1) == truth).sum()) for side, x in logits.items()}
    print(f"majority: accuracy {int(truth.bincount().max()) / len(truth):.3f}")
    for side in ("gyre", "torch"):
        result = results[side]
        print(
            f"{side}: accuracy {right[side] / len(truth):.3f}, {len(result['losses'])} steps in",
            f"{result['seconds']:.0f} s, validation losses",
            *(f"{loss:.4f}" for loss in result["validation"]),
        )
    gaps = {side: float((x - logits["gyre"]).abs().max()) for side, x in logits.items()}
    changed = int((logits["reopened"].argmax(1) != logits["gyre"].argmax(1)).sum())
    print(f"PyTorch's training: logits within {gaps['torch']:.1e} of gyre's")
    print(f"transformers on gyre's model: within {gaps['reopened']:.1e}, {changed} classes differ")
    close = 100 * abs(right["gyre"] - right["torch"]) <= len(truth)
    return close and changed == 0 and gaps["reopened"] < 1e-3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=STAGES, help="run this stage, and report nothing")
    parser.add_argument("--texts", type=int, default=4000, help="use only the first so many")
    parser.add_argument("--epochs", type=float, help="in place of fine_tune()'s default")
    parser.add_argument("--no-dropout", dest="dropout", action="store_false")
    options = parser.parse_args()
    claim_folder(options)
    if options.only:
        stage_result(options.only, options)
    elif not report({stage: stage_result(stage, options) for stage in STAGES}):
        sys.exit("gyre and PyTorch disagree.")


if __name__ == "__main__":
    main()
