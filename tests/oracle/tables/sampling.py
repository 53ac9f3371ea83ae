from operands import REAL
from oracle import Cases, Op

# The streams differ, so these compare all but the values. tests/test_random.py has the distributions.
ANY_VALUES = {"tolerance": None, "special": False}
CHANCES = "torch.full(x.shape, 0.25)"

TABLE = [
    Op("rand randn", "2, 3, dtype=dtype", "(0, 2)", "size=[], generator=torch.Generator()", **ANY_VALUES),
    Op("rand_like randn_like", "x", "x, dtype=torch.float64", "x, memory_format=torch.contiguous_format", **ANY_VALUES),
    Op("randint", "2, (2, 3), dtype=dtype", "-3, 200, [4], dtype=dtype", "5, size=()", "1, high=3, size=(0,)",
       "high=70000, size=(2,), dtype=dtype", **ANY_VALUES),
    Op("randint_like", "x, 2", "x, 1, 9", "x, low=-1, high=3", "x, high=2, dtype=torch.int8", **ANY_VALUES),
    Op("randperm", "5, dtype=dtype", "0", "n=200, dtype=dtype", **ANY_VALUES),
    Op("uniform", "x", "x, -2, 3", "x, to=5", "x, **{'from': 0.5}", **ANY_VALUES, forms=("in-place",)),
    Op("normal", "x", "x, 1, 2", "x, std=0.5", **ANY_VALUES, forms=("in-place",)),
    Op("normal", "x", "x, 2.0", "x, y", "1.0, x", "1, 2, (2, 3), dtype=dtype", **ANY_VALUES, positive=True,
       forms=("function",), strides=False),
    Op("normal", "x, y", "1.0, x", **ANY_VALUES, positive=True, layouts=("contiguous", "transposed"),
       forms=("function", "out", "strided out"), strides=False),
    Op("bernoulli", "x, 0.3", "x, p=1", "torch.zeros_like(x)", **ANY_VALUES, dtypes=REAL, strides=False),
    Op("bernoulli", "x", f"x, {CHANCES}", **ANY_VALUES, forms=("in-place",)),
    Op("multinomial", "x, 2", "x, 9, True", "x.flatten(), num_samples=1", **ANY_VALUES, positive=True),
    Cases("certain draws", """
        torch.randint(4, 5, (3,))
        torch.randperm(1)
        x.uniform_(2, 2)
        x.normal_(3, 0)
        torch.normal(x, 0.0)
        torch.normal(x.select(0, 0), torch.zeros(3, 4))
        torch.bernoulli(torch.eye(3))
        x.bernoulli_(torch.tensor([0.0, 1.0, 1.0, 0.0]))
        torch.multinomial(torch.eye(3), 1)
        torch.multinomial(torch.eye(3), 4, replacement=True)
        torch.multinomial(torch.tensor([0.0, 1.0, 0.0]), 3)
        torch.Generator().initial_seed()
        torch.Generator('cpu').manual_seed(-1).initial_seed()
        torch.manual_seed(7.5).initial_seed()
    """),
    Cases("random refusals", """
        torch.rand(-1)
        torch.rand(2, generator=1)
        torch.randint(3, 3, (0,))
        torch.randint(3, 2)
        torch.randint(3)
        torch.randint(3.0, (2,))
        torch.randint(2**63, (2,))
        torch.randperm(-1)
        torch.randperm(3000, dtype=torch.float16)
        x.uniform_(2, 1)
        x.uniform_(0, float('inf'))
        x.uniform_(0, float('nan'))
        x.half().uniform_(-6e4, 6e4)
        x.uniform_(a=1)
        x.normal_(0, -1)
        x.normal_(0, float('nan'))
        torch.normal(0, 1)
        torch.normal(x, y)
        torch.normal(x, torch.ones(3))
        torch.normal(x, size=(2,))
        torch.bernoulli(x)
        torch.bernoulli(torch.tensor(float('nan')))
        x.bernoulli_(2)
        x.bernoulli_(torch.zeros(3))
        torch.multinomial(x, 1)
        torch.multinomial(torch.ones(2), 0)
        torch.multinomial(torch.ones(2), 3)
        torch.multinomial(torch.zeros(2), 1)
        torch.multinomial(torch.tensor([1.0, float('inf')]), 1)
        torch.multinomial(torch.ones(1, 1, 1), 1)
        torch.multinomial(torch.ones(2), 1, out=torch.empty(0))
        torch.manual_seed(2**64)
        torch.Generator().manual_seed(1.5)
        torch.Generator().set_state(x)
        torch.Generator().set_state(x.byte())
    """),
]
