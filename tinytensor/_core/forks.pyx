"""A thread that a fork leaves behind holds its locks for good. So a lock is replaced once this count has changed."""

import os


def _count_fork():
    global count
    count += 1


os.register_at_fork(after_in_child=_count_fork)
