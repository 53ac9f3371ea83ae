"""For the interpreters that tests start. It is apart from `support`, whose imports would raise the peak."""


def peak():
    """The most bytes that this process has had resident, on Linux."""
    with open("/proc/self/status") as status:
        return int(status.read().partition("VmHWM:")[2].split()[0]) * 1024
