"""Read a pickle that may be hostile: it can build plain containers, and call only the functions that it is offered.

Overriding `pickle.Unpickler.find_class` is not enough. That class allocates whatever a length or a memo index asks for,
lets a pickle set attributes and items on any object in reach, and overflows the C stack hashing a deep tuple.
"""

import codecs
import pickle
import struct
from _compat_pickle import IMPORT_MAPPING, NAME_MAPPING
from collections import Counter, OrderedDict
from collections.abc import Callable
from functools import partial
from typing import IO, Any

import tinytensor as tt
from tinytensor._core.device import device
from tinytensor._core.shape import Size
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.pickling import set_state, split_state
from tinytensor._serialization.pytorch.counterparts import public_name
from tinytensor._serialization.pytorch.keys import KeyBudget
from tinytensor._serialization.pytorch.names import LONGEST_NAME, MOST_ARGUMENTS, NEVER_SAFE, safe_names
from tinytensor._serialization.pytorch.quantized import PackedWeights
from tinytensor._serialization.pytorch.rebuilding import Rebuilder, parameter
from tinytensor._serialization.reading import Options
from tinytensor._tensor import Tensor

PLAIN_NAMES: dict[str, Any] = {
    "collections.OrderedDict": OrderedDict, "collections.Counter": Counter, "_codecs.encode": codecs.encode,
    **{f"builtins.{cls.__name__}": cls for cls in (bytearray, bytes, complex, frozenset, set)},
}
# The types of the arguments that pickle itself gives these. Others, as in `bytearray(2**40)`, are refused.
SIGNATURES: dict[object, list[tuple[type, ...]]] = {
    OrderedDict: [(), (list,)], Counter: [(), (dict,)], set: [(), (list,)], frozenset: [(), (list,)],
    bytes: [()], bytearray: [(), (bytes,), (str, str)], codecs.encode: [(str, str)], complex: [(float, float)],
    Size: [(tuple,), (list,)], device: [(str,), (str, int)],
}
LAST_DEVICE = (1 << 63) - 1

U1, U2, U4, U8, I4, F8 = map(struct.Struct, ("<B", "<H", "<I", "<Q", "<i", ">d"))
CONSTANTS = {pickle.NONE: None, pickle.NEWTRUE: True, pickle.NEWFALSE: False, pickle.EMPTY_TUPLE: ()}
EMPTY = {pickle.EMPTY_LIST: list, pickle.EMPTY_DICT: dict, pickle.EMPTY_SET: set}
NUMBERS = {pickle.BININT1: U1, pickle.BININT2: U2, pickle.BININT: I4, pickle.BINFLOAT: F8}
PUTS = {pickle.BINPUT: U1, pickle.LONG_BINPUT: U4}
GETS = {pickle.BINGET: U1, pickle.LONG_BINGET: U4}
SHORT_TUPLES = {pickle.TUPLE1: 1, pickle.TUPLE2: 2, pickle.TUPLE3: 3}
SKIPPED = {pickle.PROTO: 1, pickle.FRAME: 8}  # with the lengths of their arguments
# What these add items to, and how many they take from the stack; None is all since the last mark.
ADDITIONS = {
    pickle.APPEND: (list, 1), pickle.APPENDS: (list, None), pickle.SETITEM: (dict, 2), pickle.SETITEMS: (dict, None),
    pickle.ADDITEMS: (set, None),
}


