"""Where each operation is declared that loads on first use. Written by `python -m tools.describe`."""

INDEX = {
    "Tensor": {
        "linalg.matrices": "cross det inverse trace",
        "nn.softmax": "log_softmax softmax",
        "reductions.statistics": "logsumexp norm std var",
        "spectral.stft": "istft stft",
    },
    "tinytensor": {
        "creation.logspace": "logspace",
        "joining.stacking": "atleast_1d atleast_2d atleast_3d block_diag column_stack dstack hstack meshgrid vstack",
        "linalg.matrices": "cdist cross det einsum inverse tensordot trace",
        "nn.convolution": "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d",
        "nn.norms": "group_norm layer_norm rms_norm",
        "nn.pooling": "adaptive_avg_pool1d avg_pool1d max_pool1d max_pool1d_with_indices max_pool2d max_pool3d",
        "nn.running_norms": "batch_norm instance_norm",
        "nn.softmax": "log_softmax softmax",
        "reductions.statistics": "logsumexp norm std std_mean var var_mean",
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
