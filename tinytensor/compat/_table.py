"""The modules under `torch`: where each finds its names in tinytensor, and what is absent."""

from tinytensor._serialization.pytorch.counterparts import LAYER_FILES

_MAIN = ["tinytensor"]
_LAYERS = [
    "tinytensor.nn", "tinytensor.nn._layers.configured", "tinytensor.nn._module.state",
    "tinytensor.nn._layers.convolution", "tinytensor.nn._layers.norms", "tinytensor.nn._layers.pooling",
    "tinytensor.nn._layers.activations", "tinytensor.nn._layers.attention", "tinytensor.nn._layers.linear",
    "tinytensor.nn._layers.losses", "tinytensor.nn._layers.shaping", "tinytensor.nn._layers.lazy",
    "tinytensor.nn._module.parameter",
]
_NN_UTILS = ["tinytensor.nn.utils", "tinytensor.nn.utils._hooked_norms"]
_OPTIMIZERS = ["tinytensor.compat._optim.optimizer", "tinytensor.compat._optim.algorithms"]
_TENSORBOARD = ["tinytensor.compat._tensorboard"]
_DATA = ["tinytensor.utils.data"]
_DISTRIBUTIONS = ["tinytensor.distributions", "tinytensor.distributions._base"]

# For each module, those whose names it has
SOURCES = {
    "torch": _MAIN,
    "torch._C": ["tinytensor._C"],
    "torch._tensor": _MAIN,
    "torch._VF": _MAIN,
    "torch.distributions": _DISTRIBUTIONS,
    "torch.distributions.constraints": ["tinytensor.distributions._constraints"],
    "torch.export": ["tinytensor.export"],
    "torch.fft": ["tinytensor.fft"],
    "torch.functional": _MAIN,
    "torch.jit": ["tinytensor.jit"],
    "torch.linalg": ["tinytensor.linalg"],
    "torch.multiprocessing": ["multiprocessing"],
    "torch.nn": ["tinytensor.nn"],
    "torch.nn.functional": ["tinytensor.nn.functional"],
    "torch.nn.init": ["tinytensor.nn.init"],
    "torch.nn.modules": _LAYERS,
    "torch.nn.parallel": ["tinytensor.nn._module.parallel"],
    "torch.nn.parallel.data_parallel": ["tinytensor.nn._module.parallel"],
    "torch.nn.parameter": _LAYERS,
    "torch.nn.utils": ["tinytensor.nn.utils"],
    "torch.nn.utils.parametrizations": ["tinytensor.nn.utils.parametrizations"],
    "torch.nn.utils.parametrize": ["tinytensor.nn.utils.parametrize"],
    "torch.nn.utils.rnn": ["tinytensor.nn.utils.rnn"],
    "torch.nn.utils.spectral_norm": _NN_UTILS,
    "torch.nn.utils.weight_norm": _NN_UTILS,
    "torch.optim": _OPTIMIZERS,
    "torch.optim.lr_scheduler": ["tinytensor.compat._optim.schedulers"],
    "torch.overrides": ["tinytensor.overrides"],
    "torch.profiler": ["tinytensor.profiler"],
    "torch.random": _MAIN,
    "torch.return_types": ["tinytensor.return_types"],
    "torch.serialization": ["tinytensor.serialization", "tinytensor"],
    "torch.signal": ["tinytensor.signal"],
    "torch.signal.windows": ["tinytensor.signal.windows"],
    "torch.signal.windows.windows": ["tinytensor.signal.windows"],
    "torch.special": ["tinytensor.special"],
    "torch.storage": _MAIN,
    "torch.testing": ["tinytensor.testing"],
    "torch.utils": ["tinytensor.utils"],
    "torch.utils.data": _DATA,
    "torch.utils.hooks": ["tinytensor.nn._module.hooks"],
    "torch.utils.tensorboard": _TENSORBOARD,
}
# These are the very modules, so that a patch of one reaches our code
SAME = {"torch.utils.data._utils.collate": "tinytensor.utils._data.collating"}
# As attributes of their package, these are functions
ALSO_FUNCTIONS = {"torch.nn.parallel.data_parallel", "torch.nn.utils.spectral_norm", "torch.nn.utils.weight_norm"}

# Packages that PyTorch splits into files: the sources of each file, and the files
FILES = {
    "torch.distributions": (_DISTRIBUTIONS, [
        "bernoulli", "beta", "binomial", "categorical", "cauchy", "chi2", "dirichlet", "distribution", "exponential",
        "gamma", "geometric", "gumbel", "half_cauchy", "half_normal", "independent", "kl", "laplace", "log_normal",
        "mixture_same_family",
        "multinomial", "multivariate_normal", "negative_binomial", "normal", "one_hot_categorical", "poisson",
        "studentT", "transformed_distribution", "transforms", "uniform", "utils",
    ]),
    "torch.nn.modules": (_LAYERS, list(LAYER_FILES)),
    "torch.nn.utils": (_NN_UTILS, ["convert_parameters", "fusion", "init"]),
    "torch.optim": (_OPTIMIZERS, [
        "adadelta", "adagrad", "adam", "adamax", "adamw", "asgd", "lbfgs", "nadam", "optimizer", "radam", "rmsprop",
        "rprop", "sgd", "sparse_adam",
    ]),
    "torch.utils.data": (_DATA, ["_utils", "dataloader", "dataset", "distributed", "sampler"]),
    "torch.utils.data._utils": (_DATA, ["worker"]),
    "torch.utils.tensorboard": (_TENSORBOARD, ["summary", "writer"]),
}

