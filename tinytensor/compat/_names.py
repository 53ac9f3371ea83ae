"""The names under `torch` that tinytensor itself lacks. `tests/oracle/test_compat_names.py` holds each to PyTorch's."""

import os
import typing
from urllib.parse import urlparse

import tinytensor as tt
from tinytensor._core.grad_mode import DecoratingContext
from tinytensor._ops.views.typed_storage import STORAGE_CLASSES
from tinytensor._profiling.api import is_recording
from tinytensor._serialization.pytorch.quantized import CONSTANTS
from tinytensor._serialization.pytorch.version import TorchVersion
from tinytensor.compat import _aliases as aliases
from tinytensor.compat import _answers as answers
from tinytensor.compat import _compiling as compiling
from tinytensor.compat import _hub as hub
from tinytensor.compat import _library as library
from tinytensor.compat import _pytree as pytree
from tinytensor.compat import _quantizing as quantizing
from tinytensor.compat import _running as running
from tinytensor.compat import _settings as settings
from tinytensor.compat import _vmap as vmap
from tinytensor.compat._distribution import reported_version
from tinytensor.nn._layers import fastpath
from tinytensor.nn._layers.configured import _ntuple
from tinytensor.nn.utils import _reparametrized as reparametrized


def _exception(name: str, base: type) -> type:
    return type(name, (base,), {"__module__": "torch"})


_VERSION = TorchVersion(reported_version())
_OutOfMemoryError = _exception("OutOfMemoryError", RuntimeError)

