"""Time gyre beside its peers. Run it through bench/run, which installs them."""

import argparse
import warnings

import torch
import transformers

import forward
import language
import text
import training
from harness import THREADS, R, measure_ceiling

SUITES = {
    "roformer": forward.roformer,
    "xlnet": forward.xlnet,
    "text": text.text,
    "language": language.language,
    "training": training.training,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"{', '.join(SUITES)}; by default all")
    chosen = parser.parse_args().suites or list(SUITES)
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"unknown suite {unknown.pop()}")
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(THREADS)

    r = R()
    ceiling = measure_ceiling()
    print(f"{THREADS} threads, {r.get('gyre_settings()$instruction_set')[0]}. Ceilings:", end=" ")
    print(f"{ceiling.gflops:.0f} GFLOP/s in float32, {ceiling.gigabytes_per_second:.0f} GB/s.")
    print("Times are medians in ms. The speed-up is over the fastest peer.")
    for name in chosen:
        SUITES[name](r, ceiling)


if __name__ == "__main__":
    main()
