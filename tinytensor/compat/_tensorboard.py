"""`torch.utils.tensorboard`, for scalars and hyperparameters. Lightning logs them if TensorBoard is installed."""

from __future__ import annotations

import os
import time
from importlib import import_module
from typing import Any, Self

from tinytensor._core.forks import fork_guard
from tinytensor.compat._absent import refuse, stand_in

__all__ = ["SummaryWriter", "hparams"]


def _tensorboard(module: str) -> Any:
    with fork_guard:
        return import_module(f"tensorboard.{module}")


def hparams(hparam_dict: Any = None, metric_dict: Any = None, hparam_domain_discrete: Any = None) -> tuple[Any, ...]:
    """The summaries of the experiment, of the start of its session, and of the end."""
    if hparam_domain_discrete:
        refuse("torch.utils.tensorboard.summary.hparams with hparam_domain_discrete")
    metadata, data = _tensorboard("plugins.hparams.metadata"), _tensorboard("plugins.hparams.plugin_data_pb2")
    values, kinds = {}, []
    for name, value in hparam_dict.items():
        if value is not None:
            is_text = isinstance(value, str)
            values[name] = {"string_value": value} if is_text else {"number_value": float(value)}
            kinds.append({"name": name, "type": "DATA_TYPE_STRING" if is_text else "DATA_TYPE_FLOAT64"})

    def summary(tag: str, **content: Any) -> Any:
        packed = metadata.create_summary_metadata(data.HParamsPluginData(**content))
        return _tensorboard("compat.proto.summary_pb2").Summary(value=[{"tag": tag, "metadata": packed}])

    metrics = [{"name": {"tag": name}} for name in metric_dict]
    return (summary(metadata.EXPERIMENT_TAG, experiment={"hparam_infos": kinds, "metric_infos": metrics}),
            summary(metadata.SESSION_START_INFO_TAG, session_start_info={"hparams": values}),
            summary(metadata.SESSION_END_INFO_TAG, session_end_info={"status": "STATUS_SUCCESS"}))


class SummaryWriter:
    def __init__(
        self, log_dir: Any = None, comment: str = "", purge_step: int | None = None, max_queue: int = 10,
        flush_secs: int = 120, filename_suffix: str = "",
    ) -> None:
        if not log_dir or purge_step is not None:
            refuse("torch.utils.tensorboard.SummaryWriter with a purge_step or without a log_dir")
        self.log_dir, self._options = log_dir, (max_queue, flush_secs, filename_suffix)
        self._file: Any = None
        self._get_file_writer()

    def _get_file_writer(self) -> Self:
        """As in PyTorch, one that was closed goes on in a new file."""
        if self._file is None:
            writing = _tensorboard("summary.writer.event_file_writer")
            self._file = writing.EventFileWriter(os.fspath(self.log_dir), *self._options)
        return self

    def add_summary(self, summary: Any, global_step: int | None = None, walltime: float | None = None) -> None:
        event = _tensorboard("compat.proto.event_pb2").Event(
            summary=summary, step=int(global_step or 0), wall_time=time.time() if walltime is None else walltime)
        self._get_file_writer()._file.add_event(event)

    def add_scalar(self, tag: str, scalar_value: Any, global_step: int | None = None, walltime: Any = None) -> None:
        self.add_summary({"value": [{"tag": tag, "simple_value": float(scalar_value)}]}, global_step, walltime)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("add_"):
            return stand_in(f"torch.utils.tensorboard.SummaryWriter.{name}")
        raise AttributeError(f"SummaryWriter has no attribute {name!r}")

    def flush(self) -> None:
        if self._file is not None:
            self._file.flush()

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