NAMES: dict[str, typing.Any] = {
    # The version
    "torch.__version__": _VERSION,
    "torch.__config__.show": answers.show_config,
    "torch.torch_version.TorchVersion": TorchVersion,
    "torch.version.__version__": _VERSION,
    "torch.version.cuda": None,
    "torch.version.debug": False,
    "torch.version.git_version": None,
    "torch.version.hip": None,
    "torch.version.rocm": None,
    "torch.version.xpu": None,

    # Devices
    "torch.get_device_module": answers.get_device_module,
    "torch._C._get_accelerator": answers.get_accelerator,
    "torch._C._get_default_device": answers.current_device,
    "torch._C._get_privateuse1_backend_name": answers.get_privateuse1_backend_name,
    "torch._C._has_cuda": False,
    "torch._C._has_cudnn": False,
    "torch._C._has_magma": False,
    "torch._C._has_mkldnn": False,
    "torch._C._has_mps": False,
    "torch._C._has_xpu": False,
    "torch.accelerator.current_accelerator": answers.current_accelerator,
    "torch.accelerator.device_count": answers.zero,
    "torch.accelerator.is_available": answers.no,
    "torch.cpu.current_device": answers.current_device,
    "torch.cpu.device_count": answers.one,
    "torch.cpu.is_available": answers.yes,
    "torch.cpu.is_initialized": answers.yes,
    "torch.cpu.set_device": answers.set_device,
    "torch.cpu.synchronize": answers.synchronize,
    "torch.cuda._is_compiled": answers.no,
    "torch.cuda.device_count": answers.zero,
    "torch.cuda.empty_cache": answers.nothing,
    "torch.cuda.get_arch_list": answers.empty_list,
    "torch.cuda.get_rng_state_all": answers.empty_list,
    "torch.cuda.has_magma": False,
    "torch.cuda.is_available": answers.no,
    "torch.cuda.is_bf16_supported": answers.is_bf16_supported,
    "torch.cuda.is_initialized": answers.no,
    "torch.cuda.is_tf32_supported": answers.no,
    "torch.cuda.manual_seed": answers.seed_no_device,
    "torch.cuda.manual_seed_all": answers.seed_no_device,
    "torch.cuda.max_memory_allocated": answers.no_memory,
    "torch.cuda.max_memory_reserved": answers.no_memory,
    "torch.cuda.memory_allocated": answers.no_memory,
    "torch.cuda.memory_reserved": answers.no_memory,
    "torch.cuda.set_rng_state_all": answers.set_rng_state_all,
    "torch.distributed.is_available": answers.no,
    "torch.distributed.is_gloo_available": answers.no,
    "torch.distributed.is_initialized": answers.no,
    "torch.distributed.is_mpi_available": answers.no,
    "torch.distributed.is_nccl_available": answers.no,
    "torch.distributed.is_torchelastic_launched": answers.is_torchelastic_launched,
    "torch.distributed.is_xccl_available": answers.no,
    "torch.distributed.rpc.api._require_initialized": compiling.require_rpc,
    "torch.distributed.rpc.is_available": answers.no,
    "torch.mps.device_count": answers.zero,
    "torch.mps.is_available": answers.no,
    "torch.mps.manual_seed": answers.seed_no_device,
    "torch.mtia.device_count": answers.zero,
    "torch.mtia.is_available": answers.no,
    "torch.mtia.is_initialized": answers.no,
    "torch.xpu._is_compiled": answers.no,
    "torch.xpu.device_count": answers.zero,
    "torch.xpu.empty_cache": answers.nothing,
    "torch.xpu.is_available": answers.no,
    "torch.xpu.is_bf16_supported": answers.is_bf16_supported,
    "torch.xpu.is_initialized": answers.no,
    "torch.xpu.manual_seed": answers.seed_no_device,
    "torch.xpu.manual_seed_all": answers.seed_no_device,

    # Backends
    "torch.backends.cpu.get_cpu_capability": answers.get_cpu_capability,
    "torch.backends.cuda.cudnn_sdp_enabled": settings.AttentionKernel("cudnn").is_enabled,
    "torch.backends.cuda.enable_cudnn_sdp": settings.AttentionKernel("cudnn").enable,
    "torch.backends.cuda.enable_flash_sdp": settings.AttentionKernel("flash").enable,
    "torch.backends.cuda.enable_math_sdp": settings.AttentionKernel("math").enable,
    "torch.backends.cuda.enable_mem_efficient_sdp": settings.AttentionKernel("mem_efficient").enable,
    "torch.backends.cuda.flash_sdp_enabled": settings.AttentionKernel("flash").is_enabled,
    "torch.backends.cuda.is_built": answers.no,
    "torch.backends.cuda.is_flash_attention_available": answers.no,
    "torch.backends.cuda.math_sdp_enabled": settings.AttentionKernel("math").is_enabled,
    "torch.backends.cuda.matmul": settings.CudaMatmul(),
    "torch.backends.cuda.mem_efficient_sdp_enabled": settings.AttentionKernel("mem_efficient").is_enabled,
    "torch.backends.cuda.sdp_kernel": settings.sdp_kernel,
    "torch.backends.cudnn.allow_tf32": True,
    "torch.backends.cudnn.benchmark": False,
    "torch.backends.cudnn.depthwise_kernel": "auto",
    "torch.backends.cudnn.deterministic": False,
    "torch.backends.cudnn.enabled": True,
    "torch.backends.cudnn.flags": settings.cudnn_flags,
    "torch.backends.cudnn.fp32_precision": "none",
    "torch.backends.cudnn.is_available": answers.no,
    "torch.backends.cudnn.version": answers.nothing,
    "torch.backends.cusparselt.is_available": answers.no,
    "torch.backends.fp32_precision": "none",
    "torch.backends.mha.get_fastpath_enabled": fastpath.get_fastpath_enabled,
    "torch.backends.mha.set_fastpath_enabled": fastpath.set_fastpath_enabled,
    "torch.backends.mkl.is_available": answers.no,
    "torch.backends.mkldnn.deterministic": False,
    "torch.backends.mkldnn.enabled": True,
    "torch.backends.mkldnn.flags": settings.mkldnn_flags,
    "torch.backends.mkldnn.fp32_precision": "none",
    "torch.backends.mkldnn.is_available": answers.no,
    "torch.backends.mps.is_available": answers.no,
    "torch.backends.mps.is_built": answers.no,
    "torch.backends.nnpack.is_available": answers.no,
    "torch.backends.openmp.is_available": answers.no,
    "torch.backends.opt_einsum.is_available": answers.no,
    "torch.nn.attention.SDPBackend": running.SDPBackend,
    "torch.nn.attention.sdpa_kernel": settings.sdpa_kernel,

    # Autocast
    "torch.GradScaler": settings.GradScaler,
    "torch.autocast": settings.autocast,
    "torch.get_autocast_cpu_dtype": settings.get_autocast_cpu_dtype,
    "torch.get_autocast_dtype": settings.get_autocast_dtype,
    "torch.get_autocast_gpu_dtype": settings.get_autocast_gpu_dtype,
    "torch.is_autocast_cpu_enabled": answers.no,
    "torch.is_autocast_enabled": settings.is_autocast_enabled,
    "torch._C._is_any_autocast_enabled": settings.is_any_autocast_enabled,
    "torch.amp.GradScaler": settings.GradScaler,
    "torch.amp.autocast": settings.autocast,
    "torch.amp.autocast_mode.autocast": settings.autocast,
    "torch.amp.autocast_mode.is_autocast_available": settings.is_autocast_available,
    "torch.amp.custom_bwd": compiling.custom_bwd,
    "torch.amp.custom_fwd": compiling.custom_fwd,
    "torch.amp.grad_scaler.GradScaler": settings.GradScaler,
    "torch.amp.is_autocast_available": settings.is_autocast_available,
    "torch.cpu.amp.autocast": settings.cpu_autocast,
    "torch.cuda.amp.GradScaler": settings.CudaGradScaler,
    "torch.cuda.amp.autocast": settings.cuda_autocast,
    "torch.cuda.amp.custom_bwd": compiling.cuda_custom_bwd,
    "torch.cuda.amp.custom_fwd": compiling.cuda_custom_fwd,

    # Autograd
    "torch.is_anomaly_enabled": settings.is_anomaly_enabled,
    "torch.vmap": vmap.vmap,
    "torch._C._are_functorch_transforms_active": answers.no,
    "torch._C._functorch.get_interpreter_stack": answers.nothing,
    "torch._C._functorch.is_batchedtensor": vmap.is_batched,
    "torch._C._functorch.is_functorch_wrapped_tensor": vmap.is_batched,
    "torch._C._functorch.is_legacy_batchedtensor": answers.is_transformed,
    "torch.autograd.Function": running.Function,
    "torch.autograd.Variable": running.Variable,
    "torch.autograd.enable_grad": tt.enable_grad,
    "torch.autograd.forward_ad.unpack_dual": answers.unpack_dual,
    "torch.autograd.function.Function": running.Function,
    "torch.autograd.function.FunctionCtx": running.FunctionCtx,
    "torch.autograd.function.once_differentiable": compiling.unchanged,
    "torch.autograd.grad_mode.enable_grad": tt.enable_grad,
    "torch.autograd.grad_mode.inference_mode": tt.inference_mode,
    "torch.autograd.grad_mode.no_grad": tt.no_grad,
    "torch.autograd.grad_mode.set_grad_enabled": tt.set_grad_enabled,
    "torch.autograd.inference_mode": tt.inference_mode,
    "torch.autograd.no_grad": tt.no_grad,
    "torch.autograd.set_detect_anomaly": settings.set_detect_anomaly,
    "torch.autograd.set_grad_enabled": tt.set_grad_enabled,
    "torch.func.vmap": vmap.vmap,
    "torch.utils.checkpoint.SAC_IGNORED_OPS": set(),
    "torch.utils.checkpoint.checkpoint": running.checkpoint,
    "torch.utils.checkpoint.noop_context_fn": running.noop_context_fn,

    # Compilers
    "torch._disable_dynamo": compiling.disable_dynamo,
    "torch.compile": compiling.compile,
    "torch._C._dynamo.eval_frame.get_eval_frame_callback": answers.nothing,
    "torch._compile._disable_dynamo": compiling.disable_dynamo,
    "torch._decomp.register_decomposition": compiling.register_decomposition,
    "torch._dynamo.OptimizedModule": compiling.OptimizedModule,
    "torch._dynamo._trace_wrapped_higher_order_op.TransformGetItemToIndex": vmap.TransformGetItemToIndex,
    "torch._dynamo.allow_in_graph": compiling.unchanged,
    "torch._dynamo.assume_constant_result": compiling.unchanged,
    "torch._dynamo.config.accumulated_cache_size_limit": 256,
    "torch._dynamo.config.cache_size_limit": 8,
    "torch._dynamo.config.capture_dynamic_output_shape_ops": False,
    "torch._dynamo.config.capture_scalar_outputs": False,
    "torch._dynamo.config.recompile_limit": 8,
    "torch._dynamo.config.suppress_errors": False,
    "torch._dynamo.config.verbose": False,
    "torch._dynamo.disable": compiling.dynamo_disable,
    "torch._dynamo.eval_frame.OptimizedModule": compiling.OptimizedModule,
    "torch._dynamo.eval_frame.is_dynamo_supported": answers.yes,
    "torch._dynamo.graph_break": compiling.graph_break,
    "torch._dynamo.is_compiling": answers.no,
    "torch._dynamo.mark_dynamic": compiling.mark_dynamic,
    "torch._dynamo.mark_static": compiling.mark_static,
    "torch._dynamo.mark_static_address": compiling.mark_static_address,
    "torch._dynamo.maybe_mark_dynamic": compiling.maybe_mark_dynamic,
    "torch._dynamo.reset": answers.nothing,
    "torch._dynamo.utils.is_compile_supported": answers.is_compile_supported,
    "torch._inductor.config.max_autotune_gemm_search_space": "DEFAULT",
    "torch._inductor.decomposition.register_decomposition": compiling.register_inductor_decomposition,
    "torch._subclasses.fake_tensor.is_fake": answers.is_fake,
    "torch._utils.is_compiling": answers.no,
    "torch.compiler.allow_in_graph": compiling.unchanged,
    "torch.compiler.assume_constant_result": compiling.unchanged,
    "torch.compiler.cudagraph_mark_step_begin": answers.nothing,
    "torch.compiler.disable": compiling.disable,
    "torch.compiler.is_compiling": answers.no,
    "torch.compiler.is_dynamo_compiling": answers.no,
    "torch.compiler.is_exporting": answers.no,
    "torch.compiler.reset": answers.nothing,
    "torch.utils._triton.has_triton": answers.no,

    # TorchScript, fx and ONNX
    "torch._C._get_tracing_state": answers.nothing,
    "torch._C._is_tracing": answers.no,
    "torch._C._jit_override_can_fuse_on_cpu": settings.jit_switch(returns_previous=False),
    "torch._C._jit_override_can_fuse_on_gpu": settings.jit_switch(returns_previous=False),
    "torch._C._jit_set_profiling_executor": settings.jit_switch(returns_previous=True),
    "torch._C._jit_set_profiling_mode": settings.jit_switch(returns_previous=True),
    "torch._C._jit_set_texpr_fuser_enabled": settings.jit_switch(returns_previous=False),
    "torch._jit_internal.is_scripting": answers.no,
    "torch.fx._symbolic_trace.is_fx_symbolic_tracing": answers.no,
    "torch.fx._symbolic_trace.is_fx_tracing": answers.no,
    "torch.fx.experimental.symbolic_shapes.guard_or_false": answers.guard,
    "torch.fx.experimental.symbolic_shapes.guard_or_true": answers.guard,
    "torch.fx.experimental.symbolic_shapes.statically_known_true": answers.statically_known_true,
    "torch.fx.wrap": compiling.wrap,
    "torch.jit.Attribute": compiling.Attribute,
    "torch.jit._overload": compiling.overload,
    "torch.jit._overload_method": compiling.overload,
    "torch.jit._script_if_tracing": compiling.unchanged,
    "torch.jit.annotate": compiling.annotate,
    "torch.jit.export": compiling.unchanged,
    "torch.jit.freeze": compiling.freeze,
    "torch.jit.ignore": compiling.ignore,
    "torch.jit.interface": compiling.interface,
    "torch.jit.is_scripting": answers.no,
    "torch.jit.is_tracing": answers.no,
    "torch.jit.isinstance": compiling.has_type,
    "torch.jit.optimize_for_inference": compiling.optimize_for_inference,
    "torch.jit.optimized_execution": settings.optimized_execution,
    "torch.jit.script": compiling.script,
    "torch.jit.script_if_tracing": compiling.unchanged,
    "torch.jit.script_method": compiling.unchanged,
    "torch.jit.trace": compiling.trace,
    "torch.jit.trace_module": compiling.trace_module,
    "torch.jit.unused": compiling.unchanged,
    "torch.onnx.is_in_onnx_export": answers.no,
    "torch.onnx.register_custom_op_symbolic": compiling.register_custom_op_symbolic,
    "torch.onnx.symbolic_helper.parse_args": compiling.parse_args,

    # Operators and overrides
    "torch._C.DispatchKeySet": library.DispatchKeySet,
    "torch._C._is_torch_function_mode_enabled": answers.is_any_mode_open,
    "torch._C._len_torch_dispatch_stack": answers.zero,
    "torch._C._len_torch_function_stack": answers.count_modes,
    "torch._library.infer_schema.infer_schema": library.infer_schema,
    "torch.library.Library": library.Library,
    "torch.library.custom_op": library.custom_op,
    "torch.library.define": library.define,
    "torch.library.impl": library.impl,
    "torch.library.impl_abstract": library.impl_abstract,
    "torch.library.infer_schema": library.infer_schema,
    "torch.library.register_autocast": library.register_autocast,
    "torch.library.register_autograd": library.register_autograd,
    "torch.library.register_fake": library.register_fake,
    "torch.library.register_kernel": library.register_kernel,
    "torch.library.register_vmap": library.register_vmap,
    "torch.nn.functional.has_torch_function": tt.overrides.has_torch_function,
    "torch.nn.functional.has_torch_function_unary": tt.overrides.has_torch_function_unary,
    "torch.nn.functional.has_torch_function_variadic": tt.overrides.has_torch_function_variadic,
    "torch.ops.load_library": library.load_library,
    "torch.utils._python_dispatch.is_traceable_wrapper_subclass": answers.is_traceable_wrapper_subclass,

    # Downloads
    "torch.hub.HASH_REGEX": hub.HASH_REGEX,
    "torch.hub._get_torch_home": hub._get_torch_home,
    "torch.hub.download_url_to_file": hub.download_url_to_file,
    "torch.hub.get_dir": hub.get_dir,
    "torch.hub.load": hub.load,
    "torch.hub.load_state_dict_from_url": hub.load_state_dict_from_url,
    "torch.hub.set_dir": hub.set_dir,
    "torch.hub.urlparse": urlparse,
    "torch.utils.model_zoo.load_url": hub.load_state_dict_from_url,

    # Trees
    "torch.utils._pytree.Context": typing.Any,
    "torch.utils._pytree.LeafSpec": pytree.LeafSpec,
    "torch.utils._pytree.MappingKey": pytree.MappingKey,
    "torch.utils._pytree.NodeDef": pytree.NodeDef,
    "torch.utils._pytree.PyTree": typing.Any,
    "torch.utils._pytree.SUPPORTED_NODES": pytree.SUPPORTED_NODES,
    "torch.utils._pytree.SequenceKey": pytree.SequenceKey,
    "torch.utils._pytree.TreeSpec": pytree.TreeSpec,
    "torch.utils._pytree._dict_flatten": pytree._dict_flatten,
    "torch.utils._pytree._dict_unflatten": pytree._dict_unflatten,
    "torch.utils._pytree._get_node_type": pytree._get_node_type,
    "torch.utils._pytree._register_pytree_node": pytree._register_pytree_node,
    "torch.utils._pytree.register_constant": pytree.register_constant,
    "torch.utils._pytree.register_pytree_node": pytree.register_pytree_node,
    "torch.utils._pytree.tree_flatten": pytree.tree_flatten,
    "torch.utils._pytree.tree_is_leaf": pytree.tree_is_leaf,
    "torch.utils._pytree.tree_leaves": pytree.tree_leaves,
    "torch.utils._pytree.tree_map": pytree.tree_map,
    "torch.utils._pytree.tree_map_only": pytree.tree_map_only,
    "torch.utils._pytree.tree_structure": pytree.tree_structure,
    "torch.utils._pytree.tree_unflatten": pytree.tree_unflatten,

    # Other names for what tinytensor has
    "torch._assert": aliases._assert,
    "torch._assert_async": aliases._assert_async,
    "torch._convert_indices_from_coo_to_csr": aliases._convert_indices_from_coo_to_csr,
    "torch._sample_dirichlet": aliases._sample_dirichlet,
    "torch._check": aliases._check,
    "torch._check_tensor_all": aliases._check_tensor_all,
    "torch._check_tensor_all_with": aliases._check_tensor_all_with,
    "torch._check_with": aliases._check_with,
    "torch._segment_reduce": tt.segment_reduce,
    "torch._shape_as_tensor": aliases._shape_as_tensor,
    "torch._weight_norm": reparametrized._weight_norm,
    "torch.embedding": aliases.embedding,
    "torch.legacy_contiguous_format": tt.contiguous_format,
    "torch.norm_except_dim": reparametrized.norm_except_dim,
    "torch.sym_float": aliases.sym_float,
    "torch.sym_int": aliases.sym_int,
    "torch.sym_ite": aliases.sym_ite,
    "torch.sym_max": aliases.sym_max,
    "torch.sym_min": aliases.sym_min,
    "torch.sym_not": aliases.sym_not,
    "torch.to_dlpack": aliases.to_dlpack,
    "torch.typename": aliases.typename,
    "torch._C.Generator": tt.Generator,
    "torch._C.TensorBase": tt.Tensor,
    "torch._C._nn._parse_to": aliases._parse_to,
    "torch._C.device": tt.device,
    "torch._C.dtype": tt.dtype,
    "torch._utils._element_size": aliases._element_size,
    "torch.distributions.utils._standard_normal": aliases._standard_normal,
    "torch.nn.functional.Tensor": tt.Tensor,
    "torch.nn.functional._canonical_mask": aliases._canonical_mask,
    "torch.nn.functional._none_or_dtype": aliases._none_or_dtype,
    "torch.nn.modules.utils._ntuple": _ntuple,
    "torch.nn.modules.utils._pair": _ntuple(2),
    "torch.nn.modules.utils._quadruple": _ntuple(4),
    "torch.nn.modules.utils._reverse_repeat_tuple": aliases._reverse_repeat_tuple,
    "torch.nn.modules.utils._single": _ntuple(1),
    "torch.nn.modules.utils._triple": _ntuple(3),
    "torch.nn.modules.utils.consume_prefix_in_state_dict_if_present": aliases.consume_prefix_in_state_dict_if_present,
    "torch.utils._contextlib._DecoratorContextManager": DecoratingContext,
    "torch.utils.dlpack.from_dlpack": tt.from_dlpack,
    "torch.utils.dlpack.to_dlpack": aliases.to_dlpack,

    # The rest
    "torch._C._log_api_usage_once": answers.log_api_usage_once,
    "torch.__future__.get_overwrite_module_params_on_conversion": answers.no,
    "torch.__future__.get_swap_module_params_on_conversion": answers.no,
    "torch.autograd._profiler_enabled": is_recording,
    "torch.autograd.profiler.record_function": tt.profiler.record_function,
    "torch.func.functional_call": running.functional_call,
    "torch.multiprocessing.get_sharing_strategy": settings.get_sharing_strategy,
    "torch.multiprocessing.set_sharing_strategy": settings.set_sharing_strategy,
    "torch.profiler.kineto_available": answers.no,
    "torch.random.fork_rng": running.fork_rng,
    "torch.serialization.DEFAULT_PROTOCOL": 2,
    "torch.utils.data.functional_datapipe": compiling.functional_datapipe,
    "torch.utils.weak.WeakIdKeyDictionary": running.WeakIdKeyDictionary,

    # Exceptions and warnings, which are never raised
    "torch.AcceleratorError": _exception("AcceleratorError", RuntimeError),
    "torch.OutOfMemoryError": _OutOfMemoryError,
    "torch.cuda.CudaError": _exception("CudaError", RuntimeError),
    "torch.cuda.OutOfMemoryError": _OutOfMemoryError,
    "torch.distributed.DistError": _exception("DistError", RuntimeError),
    "torch.fx.proxy.TraceError": _exception("TraceError", ValueError),
    "torch.jit.TracerWarning": _exception("TracerWarning", Warning),
    "torch.onnx.OnnxExporterError": _exception("OnnxExporterError", RuntimeError),
    "torch.serialization.SourceChangeWarning": _exception("SourceChangeWarning", Warning),

    # Annotations
    "torch.jit.Final": typing.Final,
    "torch.jit.annotations.Dict": typing.Dict,  # noqa: UP006
    "torch.jit.annotations.List": typing.List,  # noqa: UP006
    "torch.jit.annotations.Optional": typing.Optional,
    "torch.jit.annotations.Tuple": typing.Tuple,  # noqa: UP006
    "torch.nn.common_types._ratio_2_t": float | tuple[float, float],
    "torch.nn.common_types._ratio_3_t": float | tuple[float, float, float],
    "torch.nn.common_types._ratio_any_t": float | tuple[float, ...],
    "torch.nn.common_types._size_1_t": int | tuple[int],
    "torch.nn.common_types._size_2_opt_t": int | None | tuple[int | None, int | None],
    "torch.nn.common_types._size_2_t": int | tuple[int, int],
    "torch.nn.common_types._size_3_opt_t": int | None | tuple[int | None, int | None, int | None],
    "torch.nn.common_types._size_3_t": int | tuple[int, int, int],
    "torch.nn.common_types._size_4_t": int | tuple[int, int, int, int],
    "torch.nn.common_types._size_5_t": int | tuple[int, int, int, int, int],
    "torch.nn.common_types._size_6_t": int | tuple[int, int, int, int, int, int],
    "torch.nn.common_types._size_any_opt_t": int | None | tuple[int | None, ...],
    "torch.nn.common_types._size_any_t": int | tuple[int, ...],
    "torch.types.Device": tt.device | str | int | None,
    "torch.types.FileLike": str | os.PathLike[str] | typing.IO[bytes],
    "torch.types.Number": int | float | bool,
    "torch.types._bool": bool,
    "torch.types._device": tt.device,
    "torch.types._dtype": tt.dtype,
    "torch.types._float": float,
    "torch.types._int": int,
    "torch.types._size": tt.Size | list[int] | tuple[int, ...],
}

