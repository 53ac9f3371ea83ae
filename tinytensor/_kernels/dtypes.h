/* The one table of dtypes. It is constant, so the compiler folds a look-up by a constant type number.
 * A type number is only a row of this table: nothing may depend on their order, and no file holds one. */
#ifndef TT_DTYPES_H
#define TT_DTYPES_H

#include <float.h>

enum {
    TT_BOOL, TT_UINT8, TT_UINT16, TT_UINT32, TT_UINT64, TT_INT8, TT_INT16, TT_INT32, TT_INT64,
    TT_FLOAT16, TT_BFLOAT16, TT_FLOAT32, TT_FLOAT64, TT_COMPLEX64, TT_COMPLEX128,
    TT_FLOAT8_E4M3FN, TT_FLOAT8_E4M3FNUZ, TT_FLOAT8_E5M2, TT_FLOAT8_E5M2FNUZ, TT_FLOAT8_E8M0FNU,
    TT_TYPE_COUNT, TT_NO_TYPE = TT_TYPE_COUNT
};

/* A later kind can hold the values of an earlier one. */
enum { TT_NO_KIND = -1, TT_BOOL_KIND, TT_INTEGER_KIND, TT_FLOAT_KIND, TT_COMPLEX_KIND };

static const struct tt_dtype {
    unsigned char size;
    signed char kind;
    unsigned char is_signed;
    signed char working;   /* what products and layers compute in; none if the dtype is for storage only */
    signed char real;      /* the dtype of a complex number's parts, or else itself */
    /* A float's format. Its least normal value is 2 ** (1 - bias). */
    unsigned char fraction_bits;
    short bias;
    double largest;
    /* Its names, of which an empty one means that the format lacks the dtype. */
    char name[16];
    char legacy[16];       /* as in PyTorch's FloatTensor and FloatStorage */
    char safetensors[12];
    char buffer[3];        /* the format of the buffer protocol. NumPy has just the dtypes that have one */
    unsigned char dlpack;  /* the type code */
} tt_dtypes[TT_TYPE_COUNT + 1] = {
    [TT_BOOL] = {1, TT_BOOL_KIND, 0, TT_INT32, TT_BOOL, 0, 0, 0, "bool", "Bool", "BOOL", "?", 6},

    [TT_UINT8] = {1, TT_INTEGER_KIND, 0, TT_INT32, TT_UINT8, 0, 0, 0, "uint8", "Byte", "U8", "B", 1},
    [TT_UINT16] = {2, TT_INTEGER_KIND, 0, TT_INT32, TT_UINT16, 0, 0, 0, "uint16", "UInt16", "U16", "H", 1},
    [TT_UINT32] = {4, TT_INTEGER_KIND, 0, TT_UINT32, TT_UINT32, 0, 0, 0, "uint32", "UInt32", "U32", "I", 1},
    [TT_UINT64] = {8, TT_INTEGER_KIND, 0, TT_UINT64, TT_UINT64, 0, 0, 0, "uint64", "UInt64", "U64", "Q", 1},
    [TT_INT8] = {1, TT_INTEGER_KIND, 1, TT_INT32, TT_INT8, 0, 0, 0, "int8", "Char", "I8", "b", 0},
    [TT_INT16] = {2, TT_INTEGER_KIND, 1, TT_INT32, TT_INT16, 0, 0, 0, "int16", "Short", "I16", "h", 0},
    [TT_INT32] = {4, TT_INTEGER_KIND, 1, TT_INT32, TT_INT32, 0, 0, 0, "int32", "Int", "I32", "i", 0},
    [TT_INT64] = {8, TT_INTEGER_KIND, 1, TT_INT64, TT_INT64, 0, 0, 0, "int64", "Long", "I64", "q", 0},

    [TT_FLOAT16] = {2, TT_FLOAT_KIND, 1, TT_FLOAT32, TT_FLOAT16, 10, 15, 65504,
                    "float16", "Half", "F16", "e", 2},
    [TT_BFLOAT16] = {2, TT_FLOAT_KIND, 1, TT_FLOAT32, TT_BFLOAT16, 7, 127, 0x1.FEp127,
                     "bfloat16", "BFloat16", "BF16", "", 4},
    [TT_FLOAT32] = {4, TT_FLOAT_KIND, 1, TT_FLOAT32, TT_FLOAT32, 23, 127, FLT_MAX,
                    "float32", "Float", "F32", "f", 2},
    [TT_FLOAT64] = {8, TT_FLOAT_KIND, 1, TT_FLOAT64, TT_FLOAT64, 52, 1023, DBL_MAX,
                    "float64", "Double", "F64", "d", 2},

    [TT_COMPLEX64] = {8, TT_COMPLEX_KIND, 1, TT_COMPLEX64, TT_FLOAT32, 23, 127, FLT_MAX,
                      "complex64", "ComplexFloat", "C64", "Zf", 5},
    [TT_COMPLEX128] = {16, TT_COMPLEX_KIND, 1, TT_COMPLEX128, TT_FLOAT64, 52, 1023, DBL_MAX,
                       "complex128", "ComplexDouble", "", "Zd", 5},

    [TT_FLOAT8_E4M3FN] = {1, TT_FLOAT_KIND, 1, TT_NO_TYPE, TT_FLOAT8_E4M3FN, 3, 7, 448,
                          "float8_e4m3fn", "Float8_e4m3fn", "F8_E4M3", "", 10},
    [TT_FLOAT8_E4M3FNUZ] = {1, TT_FLOAT_KIND, 1, TT_NO_TYPE, TT_FLOAT8_E4M3FNUZ, 3, 8, 240,
                            "float8_e4m3fnuz", "Float8_e4m3fnuz", "F8_E4M3FNUZ", "", 11},
    [TT_FLOAT8_E5M2] = {1, TT_FLOAT_KIND, 1, TT_NO_TYPE, TT_FLOAT8_E5M2, 2, 15, 57344,
                        "float8_e5m2", "Float8_e5m2", "F8_E5M2", "", 12},
    [TT_FLOAT8_E5M2FNUZ] = {1, TT_FLOAT_KIND, 1, TT_NO_TYPE, TT_FLOAT8_E5M2FNUZ, 2, 16, 57344,
                            "float8_e5m2fnuz", "Float8_e5m2fnuz", "F8_E5M2FNUZ", "", 13},
    /* Only an exponent, whose zero stands for a normal value too. */
    [TT_FLOAT8_E8M0FNU] = {1, TT_FLOAT_KIND, 0, TT_NO_TYPE, TT_FLOAT8_E8M0FNU, 0, 128, 0x1p127,
                           "float8_e8m0fnu", "Float8_e8m0fnu", "F8_E8M0", "", 14},

    [TT_NO_TYPE] = {0, TT_NO_KIND, 0, TT_NO_TYPE, TT_NO_TYPE},
};

#endif
