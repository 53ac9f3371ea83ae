# Written by `python -m tools.describe`.

from tinytensor._profiling.events import EventList as EventList
from tinytensor._profiling.events import FunctionEvent as FunctionEvent
from tinytensor._profiling.events import FunctionEventAvg as FunctionEventAvg
from tinytensor._profiling.events import Interval as Interval
from tinytensor._profiling.api import ProfilerAction as ProfilerAction
from tinytensor._profiling.api import ProfilerActivity as ProfilerActivity
from tinytensor._profiling.api import profile as profile
from tinytensor._profiling.api import record_function as record_function
from tinytensor._profiling.api import schedule as schedule
from tinytensor._profiling.api import supported_activities as supported_activities

__all__ = [
    "EventList", "FunctionEvent", "FunctionEventAvg", "Interval", "ProfilerAction", "ProfilerActivity", "profile",
    "record_function", "schedule", "supported_activities"
]
