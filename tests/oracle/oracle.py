"""Run the same code on PyTorch and on tinytensor, and compare what happens.

Each file in `tables/` defines `TABLE`, a list of `Op` and `Cases`. One operation or group of cases is one test:
`pytest tests/oracle -k "core and cat"`.

    TABLE = [
        Op("add sub", "x, y", "x, w", "x, s", "x, y, alpha=2"),
        Op("linalg.inv", "x + 9 * torch.eye(3)", shape=(3, 3), dtypes=FLOATS, special=False, tolerance=10),
        Cases("slices", '''
            a = torch.zeros(4); a[1:] = 2; a
            x[::-1]  # differs: negative strides
        '''),
    ]

`Op(names, *calls)`: each call is the text of an argument list. It runs in every form that PyTorch has (function,
method, in-place, `out=`), in every dtype and in every layout of `operands.LAYOUTS`. It may use:

    x, y, z   tensors of the dtype, layout and shape under test. Their values are small, and none is repeated within
              a tensor of up to 12 elements; y and z hold no zero. In the "special" layout, x and y pair each of NaN,
              the infinities, the zeros and the dtype's limits with every other
    w         like y, in each of the 15 dtypes in turn, with dims and 0-d
    s         each Python and NumPy number of `operands.SCALARS` in turn
    mask      a bool tensor like x
    dtype     the dtype under test
    torch, np the library under test, and NumPy
    F         its `nn.functional`

With `forms=("operator",)`, the names are those of the `operator` module, such as `__iadd__`.

`Cases(name, text)`: each line is some statements and a last expression, and runs once, with the same variables
as contiguous float32 tensors of shape (3, 4). A line that raises must raise the same type on both sides.

Compared are the exception type, or else the result's structure, dtypes, shapes, values and strides, which operand
it is or is a view of, and what the operands hold afterwards. Warnings are not.

Every accepted mismatch is named in `differences.py`. A line of `Cases` names one in a comment, as above. An `Op`
gives `differs={name: condition}`, where the condition is an expression of PyTorch's variables, `form`, `layout`,
`call`, and `error` (PyTorch's exception, or None). A difference that is named but never seen fails the test.
"""

import ast
import operator
import re
import warnings
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from operator import attrgetter

import torch
from differences import DIFFERENCES, is_wide_unsigned_gap, needs_complex32
from operands import ALL, LAYOUTS, SCALARS, SHAPE, Sample
from outcomes import first_mismatch, observe

import tinytensor

FORMS = ("function", "method", "in-place", "out", "strided out")


@cache
def _compiled(text):
    """Code that leaves the value of its last expression in `result`."""
    tree = ast.parse(text)
    tree.body[-1] = ast.Assign([ast.Name("result", ast.Store())], tree.body[-1].value)
    return compile(ast.fix_missing_locations(tree), text, "exec")


@cache
def _names_in(text):
    return frozenset(node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name))


def _evaluate(text, variables):
    exec(_compiled(text), variables)
    return variables["result"]


def _run(library, text, sample, finish=lambda library, result: result):
    operands = sample.operands(library, _names_in(text))
    variables = sample.constants(library) | operands
    with warnings.catch_warnings(action="ignore"):
        return observe(library, lambda: finish(library, _evaluate(text, variables)), operands)


def _check_named(differences):
    assert set(differences) <= set(DIFFERENCES), f"not in differences.py: {set(differences) - set(DIFFERENCES)}"


def _report(faults):
    """Show one mismatch of each kind, as one fault tends to recur in every form, dtype and layout."""
    kinds = {re.sub(r"[^a-zA-Z]", "", mismatch)[:60]: f"{case}\n    {mismatch}" for case, mismatch in faults}
    assert not kinds, f"{len(faults)} mismatches, such as:\n" + "\n".join(list(kinds.values())[:8])


@dataclass
class Cases:
    name: str
    text: str
    tolerance: float = 1  # as for `Op`

    @property
    def names(self):
        return self.name.replace(" ", "_")

    def check(self, name):
        faults = []
        for line in filter(None, map(str.strip, self.text.splitlines())):
            text, _, difference = line.partition("  # differs: ")
            theirs, ours = _run(torch, text, Sample()), _run(tinytensor, text, Sample())
            assert not isinstance(theirs.error, NameError), f"{line}: {theirs.error}"
            mismatch = first_mismatch(ours, theirs, self.tolerance)
            if difference:
                _check_named([difference])
                mismatch = None if mismatch else "does not differ"
            if mismatch:
                faults.append(f"{line}\n    {mismatch}")
        assert not faults, "\n" + "\n".join(faults)


