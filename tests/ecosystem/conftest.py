"""Each test here skips without its package. With TINYTENSOR_NO_SKIPS=1, as in CI, a skip is a failure."""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return strictly((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return strictly((yield))


def strictly(report):
    if report.skipped and os.environ.get("TINYTENSOR_NO_SKIPS") == "1":
        report.outcome, report.longrepr = "failed", f"skipped, though TINYTENSOR_NO_SKIPS=1: {report.longrepr}"
    return report
