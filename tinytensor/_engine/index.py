"""Where each operation is declared that loads on first use. Written by `python -m tools.describe`."""

INDEX = {
    "Tensor": {
        "indexing.scatter": "index_add index_add_ index_copy index_copy_ index_fill index_fill_ index_put index_put_ "
                            "masked_scatter masked_scatter_ scatter scatter_ scatter_add scatter_add_ scatter_reduce "
                            "scatter_reduce_",
        "joining.rearranging": "diag diag_embed flip fliplr flipud hsplit repeat repeat_interleave roll rot90 tile "
                               "tril tril_ triu triu_ vsplit",
        "linalg.matrices": "cross det inverse trace",
        "nn.softmax": "log_softmax softmax",
        "random.sampling": "bernoulli bernoulli_ multinomial normal_ uniform_",
        "reductions.cumulative": "cummax cummin cumprod cumprod_ cumsum cumsum_",
        "reductions.statistics": "logsumexp norm std var",
        "sorting.counting": "bincount histc unique unique_consecutive",
        "sorting.sort": "argsort kthvalue median quantile sort topk",
        "spectral.stft": "istft stft",
    },
    "tinytensor": {
        "creation.logspace": "logspace",
        "indexing.scatter": "index_add index_copy index_fill index_put index_put_ masked_scatter scatter scatter_add "
                            "scatter_reduce",
        "joining.rearranging": "diag diag_embed flip fliplr flipud hsplit repeat_interleave roll rot90 tile tril "
                               "tril_indices triu triu_indices vsplit",
        "joining.stacking": "atleast_1d atleast_2d atleast_3d block_diag column_stack dstack hstack meshgrid vstack",
        "linalg.matrices": "cdist cross det einsum inverse tensordot trace",
        "nn.convolution": "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d",
        "nn.norms": "group_norm layer_norm rms_norm",
        "nn.pooling": "adaptive_avg_pool1d avg_pool1d max_pool1d max_pool1d_with_indices max_pool2d max_pool3d",
        "nn.running_norms": "batch_norm instance_norm",
        "nn.softmax": "log_softmax softmax",
        "random.sampling": "bernoulli multinomial normal rand rand_like randint randint_like randn randn_like "
                           "randperm",
        "reductions.cumulative": "cummax cummin cumprod cumsum",
        "reductions.statistics": "logsumexp norm std std_mean var var_mean",
        "sorting.counting": "bincount histc unique unique_consecutive",
        "sorting.search": "bucketize isin searchsorted",
        "sorting.sort": "argsort kthvalue median quantile sort topk",
        "spectral.stft": "istft stft",
        "spectral.windows": "hamming_window hann_window",
    },
    "tinytensor.fft": {
        "spectral.fft": "fft fftfreq fftn hfft ifft ifftn ihfft irfft irfftn rfft rfftfreq rfftn",
    },
    "tinytensor.linalg": {
        "linalg.decompositions": "cholesky det eig eigh eigvals eigvalsh inv lstsq matrix_power norm pinv qr slogdet "
                                 "solve svd svdvals vector_norm",
    },
    "tinytensor.nn.functional": {
        "nn.attention": "scaled_dot_product_attention",
        "nn.convolution": "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d",
        "nn.functional": "cosine_similarity embedding gelu log_softmax normalize one_hot relu silu softmax",
        "nn.grids": "grid_sample",
        "nn.norms": "group_norm layer_norm rms_norm",
        "nn.padding": "pad",
        "nn.pooling": "adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d "
                      "adaptive_max_pool1d_with_indices adaptive_max_pool2d adaptive_max_pool2d_with_indices "
                      "adaptive_max_pool3d adaptive_max_pool3d_with_indices avg_pool1d avg_pool2d avg_pool3d "
                      "max_pool1d max_pool1d_with_indices max_pool2d max_pool2d_with_indices max_pool3d "
                      "max_pool3d_with_indices",
        "nn.resizing": "interpolate",
        "nn.running_norms": "batch_norm instance_norm",
    },
    "tinytensor.special": {
        "nn.softmax": "log_softmax softmax",
    },
    "tinytensor.testing": {
        "testing": "assert_close",
    },
}