# Everything under these is a stand-in, unless `_names.py` lists it
ABSENT_MODULES = {
    "functorch", "torch._C", "torch.__future__", "torch._compile", "torch._custom_op", "torch._custom_ops",
    "torch._decomp", "torch._dispatch", "torch._dynamo", "torch._export", "torch._functorch", "torch._guards",
    "torch._higher_order_ops", "torch._inductor", "torch._jit_internal", "torch._lazy", "torch._library",
    "torch._logging", "torch._meta_registrations", "torch._opaque_base", "torch._ops", "torch._prims",
    "torch._prims_common", "torch._refs", "torch._streambase", "torch._subclasses", "torch._tensor_str", "torch._utils",
    "torch._utils_internal", "torch._vmap_internals", "torch.accelerator", "torch.amp", "torch.ao", "torch.autograd",
    "torch.backends.cuda", "torch.backends.cudnn", "torch.backends.cusparselt", "torch.backends.kleidiai",
    "torch.backends.mkl", "torch.backends.mkldnn", "torch.backends.mps", "torch.backends.nnpack",
    "torch.backends.openmp", "torch.backends.opt_einsum", "torch.backends.quantized", "torch.backends.xnnpack",
    "torch.classes", "torch.compiler", "torch.cpu.amp.grad_scaler", "torch.cuda", "torch.distributed",
    "torch.distributions", "torch.export", "torch.func", "torch.futures", "torch.fx", "torch.hub", "torch.jit",
    "torch.library", "torch.masked", "torch.monitor", "torch.mps", "torch.mtia", "torch.multiprocessing.reductions",
    "torch.nested", "torch.nn._reduction", "torch.nn.attention", "torch.nn.grad", "torch.nn.intrinsic",
    "torch.nn.modules._functions", "torch.nn.parallel", "torch.nn.qat", "torch.nn.quantizable", "torch.nn.quantized",
    "torch.nn.utils._named_member_accessor", "torch.nn.utils.clip_grad", "torch.nn.utils.memory_format",
    "torch.nn.utils.prune", "torch.nn.utils.stateless", "torch.onnx", "torch.optim", "torch.overrides", "torch.package",
    "torch.profiler", "torch.quantization", "torch.quasirandom", "torch.sparse", "torch.testing._internal",
    "torch.utils._config_module", "torch.utils._contextlib", "torch.utils._device", "torch.utils._foreach_utils",
    "torch.utils._mode_utils", "torch.utils._ordered_set", "torch.utils._python_dispatch", "torch.utils._pytree",
    "torch.utils._sympy", "torch.utils._triton", "torch.utils.benchmark", "torch.utils.checkpoint",
    "torch.utils.collect_env", "torch.utils.cpp_extension", "torch.utils.data._utils.fetch",
    "torch.utils.data._utils.pin_memory", "torch.utils.data._utils.signal_handling", "torch.utils.data.datapipes",
    "torch.utils.data.graph", "torch.utils.data.graph_settings", "torch.utils.flop_counter", "torch.utils.hipify",
    "torch.utils.mkldnn", "torch.utils.mobile_optimizer", "torch.utils.model_zoo", "torch.utils.module_tracker",
    "torch.utils.tensorboard", "torch.utils.weak", "torch.xpu",
}

# The stand-ins in other modules
ABSENT = {
    "torch": [
        # Dtypes, layouts and quantization
        "bits16", "bits1x8", "bits2x4", "bits4x2", "bits8",
        "chalf", "complex32", "float4_e2m1fn_x2", "quint4x2", "quint2x4",
        "int1", "int2", "int3", "int4", "int5", "int6", "int7",
        "uint1", "uint2", "uint3", "uint4", "uint5", "uint6", "uint7",
        "jagged", "qscheme", "quantize_per_tensor",
        "per_channel_symmetric", "per_tensor_symmetric",
        # Devices, graphs and transforms
        "DispatchKey", "Event", "Graph", "Node", "PyTorchFileReader", "ScriptFunction", "ScriptModule",
        "ScriptObject", "Stream", "SymBool", "SymFloat", "SymInt", "Tag", "TensorType", "Value", "cond", "while_loop",
        "_has_compatible_shallow_copy_type",
        # Linear algebra outside `linalg`
        "cholesky", "geqrf", "lobpcg", "lu", "lu_solve", "ormqr", "qr", "triangular_solve",
    ],
    "torch.cpu": [  # libraries ask it for what only `torch.cuda` has
        "Event", "Stream", "StreamContext", "_is_amx_fp16_supported", "_is_amx_tile_supported", "_is_avx2_supported",
        "_is_avx512_bf16_supported", "_is_avx512_supported", "_is_vnni_supported", "current_stream",
        "get_capabilities", "stream",
    ],
    "torch.cpu.amp": ["GradScaler"],
    "torch.nn.functional": ["ScalingType", "SwizzleType", "scaled_grouped_mm"],
    "torch.nn.utils": ["clip_grad_norm_", "clip_grad_value_", "clip_grads_with_norm_"],
    "torch.utils.data": ["IterDataPipe", "MapDataPipe"],
    "torch.utils.data._utils.worker": ["_generate_state"],
    "torch.utils.data.dataloader": [
        "_BaseDataLoaderIter", "_DatasetKind", "_MultiProcessingDataLoaderIter", "_SingleProcessDataLoaderIter",
    ],
}
