"""The data model: dtypes, shapes, memory, storage and the fields of a tensor."""
