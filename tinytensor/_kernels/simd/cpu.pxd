# An output this large would only push its own inputs out of the cache, so it bypasses the cache.
cdef Py_ssize_t streaming_bytes
