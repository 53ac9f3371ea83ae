import numpy as np
import pytest

import tinytensor as tt

LENGTHS = [*range(1, 41), 64, 100, 256, 400, 512, 31 * 29, 2 * 3 * 5 * 7 * 11]


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
@pytest.mark.parametrize(("dtype", "tolerance"), [("complex64", 2e-6), ("complex128", 1e-14)])
def test_same_as_numpy(name, dtype, tolerance, threads):
    for length in LENGTHS:
        signal = np.random.default_rng(length).standard_normal((19, 2 * length)).view("complex128").astype(dtype)
        signal = signal.real if name in ("rfft", "ihfft") else signal
        expected = getattr(np.fft, name)(signal, length)
        found = getattr(tt.fft, name)(tt.from_numpy(signal), length).numpy()
        assert found.dtype == expected.dtype
        np.testing.assert_allclose(found, expected, 0, tolerance * abs(expected).max(), err_msg=str(length))


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn"])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 3e-6), ("complex64", 3e-6), ("complex128", 1e-14)])
@pytest.mark.parametrize(("sizes", "dims"), [
    ((12, 45, 35), (0, 1, 2)), ((600,), (1,)), ((7, 40), (2, 0)), ((13, 32), (0, 1)), ((37, 9), (1, 2)), ((1,), (2,)),
])
def test_columns_and_mirrored_spectra(name, dtype, tolerance, sizes, dims, threads):
    signal = np.random.default_rng(0).standard_normal((12, 45, 70)).view("complex128")
    signal = (signal.real if dtype == "float32" else signal).astype(dtype)
    signal = signal.real.copy() if name == "rfftn" else signal
    given = tt.from_numpy(signal.copy())
    found, expected = getattr(tt.fft, name)(given, sizes, dims), getattr(np.fft, name)(signal, sizes, dims)
    np.testing.assert_allclose(found, expected, 0, tolerance * abs(expected).max())
    np.testing.assert_array_equal(given, signal)


def test_a_row_does_not_affect_its_neighbours():
    signal = tt.ones(6, 16)
    signal[2], signal[3] = tt.nan, 1e30
    assert tt.fft.rfft(signal)[[0, 1, 4, 5]].tolist() == [[16] + [0] * 8] * 4


def test_istft_undoes_stft():
    signal, window = tt.linspace(0, 300, 5000).sin(), tt.hann_window(400)
    spectra = tt.stft(signal, 400, 160, window=window, return_complex=True)
    tt.testing.assert_close(tt.istft(spectra, 400, 160, window=window, length=5000), signal, atol=1e-5, rtol=0)
