"""The operators of `torch.ops.torchaudio`."""

from libc.stdint cimport int64_t, uint8_t

from tinytensor._core.tensor cimport Tensor, data_of
from tinytensor._engine.checks cimport check_index_dtype, check_same_dtype, check_target, refuse_dtype
from tinytensor._engine.copy cimport assign_tensor, copy_tensor, row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport FLOAT64, is_float_type, working_type
from tinytensor._kernels.libraries.audio cimport Alignment, Recursion, plan_alignment, plan_recursion
from tinytensor._kernels.parallel.pool cimport Tasks

import tinytensor as tt
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.libraries.checks import check_shape

function = decorators(namespace="ops.torchaudio", aten=[])[0]


cdef int check_outputs(Tensor input, dict outputs) except -1:
    if not is_float_type(input.typenum):
        refuse_dtype(RuntimeError, input.typenum)
    for name, output in outputs.items():
        check_same_dtype(input, output, name)
        check_target(output)
    return 0


cdef Tensor filtered(Tensor source, Tensor factors, Tensor padded, int typenum):
    cdef Tasks tasks
    cdef Tensor result = copy_tensor(padded, typenum, True)
    if source.count:
        source, factors = row_major_as(source, typenum), row_major_as(factors, typenum)
        job = Recursion(data_of(result), data_of(source), data_of(factors), typenum, source.count // source.sizes[2],
                        source.sizes[1], source.sizes[2], factors.sizes[1] - 1)
        plan_recursion(&job, &tasks)
        run_tasks(&tasks, source, factors)
    return result


@function(writes={"padded_output_waveform": "padded_output_waveform"})
def _lfilter_core_loop(input_signal_windows: Tensor, a_coeff_flipped: Tensor, padded_output_waveform: Tensor) -> Tensor:
    """The recursive half of `lfilter`: each output is its input, less the outputs before it times the coefficients."""
    check_shape("input_signal_windows", input_signal_windows, "batch", "channels", "time")
    batch, channels, length = input_signal_windows.shape
    check_shape("a_coeff_flipped", a_coeff_flipped, channels, "coefficients")
    if (order := a_coeff_flipped.sizes[1] - 1) < 0:
        raise RuntimeError("expected at least one coefficient")
    check_shape("padded_output_waveform", padded_output_waveform, batch, channels, order + length)
    check_same_dtype(input_signal_windows, a_coeff_flipped, "a_coeff_flipped")
    check_outputs(input_signal_windows, {"padded_output_waveform": padded_output_waveform})
    assign_tensor(padded_output_waveform, filtered(input_signal_windows, a_coeff_flipped, padded_output_waveform,
                                                   working_type(a_coeff_flipped.typenum)))
    return padded_output_waveform


@function(writes={name: name for name in ("last_in", "last_out", "output_waveform")}, borrows=True)
def _overdrive_core_loop(waveform: Tensor, temp: Tensor, last_in: Tensor, last_out: Tensor,
                         output_waveform: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The end of `overdrive`: it takes the constant part out of `temp`, and mixes the rest with the waveform."""
    check_shape("waveform", waveform, "rows", "time")
    rows, length = waveform.shape
    check_shape("temp", temp, rows, length)
    check_shape("output_waveform", output_waveform, rows, length)
    check_outputs(waveform, {"last_in": last_in, "last_out": last_out, "output_waveform": output_waveform})
    inputs = tt.cat([last_in.view(rows, 1), temp], 1)
    outputs = tt.cat([last_out.view(rows, 1), tt.zeros_like(temp)], 1)
    factors = waveform.new_tensor([[-0.995, 1]], dtype=tt.float64)
    outputs = filtered(inputs.diff()[:, None], factors, outputs, FLOAT64)
    output_waveform.copy_(outputs[:, 1:].to(waveform.dtype, copy=True).mul_(0.75).add_(waveform, alpha=0.5))
    last_in.view(rows).copy_(inputs[:, -1])
    last_out.view(rows).copy_(outputs[:, -1])
    return last_in, last_out, output_waveform


@function()
def forced_align(log_probs: Tensor, targets: Tensor, input_lengths: Tensor, target_lengths: Tensor,
                 blank: int) -> tuple[Tensor, Tensor]:
    """The label of each frame on the most likely path of CTC that spells `targets`, and `log_probs`."""
    cdef Tasks tasks
    check_shape("log_probs", log_probs, 1, "frames", "classes")
    check_shape("targets", targets, 1, "length")
    check_outputs(log_probs, {})
    check_index_dtype(targets, True, RuntimeError)
    frames, classes, length = log_probs.sizes[1], log_probs.sizes[2], targets.sizes[1]
    if input_lengths.tolist() != [frames] or target_lengths.tolist() != [length]:
        raise RuntimeError(f"input_lengths must be [{frames}], and target_lengths [{length}]")
    cdef Tensor labels = targets.new_full([2 * length + 1], blank, dtype=tt.int64)
    labels[1::2] = targets[0]
    if labels.min() < 0 or labels.max() >= classes:
        raise RuntimeError(f"blank and the targets must be from 0 to {classes - 1}")
    if frames < (needed := length + int((targets.diff() == 0).sum())):
        raise RuntimeError(f"targets length is too long for CTC: it needs {needed} frames; got {frames}")
    cdef Tensor scores = row_major_as(log_probs, working_type(log_probs.typenum)), path = labels.new_empty(1, frames)
    cdef Tensor moves = labels.new_empty(frames, labels.count, dtype=tt.uint8)
    job = Alignment(<int64_t*>data_of(path), data_of(scores), <int64_t*>data_of(labels), <uint8_t*>data_of(moves),
                    scores.typenum, frames, classes, labels.count)
    plan_alignment(&job, &tasks)
    run_tasks(&tasks, scores)
    return row_major_as(path, targets.typenum), log_probs.clone()
