import numpy as np
import pytest
from support import assert_same

import tinytensor as tt

pd = pytest.importorskip("pandas")
pa = pytest.importorskip("pyarrow")

COLUMNS = {
    "series": lambda values: pd.Series(values, index=range(len(values), 0, -1)),
    "nullable series": lambda values: pd.Series(pd.array(values)),
    "arrow series": lambda values: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values))),
    "arrow": pa.array,
    "arrow slice": lambda values: pa.array([values[0], *values])[1:],
    "chunked": lambda values: pa.chunked_array([pa.array(values)[:1], pa.array(values)[1:]]),
}
columns = pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)


@columns
@pytest.mark.parametrize("values", [[3, 1, 2], [0.5, 1.5, 2.5], [True, False, True]], ids=["int", "float", "bool"])
def test_a_column_goes_in(column, values):
    assert_same(tt.feed(column(values)), np.array(values))
    assert_same(tt.feed([column(values)] * 2, tt.float32), np.array([values] * 2, np.float32))
    assert_same(tt.cat([column(values)] * 2), np.array(values * 2))


@columns
def test_a_missing_number_becomes_nan(column):
    assert_same(tt.feed(column([1, None, 3])), np.array([1, np.nan, 3]))


@columns
@pytest.mark.parametrize("values", [[True, None], ["a", "b"]], ids=["missing bool", "text"])
def test_other_columns_are_refused(column, values):
    with pytest.raises(TypeError, match="dtype object.*missing values"):
        tt.feed(column(values))


def test_a_table_goes_in_by_rows():
    table = {"a": [1, 2, 3], "b": [0.5, 1.5, 2.5]}
    for data in (pd.DataFrame(table), pa.table(table)):
        assert_same(tt.feed(data), np.array([[1, 0.5], [2, 1.5], [3, 2.5]]))


def test_columns_come_out_without_a_copy():
    tensor = tt.arange(6.0).view(3, 2)
    frame, flat = pd.DataFrame(tensor.numpy(), copy=False), pa.array(tensor.view(-1).numpy())
    assert frame[1].tolist() == pd.Series(tensor[:, 1].numpy()).tolist() == [1, 3, 5]
    assert pa.array(tensor[:, 1].numpy()).to_pylist() == [1, 3, 5]
    assert frame.to_numpy().ctypes.data == flat.buffers()[1].address == tensor.data_ptr()


@pytest.mark.parametrize("share", [tt.from_dlpack, tt.asarray, lambda column: tt.from_dlpack(column.__dlpack__())])
@pytest.mark.filterwarnings("ignore:.*unversioned DLPack")
def test_arrows_memory_is_never_written(share):
    column = pa.array([1, 2, 3])
    with pytest.raises(RuntimeError, match="read-only"):
        share(column).add_(1)
    assert column.to_pylist() == [1, 2, 3]
