"""The largest simulation that the app draws, and what it counts as large."""

from geonmf.errors import InputError
from geonmf.settings import Settings

MAX_APP_NODES = 100_000
MAX_APP_EDGES = 5_000_000
MAX_APP_COMMUNITIES = 24
LARGE_EDGES = 600_000


def check_size(settings: Settings) -> None:
    """Raise InputError, before any work, for settings that the app will not draw."""
    k = max(settings.k, settings.fitted_k or 0)
    for asked, limit, what, advice in (
        (settings.n, MAX_APP_NODES, "nodes", "Lower n"),
        (k, MAX_APP_COMMUNITIES, "communities", "Lower K"),
        (settings.expected_edges, MAX_APP_EDGES, "edges", "Lower n or ρ"),
    ):
        if asked > limit:
            raise InputError(
                f"These settings ask for {asked:,.0f} {what}, and the app's limit is {limit:,}. "
                f"{advice}, or use the Python library."
            )
    settings.check_enough_nodes()


def is_large(settings: Settings) -> bool:
    return settings.expected_edges + 10 * settings.n > LARGE_EDGES