@dataclass(init=False)
class Op:
    names: str  # separated by spaces; a dotted name is a path from the package
    calls: tuple
    dtypes: tuple = ALL
    layouts: tuple = LAYOUTS
    forms: tuple = FORMS  # narrow these where a method takes other arguments than its function
    shape: tuple = SHAPE
    positive: bool = False  # ordinary values are all above zero
    special: bool = True  # whether to run the "special" layout
    tolerance: float | None = 1  # in units of `outcomes.ROUNDING`; 0 is exact, and None ignores the values
    strides: bool = True  # whether to compare the strides of a result that is no view
    differs: dict = field(default_factory=dict)

    def __init__(self, names, *calls, **options):
        assert set(options) <= set(self.__dataclass_fields__), options
        vars(self).update({"names": names, "calls": calls or ("x",), "differs": {}} | options)

    def samples(self, text):
        used = _names_in(text)
        layouts = [layout for layout in self.layouts if self.special or layout != "special"]
        if not used & {"x", "y", "z", "w", "mask"}:
            layouts = layouts[:1]
        for dtype, layout in product(self.dtypes, layouts):
            # Every pair of types runs in two layouts, and one pair in the others.
            every_pair = layout in (layouts[0], "0-d")
            others = product(ALL if every_pair else ["float32"], [False, True]) if "w" in used else [(None, False)]
            scalars = (SCALARS if every_pair else SCALARS[:2]) if "s" in used else [None]
            for (other, other_is_0d), scalar in product(others, scalars):
                yield Sample(dtype, layout, self.shape, self.positive, other, other_is_0d, scalar)

    def check(self, name):
        _check_named(self.differs)
        faults, seen = [], set()
        forms = [form for form in self.forms if form == "operator" or _exists(_path(name, form))]
        for call in self.calls:
            text, worked, refused = f"(lambda *args, **keywords: (args, keywords))({call})", False, set()
            for sample in self.samples(text):
                for form, theirs, ours in _run_forms(name, forms, text, sample):
                    worked |= theirs.error is None
                    mismatch = first_mismatch(ours, theirs, self.tolerance, self.strides)
                    types = (sample.dtype, sample.other, repr(sample.scalar))
                    if theirs.error and form == forms[0] and sample.layout == self.layouts[0]:
                        refused.add(types)
                    if not mismatch or is_wide_unsigned_gap(theirs.error):
                        continue
                    if needs_complex32(theirs, ours):
                        continue
                    excuses = self.excuses(sample, form=form, call=call, error=theirs.error)
                    seen |= excuses
                    # Dtypes that PyTorch refuses may slip through, or meet another error first, in the odd shapes.
                    if not excuses and not (ours.error and types in refused and sample.layout in ("empty", "0-d")):
                        faults.append((f"{name}({call}) as {form}, {sample}", mismatch))
            assert worked, f"PyTorch never accepts {name}({call}); list it under Cases"
        _report(faults)
        assert seen == set(self.differs), f"{name} never differs by {set(self.differs) - seen}"

    def excuses(self, sample, **properties):
        variables = sample.constants(torch) | sample.operands(torch, {"x", "y", "z", "w", "mask"}) | properties
        variables["layout"] = sample.layout
        return {name for name, condition in self.differs.items() if _evaluate(condition, variables)}


def _path(name, form):
    if form in ("method", "in-place"):
        return f"Tensor.{name}" + "_" * (form == "in-place")
    return name


def _exists(path):
    try:
        return callable(attrgetter(path)(torch))
    except AttributeError:
        return False


def _run_forms(name, forms, text, sample):
    """What each library does in each form that applies to these arguments."""
    model = None
    for form in forms:
        if form.endswith("out") and model is None:
            continue

        def finish(library, arguments, form=form, model=model):
            args, keywords = arguments
            if form == "operator":
                return getattr(operator, name)(*args)
            if form.endswith("out"):
                out = _out_like(library, model, strided=form != "out")
                result = attrgetter(name)(library)(*args, **keywords, out=out)
                return out, result is out or isinstance(out, tuple)
            if form != "function" and not (args and isinstance(args[0], library.Tensor)):
                raise _NotApplicable
            return attrgetter(_path(name, form))(library)(*args, **keywords)

        theirs = _run(torch, text, sample, finish)
        if isinstance(theirs.error, _NotApplicable) or (form.endswith("out") and type(theirs.error) is TypeError):
            continue
        if form == "function" and _is_tensors(theirs.result):
            model = theirs.result
        yield form, theirs, _run(tinytensor, text, sample, finish)


class _NotApplicable(Exception):
    pass


def _is_tensors(result):
    parts = result if isinstance(result, tuple) else [result]
    return all(isinstance(part, torch.Tensor) and part.dtype != torch.complex32 for part in parts)


def _out_like(library, model, strided):
    if isinstance(model, tuple):
        return tuple(_out_like(library, part, strided) for part in model)
    dtype = getattr(library, str(model.dtype).removeprefix("torch."))
    if not strided:
        return library.empty(0, dtype=dtype)
    return library.zeros((*reversed(model.shape), 2), dtype=dtype).select(-1, 1).permute(tuple(range(model.ndim))[::-1])
