"""The peers, each as a function from ids and mask to the last hidden state."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnxruntime
import openvino
import torch
import transformers
from onnxruntime.transformers import optimizer

from harness import CACHE, THREADS

Peer = Callable[[Any, Any], Any]


class LastState(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(folder)

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def saved(name: str, build: Callable[[], Any]) -> Path:
    """A folder of random weights that every contestant reads."""
    folder = CACHE / name
    if not (folder / "model.safetensors").exists():
        torch.manual_seed(0)
        build().save_pretrained(folder)
    return folder


def exported(folder: Path) -> Path:
    path = folder / "plain.onnx"
    if not path.exists():
        ids = torch.ones((2, 9), dtype=torch.long)
        mask = torch.ones_like(ids).tril(7)
        names = ["input_ids", "attention_mask"]
        torch.onnx.export(
            LastState(folder).eval(),
            (ids, mask),
            path,
            input_names=names,
            dynamic_axes={name: {0: "batch", 1: "length"} for name in names},
            opset_version=17,
            dynamo=False,
        )
    return path


def optimised(folder: Path) -> Path:
    path = folder / "optimised.onnx"
    if not path.exists():
        fused = optimizer.optimize_model(str(exported(folder)), "bert", 12, 768)
        fused.save_model_to_file(str(path))
    return path


def pytorch(folder: Path) -> Peer:
    model = LastState(folder).eval()

    def run(ids: Any, mask: Any) -> Any:
        with torch.inference_mode():
            return model(torch.from_numpy(ids), torch.from_numpy(mask)).numpy()

    return run


def onnx_runtime(path: Path) -> Peer:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    return lambda ids, mask: session.run(None, {"input_ids": ids, "attention_mask": mask})[0]


def open_vino(path: Path) -> Peer:
    settings = {
        "INFERENCE_NUM_THREADS": THREADS,
        "INFERENCE_PRECISION_HINT": "f32",
        "PERFORMANCE_HINT": "LATENCY",
        "ENABLE_CPU_PINNING": False,  # it would pin the thread that the other peers run on
    }
    model = openvino.Core().compile_model(path, "CPU", settings)
    return lambda ids, mask: model({"input_ids": ids, "attention_mask": mask})[0]


def float_peers(folder: Path) -> dict[str, Peer]:
    return {
        "ONNX Runtime": onnx_runtime(exported(folder)),
        "ONNX Runtime, optimiser": onnx_runtime(optimised(folder)),
        "OpenVINO": open_vino(exported(folder)),
        "PyTorch": pytorch(folder),
    }
