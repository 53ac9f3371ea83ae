"""Operations on truth values and on bits."""

from tinytensor._ops.pointwise.ufuncs import TO_BOOL, Binary, Run, Unary

SELF = {"self": "input"}
UFUNCS = [
    Unary("logical_not", bools="a ^ 1", reals=TO_BOOL, complexes=TO_BOOL,
          doc="Whether each element is zero.", example=("[0, 5]", "[ True, False]")),
    Binary("logical_and", bools="a & b", reals=TO_BOOL, complexes=TO_BOOL, doc="Whether both elements are non-zero.",
           example=("[0, 2, 2]", "tt.tensor([1, 1, 0])", "[False,  True, False]")),
    Binary("logical_or", bools="a | b", reals=TO_BOOL, complexes=TO_BOOL, doc="Whether either element is non-zero.",
           example=("[0, 0, 2]", "tt.tensor([0, 1, 0])", "[False,  True,  True]")),
    Binary("logical_xor", bools="a ^ b", reals=TO_BOOL, complexes=TO_BOOL,
           doc="Whether exactly one of the two elements is non-zero.",
           example=("[0, 2, 2]", "tt.tensor([1, 1, 0])", "[ True, False,  True]")),
    Unary("bitwise_not", bools="a ^ 1", integers="~a", options=["same out"],
          doc="Each element with its bits inverted.", example=("[0, 5]", "[-1, -6]")),
    Binary("bitwise_and", bools="a & b", integers="a & b", operator="and", synonyms=SELF,
           doc="The bits that both elements have.", example=("[0b110, 0b101]", "0b011", "[2, 1]")),
    Binary("bitwise_or", bools="a | b", integers="a | b", operator="or", synonyms=SELF,
           doc="The bits that either element has.", example=("[0b100, 0b001]", "0b011", "[7, 3]")),
    Binary("bitwise_xor", bools="a ^ b", integers="a ^ b", operator="xor", synonyms=SELF,
           doc="The bits that exactly one of the two elements has.", example=("[0b110, 0b011]", "0b011", "[5, 0]")),
    Binary("bitwise_left_shift", integers=Run("shift_integers(True, out, a, b, n)"),
           operator="lshift", synonyms=SELF,
           doc="Each element shifted left by `other` bits.", example=("[1, 3]", "2", "[ 4, 12]")),
    Binary("bitwise_right_shift", integers=Run("shift_integers(False, out, a, b, n)"),
           operator="rshift", synonyms=SELF,
           doc="Each element shifted right by `other` bits, keeping its sign.", example=("[8, -8]", "2", "[ 2, -2]")),
]
