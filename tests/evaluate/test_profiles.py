from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import geonmf
from geonmf.evaluate.attributes import label_column, quantities
from geonmf.evaluate.profiles import explained


@pytest.fixture(scope="module")
def fitted():
    graph = geonmf.as_graph(geonmf.simulate(300, 3, rho=0.3, alpha=0.03))
    fit = geonmf.fit(graph, 3, "spacl")
    return graph, fit, fit.memberships.argmax(axis=1)


def test_profiles_agree_with_counting_the_table(fitted):
    graph, fit, main = fitted
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "name": [f"person {row}" for row in range(300)],
            "town": np.array(["Ayr", "Bath", "Cork"])[
                np.where(random.random(300) < 0.8, main, random.integers(3, size=300))
            ],
            "age": random.normal(30 + 10 * main, 5),
            "coin": random.choice(["heads", "tails"], 300),
        }
    )
    graph = geonmf.join_nodes(graph, table)
    found = geonmf.profiles(fit, graph)
    assert [x.suggested_name for x in found] == ["Ayr", "Bath", "Cork"]
    for a, profile in enumerate(found):
        traits = {trait.column: trait for trait in profile.traits}
        assert set(traits) == {"town", "age"}
        is_from = table.town == profile.suggested_name
        assert traits["town"].inside == pytest.approx(is_from[main == a].mean())
        assert traits["town"].overall == pytest.approx(is_from.mean())
        assert traits["age"].inside == pytest.approx(table.age[main == a].mean())

    def between(columns):
        return columns.groupby(main).transform("mean").var().sum() / columns.var().sum()

    shares = explained(fit, graph)
    assert shares["age"] == pytest.approx(between(table[["age"]]))
    assert shares["town"] == pytest.approx(between(pd.get_dummies(table.town, dtype=float)))
    assert list(shares)[-1] == "coin" and shares["coin"] < 0.03 and label_column(graph) == "name"


def test_suggested_names_are_true_of_most_members_and_never_the_same(fitted):
    graph, fit, main = fitted

    def names(values):
        described = replace(graph, attributes={"unit": list(values)})
        return [profile.suggested_name for profile in geonmf.profiles(fit, described)]

    assert names(main.tolist()) == ["unit = 0", "unit = 1", "unit = 2"]
    assert names(np.where(main < 2, "North", "South")) == ["North (1)", "North (2)", "South"]
    a_third = np.where((main == 0) & (np.arange(300) % 3 == 0), "Rare", "Common")
    assert names(a_third)[0].startswith("around ")


@pytest.mark.parametrize(
    ("values", "is_quantity"),
    [
        ([*range(42)] * 3, False),
        ([10, 20, 30, None] * 5, False),
        ([True, False] * 5, False),
        ([*range(18, 70)] * 3, True),
        ([0.5, 1.5, None] * 5, True),
        ([3, 1, 2], True),
    ],
)
def test_numbered_departments_are_categories_and_ages_are_not(values, is_quantity):
    assert (quantities(values) is not None) == is_quantity
