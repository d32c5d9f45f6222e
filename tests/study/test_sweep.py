import subprocess
import sys
import warnings
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest
from driving import ROOT
from hypothesis import given, settings
from hypothesis import strategies as some

import geonmf
from geonmf.evaluate.floor import NO_FLOOR_WITH_TEAMS
from geonmf.run import run
from geonmf.run.theory import signal_to_noise
from geonmf.settings import CONTROLS, DEFAULTS, Settings, from_query
from geonmf.study import runs
from geonmf.study.design import AXES, design, settings_of
from geonmf.study.estimators import FLOOR
from geonmf.study.ranges import SLIDING, halved_and_doubled, on_stops, spaced
from geonmf.study.schedule import as_finished, tasks
from geonmf.study.table import COLUMNS, to_table
from geonmf.study.workers import Workers

GRID = {"rho": [0.2, 0.5], "alpha": [0.1, 0.3]}
SMALL = {"n": 300, "repeats": 2}


def assert_same(first, second):
    pd.testing.assert_frame_equal(
        *(table.drop(columns="seconds").reset_index(drop=True) for table in (first, second)),
        check_exact=True,
    )


@pytest.fixture(scope="module")
def table():
    return geonmf.sweep(GRID, methods=["geonmf", "spacl"], **SMALL)


def test_the_columns_are_those_of_format_version_2(table):
    assert " ".join(table.columns) == (
        "k rho alpha n beta_min cross imbalance pure fitted_k noise_free twin "
        "hubs teams_per_node team_size block sizes seed method "
        "error block_error rho_error rank_correlation purity seconds guessing signal_to_noise "
        "failed failure fingerprint"
    )
    assert len(table) == 16 and not table.isna().any(axis=None)


def test_a_row_is_the_run_that_its_link_opens(table):
    for row in table.to_dict("records"):
        chosen, problems = from_query(settings_of(row).to_query())
        result = run(chosen)
        truth = result.sample.memberships
        assert not problems and chosen.fitted_k is None
        assert {name: row[name] for name in vars(result.scores)} == vars(result.scores)
        assert row["rank_correlation"] == geonmf.rank_correlation(result.fit.memberships, truth)
        assert row["guessing"] == geonmf.guessing_error(truth)
        assert row["signal_to_noise"] == signal_to_noise(chosen)


def test_methods_share_graphs_and_studies_with_other_seeds_do_not(table):
    graphs = table.groupby(["rho", "alpha", "seed"])
    assert set(graphs.size()) == {2} and set(graphs.guessing.nunique()) == {1}
    seeds = [design({}, Settings(seed=seed), "geonmf", 50).seeds for seed in range(4)]
    assert [each[0] for each in seeds] == [0, 1, 2, 3] and len(np.unique(seeds)) == 200


def test_a_result_ignores_the_order_and_the_rest_of_the_grid(table):
    other = geonmf.sweep(
        {"alpha": [1, 0.3], "rho": np.array([0.5, 0.1])}, methods="spacl", n=300, repeats=1
    )
    one = "rho == 0.5 and alpha == 0.3 and method == 'spacl' and seed == 0"
    assert len(other.query(one)) == 1
    assert_same(other.query(one), table.query(one))


def test_worker_processes_and_threads_give_the_same_table():
    grid, base = {"n": [300, 12_000]}, Settings(rho=0.02, alpha=0.1)  # BLAS would split 12,000 rows
    study, results = design(grid, base, "geonmf", 2), {}
    with closing(Workers(2)) as pool:
        for new in as_finished(tasks(study, {}), lambda task: pool.submit(runs.perform, task), 4):
            results |= new
    with ThreadPoolExecutor(3) as threads:
        threaded = geonmf.sweep(grid, rho=0.02, alpha=0.1, repeats=2, executor=threads)
    assert_same(to_table(study, results), threaded)


def test_a_dask_cluster_gives_the_same_table(table):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        pool = client.get_executor()
        assert_same(geonmf.sweep(GRID, methods=["geonmf", "spacl"], executor=pool, **SMALL), table)
        # As in a notebook, no other process could import these.
        own = {"methods": lambda a, k: a[:, :k], "measures": {"width": lambda fit, sample: fit.k}}
        assert geonmf.sweep({}, executor=pool, **own, **SMALL)["width"].tolist() == [3, 3]
        with pytest.raises(ValueError, match="get_executor"):
            geonmf.sweep(GRID, executor=client)