class RestrictedUnpickler:
    """Reads protocols 1 to 5 from a file that is `size` bytes long. Damage may raise any exception."""

    def __init__(
        self, file: IO[bytes], size: int, names: Rebuilder, persistent_load: Callable[[Any], object], options: Options
    ) -> None:
        """Of what `names` gives, the pickle may call its `functions`, which check their own arguments."""
        self.file, self.size, self.names, self.persistent_load = file, size, names, persistent_load
        self.functions = set(map(id, names.functions.values()))
        self.safe_names = safe_names(options.safe_globals)
        self.safe_ids = set(map(id, [*self.safe_names.values(), PackedWeights]))
        self.fix_imports = options.fix_imports
        self.copied_items = 0
        self.keys = KeyBudget(file.tell)
        text = partial(str, encoding="utf-8", errors="surrogatepass")
        python2_text: Callable[[bytes], object] = partial(str, encoding=options.encoding, errors=options.errors)
        if options.encoding == "bytes":
            python2_text = bytes
        integer = partial(int.from_bytes, byteorder="little", signed=True)
        # A length comes first, and then that many bytes to convert.
        self.counted: dict[bytes, tuple[struct.Struct, Callable[[bytes], object]]] = {
            pickle.SHORT_BINUNICODE: (U1, text), pickle.BINUNICODE: (U4, text), pickle.BINUNICODE8: (U8, text),
            pickle.SHORT_BINBYTES: (U1, bytes), pickle.BINBYTES: (U4, bytes), pickle.BINBYTES8: (U8, bytes),
            pickle.SHORT_BINSTRING: (U1, python2_text), pickle.BINSTRING: (U4, python2_text),
            pickle.LONG1: (U1, integer), pickle.LONG4: (U4, integer), pickle.BYTEARRAY8: (U8, bytearray),
        }

    def load(self) -> Any:
        try:
            return self.run()
        except struct.error:
            raise LoadError("it is truncated: its pickle ends early") from None
        except (IndexError, KeyError):
            raise LoadError("it is damaged: its pickle refers to an object that it never made") from None

    def run(self) -> Any:
        read, counted = self.file.read, self.counted
        stack: list[Any] = []
        marked: list[list[Any]] = []  # the stacks that marks have put aside
        memo: dict[int, Any] = {}
        while (code := read(1)) != pickle.STOP:  # the commonest come first
            if field := PUTS.get(code):
                memo[field.unpack(read(field.size))[0]] = stack[-1]
            elif field := GETS.get(code):
                stack.append(memo[field.unpack(read(field.size))[0]])
            elif field := NUMBERS.get(code):
                stack.append(field.unpack(read(field.size))[0])
            elif code in counted:
                field, convert = counted[code]
                (length,) = field.unpack(read(field.size))
                if length > self.size or len(data := read(length)) < length:
                    raise LoadError(f"it is truncated or damaged: its pickle claims a string of {length} bytes")
                stack.append(convert(data))
            elif code in CONSTANTS:
                stack.append(CONSTANTS[code])
            elif code == pickle.MARK:
                marked.append(stack)
                stack = []
            elif code == pickle.TUPLE:
                items, stack = stack, marked.pop()
                stack.append(tuple(items))
            elif code in SHORT_TUPLES:
                stack.append(tuple(take(stack, SHORT_TUPLES[code])))
            elif code == pickle.REDUCE:
                stack.append(self.call(*take(stack, 2)))
            elif code == pickle.BINPERSID:
                stack.append(self.persistent_load(stack.pop()))
            elif code == pickle.MEMOIZE:
                memo[len(memo)] = stack[-1]
            elif code in EMPTY:
                stack.append(EMPTY[code]())
            elif code in ADDITIONS:
                kind, count = ADDITIONS[code]
                items, stack = (take(stack, count), stack) if count else (stack, marked.pop())
                self.add_items(stack[-1], kind, items)
            elif code == pickle.BUILD:
                state = stack.pop()
                self.set_attributes(stack[-1], state)
            elif code == pickle.NEWOBJ:
                stack.append(self.create(*take(stack, 2)))
            elif code == pickle.NEWOBJ_EX:
                stack.append(self.create(*take(stack, 3)))
            elif code == pickle.GLOBAL:
                stack.append(self.find(self.line(), self.line()))
            elif code == pickle.STACK_GLOBAL:
                stack.append(self.find(*take(stack, 2)))
            elif code == pickle.FROZENSET:
                items, stack = stack, marked.pop()
                self.keys.spend(items)
                stack.append(frozenset(items))
            elif code in (pickle.INT, pickle.LONG):
                digits = self.line()
                stack.append(digits == "01" if digits in ("00", "01") else int(digits.removesuffix("L")))
            elif code == pickle.POP:  # these two end a tuple that contains itself
                stack.pop()
            elif code == pickle.POP_MARK:
                stack = marked.pop()
            elif code in SKIPPED:
                read(SKIPPED[code])
            elif code:
                raise LoadError(f"it is damaged, or needs weights_only=False: its pickle has the opcode {code!r}")
            else:
                raise LoadError("it is truncated: its pickle ends early")
        return stack.pop()

    def line(self) -> str:
        line = self.file.readline(LONGEST_NAME)
        if not line.endswith(b"\n"):
            raise LoadError("it is truncated or damaged: a name in its pickle has no end")
        return line[:-1].decode()

    def find(self, module: object, name: object) -> Any:
        if type(module) is not str or type(name) is not str or len(module) + len(name) > LONGEST_NAME:
            raise LoadError("it is damaged: a name in its pickle is not text, or is too long")
        if self.fix_imports:  # up to protocol 2, even Python 3 writes the names that Python 2 had
            module, name = NAME_MAPPING.get((module, name), (IMPORT_MAPPING.get(module, module), name))
        full_name = f"{module}.{name}"
        if module in NEVER_SAFE:
            return self.refuse(full_name, "If")
        if (found := PLAIN_NAMES.get(full_name) or self.names.find(full_name)) is not None:
            return found
        for spelling in full_name, public_name(full_name):
            if spelling in self.safe_names:
                return self.safe_names[spelling]
        return self.refuse(full_name, "If you trust that, allow it with serialization.add_safe_globals. If")

    def refuse(self, name: str, remedy: str) -> Any:
        raise LoadError(
            f"it names {name}, which tensors and plain containers do not need. {remedy} you trust the file to run any "
            "code, pass weights_only=False"
        )

    def create(self, cls: Any, arguments: Any, keywords: Any = None) -> Any:
        if id(cls) not in self.safe_ids:
            raise LoadError("its pickle makes an object of a class that is no safe global")
        return cls.__new__(cls, *arguments, **(keywords or {}))

    def call(self, function: Any, arguments: Any) -> Any:
        if type(arguments) is not tuple or not callable(function):
            raise LoadError(f"it is damaged: its pickle calls a {type(function).__name__}")
        if id(function) in self.safe_ids:
            return function(*arguments)
        if len(arguments) > MOST_ARGUMENTS:
            raise LoadError(f"it is damaged: its pickle makes a call with {len(arguments)} arguments")
        if id(function) in self.functions:
            for attributes in split_state(arguments[3] if len(arguments) == 4 else None):  # where a tensor has them
                if isinstance(attributes, dict):
                    self.count_copy(attributes)
            return function(*arguments)
        types = tuple(map(type, arguments))
        if types in ((Tensor,), (Tensor, bool)) and function is tt.nn.Parameter:  # as early versions wrote one
            return parameter(*arguments)
        if types not in SIGNATURES.get(function, ()) or (
            types == (str, str) and arguments[1] not in ("latin1", "latin-1")
        ):
            given = ", ".join(cls.__name__ for cls in types[:5])
            called = getattr(function, "__name__", type(function).__name__)
            raise LoadError(f"its pickle calls {called}({given}), which needs weights_only=False")
        if arguments and function is not complex:
            self.count_copy(arguments[0])
            if function is OrderedDict:  # Python 2 gives pairs
                self.keys.spend(key for key, _ in map(pair, arguments[0]))
            if function in (set, frozenset, Counter):
                self.keys.spend(arguments[0])
            if function is Size and any(type(size) is not int for size in arguments[0]):
                raise LoadError("it is damaged: a Size in its pickle holds something other than ints")
            if function is device and (device(*arguments).index or 0) > LAST_DEVICE:  # it is hashed by its digits
                raise LoadError("it is damaged: a device in its pickle has a huge index")
        return function(*arguments)

    def add_items(self, target: Any, kind: type, items: list[Any]) -> None:
        if not isinstance(target, kind):
            raise LoadError(
                f"it is damaged, or needs weights_only=False: its pickle takes a {type(target).__name__} for a "
                f"{kind.__name__}"
            )
        if isinstance(target, dict):
            self.keys.spend(items[::2], target)
            for key, value in zip(items[::2], items[1::2], strict=True):
                target[key] = value
        elif isinstance(target, set):
            self.keys.spend(items, target)
            target.update(items)
        elif isinstance(target, list):
            target.extend(items)

    def set_attributes(self, target: Any, state: Any) -> None:
        """A state dict has its `_metadata` so."""
        if id(type(target)) in self.safe_ids:
            return set_state(target, state)
        if type(target) is not OrderedDict or type(state) is not dict:
            cls = type(target)
            raise LoadError(
                f"its pickle sets the state of a {cls.__module__}.{cls.__qualname__}, which needs "
                "serialization.add_safe_globals or weights_only=False"
            )
        self.keys.spend(state)
        if any(type(name) is not str or hasattr(OrderedDict, name) for name in state):
            raise LoadError("its pickle replaces a method of an OrderedDict, which needs weights_only=False")
        self.count_copy(state)
        vars(target).update(state)

    def count_copy(self, items: Any) -> None:
        """A few bytes can copy a long list again, while a real pickle copies each item at most twice."""
        self.copied_items += len(items)
        if self.copied_items > 2 * self.file.tell():
            raise LoadError("its pickle builds far more than it holds, which needs weights_only=False")


class Survey(RestrictedUnpickler):
    """Goes through a pickle without making any object, and notes the names that a load would refuse."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.refused: set[str] = set()

    def refuse(self, name: str, remedy: str) -> None:
        self.refused.add(name)

    def skip(self, *arguments: Any, **keywords: Any) -> None:
        pass

    create = call = add_items = set_attributes = skip


def take(stack: list[Any], count: int) -> list[Any]:
    if len(stack) < count:
        raise IndexError
    items = stack[-count:]
    del stack[-count:]
    return items


def pair(item: Any) -> Any:
    if type(item) not in (list, tuple) or len(item) != 2:
        raise LoadError("it is damaged: an item of an OrderedDict in its pickle is not a pair")
    return item
