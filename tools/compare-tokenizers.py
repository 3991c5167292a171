"""Compare gyre's ids, offsets, word numbers and speed with Hugging Face's.

Usage: python tools/compare-tokenizers.py [--speed]

Needs transformers, and in R gyre and janeaustenr. The multilingual text is the
system's and R's message translations. Exits with 1 if any line differs.
"""

import argparse
import gettext
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from tokenizers import normalizers
from transformers import AutoTokenizer

MODELS = ["bert-base-uncased", "bert-base-cased", "bert-base-multilingual-cased"]
COLUMNS = ["input_ids", "start", "end", "word"]
CHARACTERS = [chr(code) for code in range(1, 0x110000) if not 0xD800 <= code < 0xE000]
SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]

Row = list[list[int]]  # one text's columns


def from_r(expression: str) -> Any:
    code = f"cat(jsonlite::toJSON({expression}))"
    return json.loads(subprocess.check_output(["Rscript", "-e", code]))


def messages(path: Path) -> list[str]:
    with path.open("rb") as file:
        try:
            catalogue: Any = gettext.GNUTranslations(file)
        except (OSError, ValueError, LookupError):
            return []
    return [
        text for key, text in catalogue._catalog.items() if key and "\0" not in text
    ]


def translations(count: int) -> list[str]:
    roots = [Path("/usr/share/locale"), Path(from_r("R.home()")[0])]
    paths = sorted(path for root in roots for path in root.rglob("*.mo"))
    found = sorted(
        {text for path in paths for text in messages(path) if not text.isascii()}
    )
    return random.Random(1).sample(found, count)


def newer_capitals() -> set[str]:
    """Capitals that tokenizers knows and the Unicode version of stringi does not."""
    lower = normalizers.Lowercase()
    codes = "c(1:0xD7FF, 0xE000:0x1FFFF)"
    unknown = f"stringi::stri_detect_charclass(intToUtf8({codes}, TRUE), '[:Cn:]')"
    unassigned = map(chr, from_r(f"{codes}[which({unknown})]"))
    return {c for c in unassigned if lower.normalize_str(c) != c}


def sweep(characters: list[str]) -> list[str]:
    """Each character inside a word, 64 to a line."""
    starts = range(0, len(characters), 64)
    return [" ".join(f"a{c}b" for c in characters[i : i + 64]) for i in starts]


def mixtures(count: int) -> list[str]:
    """Marks out of order, controls, emoji, special tokens and very long words."""
    rng = random.Random(2)
    ranges = [
        (1, 0x250),
        (0x300, 0x400),
        (0x900, 0x980),
        (0xF00, 0xFD0),
        (0x1E00, 0x2070),
    ]
    ranges += [(0x3000, 0x3100), (0xAC00, 0xAC80), (0xF900, 0xFB50), (0xFE00, 0x10000)]
    ranges += [(0x1D15E, 0x1D1C1), (0x1F300, 0x1F700)]
    words = [*SPECIALS, " ", " ", "The", "un", "##ing", "\u03a3", "\u0130", "ab" * 49]

    def piece() -> str:
        if rng.random() < 0.3:
            return rng.choice(words)
        return "".join(chr(code) for code in rng.sample(range(*rng.choice(ranges)), 2))

    return ["".join(piece() for _ in range(rng.randrange(30))) for _ in range(count)]


def every_character_folder(folder: Path) -> Path:
    """Published vocabularies turn most characters into [UNK], which hides faults."""
    letters = [c for c in CHARACTERS if c < "\U00020000" and not c.isspace()]
    folder.mkdir()
    vocab = SPECIALS + letters + [f"##{c}" for c in letters]
    (folder / "vocab.txt").write_text("\n".join(vocab), encoding="utf-8")
    (folder / "config.json").write_text('{"model_type": "bert"}')
    return folder


def run_gyre(folder: Path, lines: list[str], out: Path) -> float:
    (out / "lines.json").write_text(json.dumps(lines))
    script = Path(__file__).with_suffix(".R")
    subprocess.run(["Rscript", script, folder, out / "lines.json", out], check=True)
    return float((out / "seconds").read_text())