def test_a_script_needs_no_guard_and_loads_no_dashboard(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "import geonmf\n"
        "print('started')\n"
        "table = geonmf.sweep({'rho': [0.1, 0.2]}, n=300, repeats=60, workers=2)\n"
        "print(table.error.count(), {'streamlit', 'plotly'} & set(sys.modules))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("started\n120 set()\n", "")


def test_the_floor_is_a_row_of_its_own():
    rows = geonmf.sweep({"noise_free": [False, True]}, n=300, repeats=1, floor=True)
    assert rows.method.tolist() == ["geonmf", FLOOR] * 2
    assert rows.error[1] == geonmf.bayes_floor(Settings(n=300).draw())
    assert rows.error[3] == 0 and rows.error[2] < 1e-6


@pytest.mark.filterwarnings("error")
def test_where_no_floor_is_known_its_row_says_so_and_has_not_failed():
    rows = geonmf.sweep({"teams_per_node": [0, 8]}, n=100, repeats=1, floor=True)
    floors = rows[rows.method == FLOOR]
    assert floors.error.isna().tolist() == [False, True] and not rows.failed.any()
    assert floors.failure.tolist() == ["", NO_FLOOR_WITH_TEAMS]


def test_a_failed_fit_keeps_its_row_and_warns():
    with pytest.warns(UserWarning, match="2 of 4 runs failed.*no edges"):
        rows = geonmf.sweep({"rho": [1e-9, 0.5]}, **SMALL)
    assert rows.failed.tolist() == rows.error.isna().tolist() == [True, True, False, False]


def test_a_crash_in_one_method_spares_the_others(monkeypatch):
    def crashing(chosen, sample=None, method=None):
        if method == geonmf.METHODS["spacl"] and sample:
            raise MemoryError("two\nlines")
        return run(chosen, sample, method)

    monkeypatch.setattr(runs, "run", crashing)
    with pytest.warns(UserWarning, match="Not finished: MemoryError: two lines"):
        rows = geonmf.sweep({}, methods=["spacl", "geonmf"], n=300, repeats=1)
    assert rows.failed.tolist() == [True, False]


def test_an_executor_that_breaks_keeps_what_it_finished():
    class Breaking(ThreadPoolExecutor):
        calls = count()

        def submit(self, *call):
            if next(self.calls) >= 3:
                raise BrokenExecutor("gone")
            return super().submit(*call)

    with Breaking() as pool, pytest.warns(UserWarning, match="5 of 8 runs failed.*gone"):
        assert geonmf.sweep(GRID, executor=pool, **SMALL).error.count() == 3


def test_a_matrix_is_a_value_of_block_and_sets_k_unless_that_is_given(tmp_path):
    two, four = np.array([[1, 0.1], [0.1, 0.8]]), np.eye(4) / 2
    options = {"n": 300, "repeats": 1, "rho": 1, "file": tmp_path / "study.csv"}
    fixed = geonmf.sweep({}, block=two, **options)
    varied = geonmf.sweep({"block": [two, four, "chain"]}, **options)
    assert varied.k.tolist() == [2, 4, 3] and varied.seconds[0] == fixed.seconds[0]
    row = pd.read_csv(options["file"]).iloc[0]
    assert settings_of(row).draw().block.tolist() == two.tolist()
    assert [x.k for x in design({"block": [two, four]}, {"k": 3}, "geonmf", 1).points.values()] == [
        3,
        3,
    ]


def test_grids_join_and_repeated_points_run_once():
    grids = [{"rho": [0.3, 0.6, 0.6]}, {"fitted_k": [None, 3, 4]}]
    rows = geonmf.sweep(grids, n=300, repeats=1)
    assert rows[["rho", "fitted_k"]].to_numpy().tolist() == [[0.3, 3], [0.6, 3], [0.3, 4]]


@pytest.mark.parametrize(
    ("grid", "options", "words"),
    [
        ({"density": [1]}, {}, "'density' is not a parameter"),
        ({"rho": [0.1]}, {"nodes": 5}, "'nodes' is not a parameter"),
        ({"seed": [1, 2]}, {}, "'seed'.*repeats"),
        ({"rho": []}, {}, r"rho needs 1 to .* not \[\]"),
        ({"k": range(5, 2)}, {}, r"k needs .* not range\(5, 2\)"),
        ({"rho": 0.3}, {}, "rho needs a list of values, not 0.3"),
        ({"rho": [0.5, 1.5]}, {}, "rho must be .* not 1.5"),
        ({"alpha": [np.nan]}, {}, "alpha must be .* not nan"),
        ({"k": [2, 50]}, {"n": 20}, "n=20 is too few nodes for k=50"),
        ({"n": [100, 1_000_000]}, {}, "n=1,000,000 and rho=0.3 give"),
        ({"rho": [0.1]}, {"rho": 0.2}, "rho is both varied and fixed"),
        ({"n": range(10, 10**12)}, {}, "n needs 1 to 2,000,000 values"),
        ({"rho": [0.1]}, {"repeats": 10**9}, "1,000,000,000 runs"),
        ({"rho": [0.1]}, {"repeats": 0}, "repeats must be .* not 0"),
        ({"rho": [0.1]}, {"methods": ["louvain"]}, "not 'louvain'"),
        ({"rho": [0.1]}, {"methods": []}, "methods needs"),
        ({"rho": [0.1]}, {"workers": 0}, "workers must be .* not 0"),
        ("rho", {}, "A grid looks like"),
    ],
)
def test_bad_input_is_named_before_any_work(grid, options, words, tmp_path):
    with pytest.raises(geonmf.InputError, match=words):
        geonmf.sweep(grid, file=tmp_path / "study.csv", **options)
    assert not list(tmp_path.iterdir())


@settings(max_examples=15)
@given(some.sampled_from(list(SLIDING)), some.data())
def test_every_control_is_an_axis(name, data):
    value = data.draw(some.sampled_from([x for x in CONTROLS[name].stops if x <= 200]))
    with warnings.catch_warnings(action="ignore"):
        rows = geonmf.sweep({name: [value]}, repeats=1, **({} if name == "n" else {"n": 200}))
    assert tuple(rows.columns) == COLUMNS and rows[name].tolist() == [value]
    assert rows.failed[0] != np.isfinite(rows.error[0]) and "Not finished" not in rows.failure[0]


def test_work_goes_from_coarse_to_fine_and_a_curves_floor_comes_last():
    nine = [step / 10 for step in range(1, 10)]
    work = list(tasks(design({"rho": nine, "alpha": nine}, DEFAULTS, "geonmf", 2, True), {}))
    seen = [(task.point.rho, task.point.alpha) for task in work]
    for values in (nine[::8], nine[::4], nine[::2], nine):
        assert set(seen[: len(values) ** 2]) == {(x, y) for x in values for y in values}
    assert {task.methods for task in work} == {("geonmf", FLOOR)}
    curve = tasks(design({"rho": nine}, DEFAULTS, "geonmf", 2, True), {})
    assert [task.methods for task in curve] == [("geonmf",)] * 18 + [(FLOOR,)] * 18


@given(some.sampled_from(list(SLIDING)), some.data())
def test_more_detail_keeps_the_values_of_less(name, data):
    ends = some.lists(some.sampled_from(AXES[name].stops), min_size=2, max_size=2, unique=True)
    low, high = sorted(data.draw(ends))
    coarse, fine = on_stops(name, low, high, 7), on_stops(name, low, high, 25)
    assert set(coarse) <= set(fine) and len(coarse) <= 7 and len(fine) <= 25
    assert fine == sorted(set(fine)) and (coarse[0], coarse[-1]) == (low, high)


def test_ranges_and_steps():
    assert spaced("rho", 0.01, 1, 3) == [0.01, 0.1, 1]
    assert spaced("cross", 0, 0.3, 4) == [0, 0.1, 0.2, 0.3]
    assert spaced("k", 2, 4, 9) == [2, 3, 4]
    assert on_stops("rho", 1e-6, 1e-4, 3) == [1e-6, 1e-5, 1e-4]
    steps = {name: halved_and_doubled(name, Settings(k=2, rho=0.8)) for name in SLIDING}
    assert (steps["k"], steps["fitted_k"], steps["rho"]) == ([4], [4], [0.4, 1])
    assert (steps["n"], steps["cross"], steps["beta_min"]) == ([1000, 4000], [0.1], [0.5])


@pytest.mark.parametrize("teams", [0, 4])
def test_the_ranking_steps_each_control_that_changes_the_graph_and_no_other(teams):
    base = Settings(n=200, teams_per_node=teams)
    edges = base.draw().adjacency
    for name in SLIDING.keys() - {"k", "n", "fitted_k", "teams_per_node"}:
        moved = replace(base, **{name: AXES[name].stops[-2]}).draw().adjacency
        assert bool(halved_and_doubled(name, base)) == bool((moved != edges).nnz), name
    assert halved_and_doubled("teams_per_node", base) == ([2, 8] if teams else [])
