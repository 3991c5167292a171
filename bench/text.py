"""The text functions beside sentence-transformers and transformers, on Jane Austen's sentences."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer

from harness import Ceiling, R, Table, quote, race, require_close, timer
from peers import saved

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
TAGGER = "dslim/bert-base-NER"
QUESTION = "Who is going to marry?"
BATCH, LONGEST_ANSWER = 16, 30

Peer = Callable[[list[str]], Any]


def sentences(r: R) -> list[str]:
    r.run("novel <- paste(janeaustenr::prideprejudice, collapse = ' ')")
    r.run("novel <- trimws(stringi::stri_split_boundaries(novel, type = 'sentence')[[1]])")
    found: list[str] = r.get("novel[nchar(novel) %in% 40:400]")
    return found


def by_length(peer: Peer) -> Peer:
    """Sorted input wastes the least on padding."""

    def run(texts: list[str]) -> Any:
        order = np.argsort([len(text) for text in texts])
        results = peer([texts[i] for i in order])
        return [results[i] for i in np.argsort(order)]

    return run


def ranker() -> Peer:
    model = CrossEncoder(RANKER, device="cpu", activation_fn=torch.nn.Identity())
    return lambda texts: model.predict([(QUESTION, text) for text in texts], batch_size=BATCH)


def tagger() -> Peer:
    tag = transformers.pipeline("token-classification", TAGGER, aggregation_strategy="first")
    return lambda texts: [[x["score"] for x in found] for found in tag(texts, batch_size=BATCH)]


def reader(folder: str) -> Peer:
    """transformers has no pipeline for questions. This gives each best span's score."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(folder).eval()

    def batch(texts: list[str]) -> Any:
        inputs = tokenizer([QUESTION] * len(texts), texts, padding=True, return_tensors="pt")
        outside = (inputs.token_type_ids == 0) | (inputs.input_ids == tokenizer.sep_token_id)
        with torch.inference_mode():
            logits = model(**inputs).to_tuple()
        start, end = (x.masked_fill(outside, -torch.inf).softmax(1) for x in logits)
        spans = (start[:, :, None] * end[:, None, :]).triu().tril(LONGEST_ANSWER - 1)
        return spans.amax((1, 2)).tolist()

    return lambda texts: [
        score for i in range(0, len(texts), BATCH) for score in batch(texts[i : i + BATCH])
    ]


def reader_folder() -> str:
    config = transformers.AutoConfig.from_pretrained(EMBEDDER)
    folder = saved("reader", lambda: transformers.BertForQuestionAnswering(config))
    transformers.AutoTokenizer.from_pretrained(EMBEDDER).save_pretrained(folder)
    return str(folder)


def text(r: R, _: Ceiling) -> None:
    novel, folder = sentences(r), reader_folder()
    embedder = partial(SentenceTransformer(EMBEDDER, device="cpu").encode, batch_size=BATCH)
    r.put("question", QUESTION)
    scores = "unlist(lapply(predict(model, texts)$.pred_entities, `[[`, 'score'))"
    jobs: list[tuple[str, str, str, Peer, int]] = [
        ("embed_text()", EMBEDDER, "embed_text(model, texts)", embedder, 500),
        (
            "pairs",
            RANKER,
            "predict(model, question, text_pair = texts)$.pred",
            ranker(),
            400,
        ),
        ("entities", TAGGER, scores, by_length(tagger()), 64),
        (
            "answer_question()",
            folder,
            "answer_question(model, question, texts)$score",
            by_length(reader(folder)),
            400,
        ),
    ]
    table = Table("Text functions, float32")
    for name, source, code, peer, many in jobs:
        r.run(f"model <- read_model({quote(source)})")
        for count in (1, many):
            texts = novel[:count]
            r.put("texts", texts)
            require_close(name, np.hstack(list(peer(texts))), r.numbers(code), 1e-4)
            timers = {"gyre": r.timer(code), "PyTorch": timer(partial(peer, texts))}
            table.add(f"{name}, {count}", race(timers, turn=0.2))
