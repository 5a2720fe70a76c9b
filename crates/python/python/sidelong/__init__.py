"""Online learning with feedback graphs and switching costs, and combinatorial semi-bandits.

- `Graph` says which losses each action shows.
- `compare` plays learners on a table of losses, and `run` plays any experiment. Both give `Results`.
- `Live` plays one learner a round at a time, and `Service` with many requests in flight.
- Subclass `Learner` or `Adversary` for your own, and test it with `check_learner` or `check_adversary`.
- `kinds` lists what is built in.
"""

from ._checks import Coverage, Violation, check_adversary, check_learner
from ._experiments import Kind, compare, kinds, merge, run
from ._graph import Certificate, Graph, Switching
from ._input import InputNote
from ._live import Live
from ._native import VERSION, Feedback, InputError, ServiceFullError, Setting, Stretch, Turn
from ._own import Adversary, Learner
from ._results import Results
from ._service import Belief, Counts, Service, Ticket

__version__ = VERSION

__all__ = [
    "Adversary",
    "Belief",
    "Certificate",
    "Counts",
    "Coverage",
    "Feedback",
    "Graph",
    "InputError",
    "InputNote",
    "Kind",
    "Learner",
    "Live",
    "Results",
    "Service",
    "ServiceFullError",
    "Setting",
    "Stretch",
    "Switching",
    "Ticket",
    "Turn",
    "Violation",
    "check_adversary",
    "check_learner",
    "compare",
    "kinds",
    "merge",
    "run",
]

# Tracebacks and pickles then use the public names, which will not move.
for _name in __all__:
    if globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
