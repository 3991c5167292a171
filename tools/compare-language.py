"""Compare a masked language model's scores and fillings with transformers'.

Usage: tools/with-gyre tools/python tools/compare-language.py [MODEL] [--lines N]

The text is Jane Austen's, from R's janeaustenr. Exits with 1 if they differ.
"""

import argparse
import sys

import numpy as np
import torch
import transformers

sys.path.append("bench")
import language_peers as peers
from harness import R, quote, require_close


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="google-bert/bert-base-uncased")
    parser.add_argument("--lines", type=int, default=100)
    options = parser.parse_args()
    fill = transformers.pipeline("fill-mask", options.model)
    tokenizer = fill.tokenizer
    r = R()
    r.run(f"model <- read_model({quote(options.model)})")
    r.run(f"text <- head(grep(' .* ', janeaustenr::emma, value = TRUE), {options.lines})")
    lines = r.get("text")
    masked = [line.replace(" ", f" {tokenizer.mask_token} ", 2) for line in lines]
    r.put("masked", masked)
    results = {
        "score_text(model, text, 'token')$logprob": peers.masked(
            fill.model, tokenizer(lines).input_ids, tokenizer.mask_token_id
        ),
        "fill_mask(model, masked)$probability": [
            row["score"] for row in peers.candidates(fill, masked)
        ],
    }
    for code, theirs in results.items():
        ours = r.numbers(code)
        require_close(code, theirs, ours, 1e-3)
        print(f"{code}: {len(ours)} values within {np.abs(ours - theirs).max():.1e}")


if __name__ == "__main__":
    with torch.inference_mode():
        main()
