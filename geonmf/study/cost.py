"""About how long runs take on one core: enough to refuse a study, or to tell the time left."""

from geonmf.settings import Settings
from geonmf.study.design import Study
from geonmf.study.estimators import FLOOR

SLOWER = {"geonmf": 1, "mixed-score": 4, "refined": 5, "variational": 15}  # against GeoNMF
SLOWER_WITH_TEAMS = {"refined": 20}  # it then tries further starts
OTHERS = 2


def graph_seconds(point: Settings, methods: tuple[str, ...]) -> float:
    """Drawing one graph, and running these methods on it."""
    n, edges, k = point.n, point.expected_edges, max(point.k, point.fitted_k or 0)
    drawing = 0.001 + 1.2e-7 * point.edges_to_draw + 3e-7 * n * k
    fitting = 0.004 + 1.5e-8 * edges * k + 1.5e-7 * n * k * k
    floor = 0.0 if point.teams_per_node else (0.08 if point.hubs else 0.04) * k  # none with teams
    slower = SLOWER | SLOWER_WITH_TEAMS if point.teams_per_node else SLOWER
    costs = (floor if name == FLOOR else fitting * slower.get(name, OTHERS) for name in methods)
    return drawing + sum(costs)


def study_seconds(study: Study) -> float:
    """All of its runs."""
    return study.repeats * sum(graph_seconds(x, study.names) for x in study.points.values())


def in_words(seconds: float) -> str:
    """A time in round figures, such as "3 minutes"."""
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds" if seconds >= 1.5 else "a second"