# Dynamic quantization, in each module that has it
QCONFIGS = {
    "default_dynamic_qconfig": quantizing.INT8, "per_channel_dynamic_qconfig": quantizing.INT8,
    "float16_dynamic_qconfig": quantizing.FLOAT16, "float_qparams_weight_only_qconfig": quantizing.TABLE,
}
NAMES |= CONSTANTS
for _package in "torch.ao.quantization", "torch.quantization":
    NAMES[f"{_package}.quantize_dynamic"] = quantizing.quantize_dynamic
    NAMES |= {f"{_package}{file}.{name}": qconfig for file in ("", ".qconfig") for name, qconfig in QCONFIGS.items()}

# The typed storages
NAMES |= {f"torch.{cls.__name__}": cls for cls in STORAGE_CLASSES.values()}
NAMES["torch.Storage"] = STORAGE_CLASSES[tt.float32]

# In-place methods that are functions too
IN_PLACE = [
    "abs_", "acos_", "acosh_", "addmv_", "arccos_", "arccosh_", "arcsin_", "arcsinh_", "arctan_", "arctanh_",
    "as_strided_", "asin_", "asinh_", "atan_", "atanh_", "ceil_", "clamp_", "clamp_max_", "clamp_min_", "clip_",
    "conj_physical_", "cos_", "cosh_", "deg2rad_", "detach_", "erf_", "erfc_", "exp2_", "exp_", "expm1_", "fix_",
    "floor_", "frac_", "gcd_", "i0_", "lcm_", "ldexp_", "log10_", "log1p_", "log2_", "log_", "logit_", "nan_to_num_",
    "neg_", "negative_", "rad2deg_", "reciprocal_", "round_", "rsqrt_", "sigmoid_", "sin_", "sinc_", "sinh_", "sqrt_",
    "square_", "tan_", "tanh_", "trunc_", "xlogy_",
]
NAMES |= {f"torch.{name}": getattr(tt.Tensor, name) for name in IN_PLACE}

# Methods that `torch._foreach_*` calls on each tensor of a list. Each has a form in place.
FOREACH = [
    "abs", "acos", "add", "asin", "atan", "ceil", "clamp_max", "clamp_min", "cos", "cosh", "div", "erf", "erfc", "exp",
    "expm1", "floor", "frac", "lerp", "lgamma", "log", "log10", "log1p", "log2", "mul", "neg", "pow", "reciprocal",
    "round", "rsqrt", "sigmoid", "sign", "sin", "sinh", "sqrt", "sub", "tan", "tanh", "trunc",
]
for _name in *FOREACH, *(f"{name}_" for name in FOREACH), "copy_", "zero_":
    NAMES[f"torch._foreach_{_name}"] = aliases.foreach(_name)

# Initialisers that also have an older name, without the underscore
INITIALISERS = [
    "constant", "dirac", "eye", "kaiming_normal", "kaiming_uniform", "normal", "orthogonal", "sparse", "uniform",
    "xavier_normal", "xavier_uniform",
]
NAMES |= {f"torch.nn.init.{name}": getattr(tt.nn.init, f"{name}_") for name in INITIALISERS}
