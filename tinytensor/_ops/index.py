"""Where each operation is declared that loads on first use. Written by `python -m tools.describe`."""

INDEX = {
    "Tensor": {
        "creation.constants": "new_empty_strided",
        "indexing.flat": "put put_",
        "indexing.gather": "argwhere gather index_select masked_select nonzero take take_along_dim",
        "indexing.index_reduce": "index_reduce index_reduce_",
        "indexing.scatter": "index_add index_add_ index_copy index_copy_ index_fill index_fill_ index_put index_put_ "
                            "masked_scatter masked_scatter_ scatter scatter_ scatter_add scatter_add_ scatter_reduce "
                            "scatter_reduce_",
        "indexing.static": "nonzero_static",
        "indexing.through_views": "as_strided_scatter diagonal_scatter fill_diagonal_ narrow_copy select_scatter "
                                  "slice_scatter",
        "joining.rearranging": "flip fliplr flipud repeat repeat_interleave roll rot90 tile",
        "joining.triangles": "diag diag_embed diagflat tril tril_ triu triu_",
        "linalg.decompositions": "logdet matrix_exp matrix_power pinverse slogdet svd",
        "linalg.factors": "cholesky_inverse cholesky_solve",
        "linalg.matrices": "adjoint cross det inverse trace",
        "linalg.multilinear": "addbmm addbmm_ addmv addmv_ addr addr_ inner kron vdot",
        "linalg.norms": "dist renorm renorm_",
        "nn.activations": "hardshrink prelu",
        "nn.softmax": "log_softmax softmax",
        "pointwise.arithmetic": "addcdiv addcdiv_ float_power float_power_ fmax fmin gcd gcd_ heaviside heaviside_ "
                                "lcm lcm_ positive",
        "pointwise.callbacks": "apply_ map_",
        "pointwise.complexes": "conj_physical conj_physical_ isreal sgn sgn_",
        "pointwise.composite": "deg2rad deg2rad_ diff ger outer rad2deg rad2deg_",
        "pointwise.floats": "frexp isneginf isposinf ldexp ldexp_",
        "pointwise.special": "digamma digamma_ erfc erfc_ erfinv erfinv_ i0 i0_ igamma igamma_ igammac igammac_ "
                             "lgamma lgamma_ logaddexp2 logit logit_ mvlgamma mvlgamma_ polygamma polygamma_ xlogy "
                             "xlogy_",
        "random.choices": "bernoulli bernoulli_ multinomial",
        "random.distributions": "cauchy_ exponential_ geometric_ log_normal_ random_",
        "random.sampling": "normal_ uniform_",
        "reductions.covariance": "corrcoef cov",
        "reductions.cumulative": "cummax cummin cumprod cumprod_ cumsum cumsum_",
        "reductions.reductions": "all amax amin aminmax any argmax argmin count_nonzero max mean min nanmean nansum "
                                 "prod sum",
        "reductions.statistics": "logsumexp norm std var",
        "reductions.sums": "logcumsumexp sum_to_size",
        "runtime.answers": "get_device is_inference is_pinned is_shared",
        "runtime.autograd": "backward detach_ register_hook requires_grad_ retain_grad",
        "runtime.devices": "cuda share_memory_",
        "sorting.counting": "bincount histc unique unique_consecutive",
        "sorting.histograms": "histogram",
        "sorting.order_statistics": "mode msort nanmedian nanquantile",
        "sorting.sort": "argsort kthvalue median quantile sort topk",
        "sparse.converting": "coalesce to_dense to_sparse to_sparse_bsc to_sparse_bsr to_sparse_csc to_sparse_csr",
        "sparse.questions": "_indices _nnz _values ccol_indices col_indices crow_indices dense_dim indices "
                            "is_coalesced row_indices sparse_dim values",
        "spectral.stft": "istft stft",
        "views.questions": "dim_order is_nonzero is_same_size is_set_to is_signed",
        "views.resize": "resize_ resize_as_ set_",
    },
    "tinytensor": {
        "creation.constants": "fill scalar_tensor",
        "creation.logspace": "logspace",
        "creation.ranges": "arange linspace",
        "indexing.flat": "put unravel_index",
        "indexing.gather": "argwhere gather index_select masked_select nonzero take take_along_dim",
        "indexing.index_reduce": "index_reduce segment_reduce",
        "indexing.scatter": "index_add index_copy index_fill index_put index_put_ masked_scatter scatter scatter_add "
                            "scatter_reduce",
        "indexing.static": "nonzero_static",
        "indexing.through_views": "as_strided_scatter diagonal_scatter narrow_copy select_scatter slice_scatter",
        "joining.combining": "cartesian_prod combinations",
        "joining.rearranging": "flip fliplr flipud repeat_interleave roll rot90 tile",
        "joining.stacking": "atleast_1d atleast_2d atleast_3d block_diag column_stack dstack hstack meshgrid "
                            "row_stack vstack",
        "joining.triangles": "diag diag_embed diagflat tril tril_indices triu triu_indices",
        "linalg.contractions": "einsum tensordot",
        "linalg.decompositions": "logdet matrix_exp matrix_power pinverse slogdet svd",
        "linalg.distances": "cdist",
        "linalg.factors": "cholesky_inverse cholesky_solve lu_unpack",
        "linalg.low_rank": "pca_lowrank svd_lowrank",
        "linalg.matrices": "adjoint cross det inverse trace",
        "linalg.multilinear": "addbmm addmv addr inner kron vander vdot",
        "linalg.norms": "dist renorm",
        "linalg.pairs": "pdist",
        "nn.activations": "celu celu_ hardshrink prelu rrelu rrelu_ selu selu_ threshold threshold_",
        "nn.dropout": "dropout",
        "nn.functional": "bilinear constant_pad_nd cosine_similarity relu_",
        "nn.losses.distances": "pairwise_distance",
        "nn.norms": "group_norm layer_norm rms_norm",
        "nn.running_norms": "batch_norm instance_norm",
        "nn.softmax": "log_softmax softmax",
        "nn.spatial.convolution": "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d",
        "nn.spatial.patches": "channel_shuffle pixel_shuffle pixel_unshuffle",
        "nn.spatial.pooling": "adaptive_avg_pool1d avg_pool1d max_pool1d max_pool1d_with_indices max_pool2d "
                              "max_pool3d",
        "pointwise.arithmetic": "addcdiv float_power fmax fmin gcd heaviside lcm positive rsub",
        "pointwise.complexes": "complex conj_physical imag isreal polar real sgn",
        "pointwise.composite": "deg2rad diff ger outer rad2deg",
        "pointwise.floats": "frexp isneginf isposinf ldexp",
        "pointwise.special": "digamma erfc erfinv i0 igamma igammac lgamma logaddexp2 logit mvlgamma polygamma xlogy",
        "random.choices": "bernoulli multinomial",
        "random.distributions": "get_rng_state initial_seed poisson seed set_rng_state",
        "random.sampling": "normal rand rand_like randint randint_like randn randn_like randperm",
        "reductions.calculus": "cumulative_trapezoid gradient trapezoid trapz",
        "reductions.covariance": "corrcoef cov",
        "reductions.cumulative": "cummax cummin cumprod cumsum",
        "reductions.reductions": "all amax amin aminmax any argmax argmin count_nonzero max mean min nanmean nansum "
                                 "prod sum",
        "reductions.statistics": "logsumexp norm std std_mean var var_mean",
        "reductions.sums": "logcumsumexp",
        "runtime.answers": "get_device is_inference",
        "runtime.autograd": "is_grad_enabled is_inference_mode_enabled",
        "runtime.devices": "get_default_device is_autocast_enabled set_default_device",
        "runtime.remembered": "are_deterministic_algorithms_enabled get_float32_matmul_precision "
                              "get_num_interop_threads is_deterministic_algorithms_warn_only_enabled "
                              "set_float32_matmul_precision set_num_interop_threads use_deterministic_algorithms",
        "sorting.counting": "bincount histc unique unique_consecutive",
        "sorting.histograms": "histogram histogramdd",
        "sorting.order_statistics": "mode msort nanmedian nanquantile",
        "sorting.search": "bucketize isin searchsorted",
        "sorting.sort": "argsort kthvalue median quantile sort topk",
        "sparse.making": "sparse_bsc_tensor sparse_bsr_tensor sparse_compressed_tensor sparse_coo_tensor "
                         "sparse_csc_tensor sparse_csr_tensor",
        "spectral.stft": "istft stft",
        "spectral.windows": "bartlett_window blackman_window hamming_window hann_window kaiser_window",
        "views.questions": "is_nonzero is_same_size is_signed is_storage",
        "views.resize": "resize_as_",
    },
    "tinytensor.fft": {
        "spectral.fft": "fft fft2 fftfreq fftn fftshift hfft hfft2 hfftn ifft ifft2 ifftn ifftshift ihfft ihfft2 "
                        "ihfftn irfft irfft2 irfftn rfft rfft2 rfftfreq rfftn",
    },
    "tinytensor.linalg": {
        "linalg.decompositions": "cholesky det eig eigh eigvals eigvalsh inv lstsq matrix_exp matrix_power pinv qr "
                                 "slogdet solve svd svdvals",
        "linalg.factors": "cholesky_ex inv_ex lu lu_factor lu_factor_ex lu_solve solve_ex solve_triangular",
        "linalg.matrices": "diagonal",
        "linalg.multilinear": "cross multi_dot tensorinv tensorsolve vander vecdot",
        "linalg.norms": "cond matrix_norm matrix_rank norm vector_norm",
    },
    "tinytensor.nn.functional": {
        "linalg.pairs": "pdist",
        "nn.activations": "celu celu_ elu elu_ glu gumbel_softmax hardshrink hardsigmoid hardswish hardtanh hardtanh_"
                          " leaky_relu leaky_relu_ logsigmoid mish prelu relu6 rrelu rrelu_ selu selu_ softmin "
                          "softplus softshrink softsign tanhshrink threshold threshold_",
        "nn.attention": "scaled_dot_product_attention",
        "nn.bags": "embedding_bag",
        "nn.dropout": "alpha_dropout dropout dropout1d dropout2d dropout3d feature_alpha_dropout",
        "nn.functional": "bilinear cosine_similarity embedding gelu log_softmax normalize one_hot relu relu_ silu "
                         "softmax",
        "nn.losses.classification": "binary_cross_entropy binary_cross_entropy_with_logits cross_entropy kl_div "
                                    "multi_margin_loss multilabel_margin_loss multilabel_soft_margin_loss nll_loss "
                                    "soft_margin_loss",
        "nn.losses.distances": "cosine_embedding_loss hinge_embedding_loss margin_ranking_loss pairwise_distance "
                               "triplet_margin_loss triplet_margin_with_distance_loss",
        "nn.losses.regression": "gaussian_nll_loss huber_loss l1_loss mse_loss poisson_nll_loss smooth_l1_loss",
        "nn.losses.sequences": "ctc_loss",
        "nn.multi_head": "multi_head_attention_forward",
        "nn.norms": "group_norm layer_norm rms_norm",
        "nn.running_norms": "batch_norm instance_norm local_response_norm",
        "nn.spatial.convolution": "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d",
        "nn.spatial.fractional": "fractional_max_pool2d fractional_max_pool3d",
        "nn.spatial.grids": "grid_sample",
        "nn.spatial.padding": "pad",
        "nn.spatial.patches": "affine_grid channel_shuffle fold pixel_shuffle pixel_unshuffle unfold",
        "nn.spatial.pooling": "adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d "
                              "adaptive_max_pool1d_with_indices adaptive_max_pool2d adaptive_max_pool2d_with_indices "
                              "adaptive_max_pool3d adaptive_max_pool3d_with_indices avg_pool1d avg_pool2d avg_pool3d "
                              "lp_pool1d lp_pool2d lp_pool3d max_pool1d max_pool1d_with_indices max_pool2d "
                              "max_pool2d_with_indices max_pool3d max_pool3d_with_indices",
        "nn.spatial.resizing": "interpolate upsample",
        "nn.spatial.unpooling": "max_unpool1d max_unpool2d max_unpool3d",
    },
    "tinytensor.ops.image": {
        "libraries.images": "decode_gif decode_image decode_jpeg decode_png decode_webp encode_jpeg encode_png",
    },
    "tinytensor.ops.torchaudio": {
        "libraries.audio": "_lfilter_core_loop _overdrive_core_loop forced_align",
    },
    "tinytensor.ops.torchvision": {
        "libraries.vision": "box_iou_rotated deform_conv2d nms ps_roi_align ps_roi_pool roi_align roi_pool",
    },
    "tinytensor.signal.windows": {
        "spectral.windows": "bartlett blackman cosine exponential gaussian general_cosine general_hamming hamming "
                            "hann kaiser nuttall",
    },
    "tinytensor.special": {
        "nn.softmax": "log_softmax softmax",
        "pointwise.special": "airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 chebyshev_polynomial_t "
                             "chebyshev_polynomial_u chebyshev_polynomial_v chebyshev_polynomial_w digamma entr erfc "
                             "erfcx erfinv gammainc gammaincc gammaln hermite_polynomial_h hermite_polynomial_he i0 "
                             "i0e i1 i1e laguerre_polynomial_l legendre_polynomial_p log_ndtr logit "
                             "modified_bessel_i0 modified_bessel_i1 modified_bessel_k0 modified_bessel_k1 "
                             "multigammaln ndtr ndtri polygamma psi scaled_modified_bessel_k0 "
                             "scaled_modified_bessel_k1 shifted_chebyshev_polynomial_t shifted_chebyshev_polynomial_u"
                             " shifted_chebyshev_polynomial_v shifted_chebyshev_polynomial_w spherical_bessel_j0 "
                             "xlog1py xlogy zeta",
        "reductions.statistics": "logsumexp",
    },
}

