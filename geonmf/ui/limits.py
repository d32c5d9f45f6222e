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
    density = "the teams" if settings.teams_per_node else "ρ"
    for asked, limit, what, advice in (
        (settings.n, MAX_APP_NODES, "nodes", "Lower n"),
        (k, MAX_APP_COMMUNITIES, "communities", "Lower K"),
        (settings.edges_to_draw, MAX_APP_EDGES, "edges", f"Lower n or {density}"),
    ):
        if asked > limit:
            raise InputError(
                f"These settings ask for {asked:,.0f} {what}, and the app's limit is {limit:,}. "
                f"{advice}, or use the Python library."
            )
    settings.check_enough_nodes()


def is_large(settings: Settings) -> bool:
    """Whether a draw and its fit are slow and large enough to take turns with other visitors'."""
    return settings.edges_to_draw + 10 * settings.n > LARGE_EDGES
