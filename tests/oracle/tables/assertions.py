from oracle import Cases, Op

TABLE = [
    Op("testing.assert_close", "x, x.clone()", "x, x.clone(), equal_nan=True", "x, y, rtol=0, atol=20",
       "[x, {'a': y}], (x, {'a': y.contiguous()})", forms=("function",)),
    Cases("assert close", """
        torch.testing.assert_close(x, y)
        torch.testing.assert_close(x, x.double())
        torch.testing.assert_close(x, x.double(), check_dtype=False)
        torch.testing.assert_close(x, x.T)
        torch.testing.assert_close(x, x.T.contiguous().T, check_stride=True)
        torch.testing.assert_close(x, x, rtol=1)
        torch.testing.assert_close(torch.tensor(1.0), torch.tensor(1.00001))
        torch.testing.assert_close(torch.tensor(1.0), torch.tensor(1.0001))
        torch.testing.assert_close(torch.tensor(2**60), torch.tensor(2**60 + 1))
        torch.testing.assert_close(1.0, 1.0 + 1e-8)
        torch.testing.assert_close(1.0, 1.0 + 1e-6)
        torch.testing.assert_close(1, 1.0)
        torch.testing.assert_close(True, True)
        torch.testing.assert_close(None, None)
        torch.testing.assert_close(x.numpy(), x.numpy())
        torch.testing.assert_close(x, x.numpy())
        torch.testing.assert_close(torch.tensor(1.0), 1.0)
        torch.testing.assert_close('a', 'a')
        torch.testing.assert_close([x], [x, x])
        torch.testing.assert_close({'a': x}, {'b': x})
    """),
]