# The ATen operators that go by another name here
RENAMED = {
    "__interpolate": "interpolate", "__upsample": "upsample", "_adaptive_avg_pool2d": "adaptive_avg_pool2d",
    "_adaptive_avg_pool3d": "adaptive_avg_pool3d", "_cdist_forward": "cdist", "_embedding_bag": "embedding_bag",
    "_local_scalar_dense": "item", "_log_softmax": "log_softmax", "_native_batch_norm_legit": "batch_norm",
    "_native_batch_norm_legit_no_training": "batch_norm", "_pdist_forward": "pdist", "_softmax": "softmax",
    "_to_copy": "to", "_unique2": "unique", "_unsafe_view": "view", "_upsample_bicubic2d_aa": "interpolate",
    "_upsample_bilinear2d_aa": "interpolate", "_upsample_nearest_exact1d": "interpolate",
    "_upsample_nearest_exact2d": "interpolate", "_upsample_nearest_exact3d": "interpolate",
    "affine_grid_generator": "affine_grid", "alias": "detach", "alpha_dropout_": "alpha_dropout", "col2im": "fold",
    "cross_entropy_loss": "cross_entropy", "dropout_": "dropout",
    "feature_alpha_dropout_": "feature_alpha_dropout", "feature_dropout": "dropout2d",
    "feature_dropout_": "dropout2d", "grid_sampler": "grid_sample", "grid_sampler_2d": "grid_sample",
    "grid_sampler_3d": "grid_sample", "hardsigmoid_": "hardsigmoid", "hardswish_": "hardswish", "im2col": "unfold",
    "log_sigmoid": "logsigmoid", "mish_": "mish", "native_batch_norm": "batch_norm", "native_dropout": "dropout",
    "native_group_norm": "group_norm", "native_layer_norm": "layer_norm", "nll_loss2d": "nll_loss",
    "nll_loss_nd": "nll_loss", "reflection_pad1d": "pad", "reflection_pad2d": "pad", "reflection_pad3d": "pad",
    "relu6_": "relu6", "replication_pad1d": "pad", "replication_pad2d": "pad", "replication_pad3d": "pad",
    "silu_": "silu", "sym_is_contiguous": "is_contiguous", "sym_numel": "numel", "sym_size": "size",
    "sym_storage_offset": "storage_offset", "sym_stride": "stride", "unique_dim": "unique",
    "upsample_bicubic2d": "interpolate", "upsample_bilinear2d": "interpolate", "upsample_linear1d": "interpolate",
    "upsample_nearest1d": "interpolate", "upsample_nearest2d": "interpolate", "upsample_nearest3d": "interpolate",
    "upsample_trilinear3d": "interpolate",
}
