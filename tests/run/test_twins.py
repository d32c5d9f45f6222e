from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import geonmf
from geonmf.methods import run_method
from geonmf.run import run
from geonmf.run.twins import Twins, described, twin_settings
from geonmf.settings import Settings, from_query

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    "changes",
    [
        {"imbalance": 4, "beta_min": 0.6, "cross": 0.05},
        {"block": "opposites"},
        {"rho": 0.08, "hubs": 0.8},
        {"teams_per_node": 8},
        {"teams_per_node": 6, "team_size": 6, "hubs": 0.5, "alpha": 0.1},
    ],
    ids=str,
)
def test_a_twin_has_the_graphs_hubs_and_teams_and_predicts_its_error(changes):
    truth = Settings(n=1500, method="refined", seed=9, **changes)
    original = run(truth)
    twin = twin_settings(original.fit, original.sample.as_graph())
    assert from_query(twin.to_query()) == (twin, [])
    assert twin.mean_degree == pytest.approx(original.sample.adjacency.nnz / 1500, rel=0.05)
    assert twin.hubs == pytest.approx(truth.hubs, abs=0.1)
    assert twin.teams_per_node == pytest.approx(truth.teams_per_node, rel=0.1)
    assert ("hubs" in described(twin), "teams" in described(twin)) == (
        "hubs" in changes,
        "teams_per_node" in changes,
    )
    assert Twins().with_another(twin).errors[0] == pytest.approx(original.scores.error, rel=0.2)


def test_fifty_communities_have_a_twin():
    sample = geonmf.simulate(1000, 50, 0.9, 0.002)
    twin = twin_settings(run_method(sample, 50, "spacl"), sample.as_graph())
    assert twin.k == 50 and not twin.teams_per_node  # though its communities are almost cliques
    assert from_query(twin.to_query()) == (twin, [])
    assert twin.draw().adjacency.nnz / twin.n == pytest.approx(sample.adjacency.nnz / 1000, rel=0.1)


@pytest.mark.parametrize(
    "source",
    [nx.barbell_graph(6, 0), nx.ring_of_cliques(8, 5), nx.path_graph(9), nx.wheel_graph(40)],
)
def test_graphs_far_from_the_model_have_twins(source):
    graph = geonmf.as_graph(source)
    twin = twin_settings(run_method(graph, 2, "symnmf"), graph)
    assert twin.mean_degree == pytest.approx(graph.degrees.mean(), rel=0.15)


def test_where_there_is_no_twin_the_reason_is_given():
    graph = geonmf.as_graph(nx.karate_club_graph())
    fit = run_method(graph, 2, "spacl")
    with pytest.raises(geonmf.InputError, match="two-mode"):
        twin_settings(fit, replace(graph, sides=np.arange(34) // 17))
    with pytest.raises(geonmf.InputError, match="registered"):
        twin_settings(replace(fit, method="mine"), graph)