def gyre_rows(out: Path) -> Iterator[Row]:
    ends = np.cumsum(np.fromfile(out / "lengths", np.int32))
    table = np.stack([np.fromfile(out / name, np.int32) for name in COLUMNS])
    return (part.tolist() for part in np.split(table, ends[:-1], axis=1))


def backend(folder: Path) -> Any:
    loaded: Any = AutoTokenizer.from_pretrained(folder)
    loaded.backend_tokenizer.no_truncation()
    loaded.backend_tokenizer.no_padding()
    return loaded.backend_tokenizer


def reference_row(encoding: Any) -> Row:
    """In gyre's terms, with 0 for NA."""
    starts = [start + 1 if end else 0 for start, end in encoding.offsets]
    words = [0 if word is None else word + 1 for word in encoding.word_ids]
    return [encoding.ids, starts, [end for _, end in encoding.offsets], words]


def count_differences(folder: Path, lines: list[str], out: Path) -> int:
    run_gyre(folder, lines, out)
    pairs = zip(lines, gyre_rows(out), backend(folder).encode_batch(lines), strict=True)
    wrong = [line for line, ours, theirs in pairs if ours != reference_row(theirs)]
    for line in wrong[:3]:
        print("  differs:", ascii(line[:200]))
    return len(wrong)


def count_written_differences(folder: Path, lines: list[str], written: Path) -> int:
    """What transformers makes of the folder that gyre wrote."""
    expected = [one.ids for one in backend(folder).encode_batch(lines)]
    wrong = 0
    for model_type in ["bert", "roformer"]:
        (written / "config.json").write_text(json.dumps({"model_type": model_type}))
        found = [one.ids for one in backend(written).encode_batch(lines)]
        wrong += sum(a != b for a, b in zip(expected, found, strict=True))
    return wrong


def compare(folders: dict[str, Path], real: list[str], out: Path) -> int:
    newer = newer_capitals()
    print(
        f"Left out: {len(newer)} capital letters that are newer than stringi's Unicode."
    )
    made = sweep([c for c in CHARACTERS if c not in newer]) + mixtures(10_000)
    lines = [*real, *made, " ".join(real[::10])]
    print(f"{len(real)} real lines, {len(made)} made-up lines and one long text:")
    total = 0
    for name, folder in {
        **folders,
        "every character": every_character_folder(out / "all"),
    }.items():
        wrong = count_differences(folder, lines, out)
        rewritten = count_written_differences(folder, lines[::20], out)
        print(f"{name}: {wrong} lines differ, and {rewritten} from the written folder")
        total += wrong + rewritten
    return total


def best_seconds(tokenizer: Any, lines: list[str]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        encoded = tokenizer.encode_batch(lines)
        times.append(time.perf_counter() - start)
        del encoded
    return min(times)


def time_both(
    folders: dict[str, Path], corpora: dict[str, list[str]], out: Path
) -> None:
    for name, folder in folders.items():
        for corpus, lines in corpora.items():
            ours, theirs = (
                run_gyre(folder, lines, out),
                best_seconds(backend(folder), lines),
            )
            print(
                f"{name}, {corpus}: {ours:.3f} s against {theirs:.3f} s, {theirs / ours:.1f}x"
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--speed", action="store_true", help="time both on two threads instead"
    )
    speed = parser.parse_args().speed
    os.environ |= {"RAYON_NUM_THREADS": "2", "TOKENIZERS_PARALLELISM": "true"}
    files = ["tokenizer*.json", "vocab.txt", "config.json"]
    folders = {
        m: Path(snapshot_download(f"google-bert/{m}", allow_patterns=files))
        for m in MODELS
    }
    austen = from_r("Filter(nzchar, janeaustenr::emma)")
    corpora = {"Emma": austen, "translations": translations(30_000)}
    with tempfile.TemporaryDirectory() as out:
        if speed:
            time_both(folders, corpora, Path(out))
            return 0
        real = [line for lines in corpora.values() for line in lines]
        return int(compare(folders, real, Path(out)) > 0)


if __name__ == "__main__":
    sys.exit(main())
