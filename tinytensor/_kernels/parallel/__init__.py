"""The thread pool, the strided iterator and its tiles, and the calls of the operating system."""
