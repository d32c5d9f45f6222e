"""A link gives one graph for ever, on every NumPy. Never change a number here."""

import zlib
from urllib.parse import parse_qsl

import numpy as np
import pytest

from geonmf.settings import Settings, from_query
from geonmf.study.design import design

# The number of edges, and a checksum of the adjacency matrix.
GRAPHS = {
    # Dense: a uniform number for each pair.
    "": (199_688, 0x7E05F98A),
    "n=300&rho=1&alpha=0.01": (14_893, 0xC589613C),
    "k=2&twin=0.2_0.3_0.5~0.5_0.1_0_0.4_0_1": (325_755, 0xF2069D76),
    # Sparse: proposed and thinned. NumPy 2.5 changed the binomial draws of the first.
    "n=20000&rho=0.03": (2_001_240, 0x31CAFBE8),
    "n=6000&k=4&rho=0.02&alpha=0.1&seed=7": (89_567, 0x81F6D11D),
    "n=3000&k=24&rho=0.3": (56_169, 0xEBF6AE75),
    "n=30000&k=12&rho=0.001": (37_293, 0x0DCFC45D),
    "n=3000&k=4&rho=0.02&twin=0.4_0.6~0.9_0.1_0.8": (24_219, 0x7B4F7057),
    "rho=1e-20": (0, 0x9DC8099A),
    # Shares of exactly 0, and a B with no zeros.
    "n=8000&rho=0.03&alpha=0.001&pure=50": (320_509, 0x70F81AAC),
    "n=3000&rho=0.02&cross=0.2&beta_min=0.5&imbalance=4": (46_321, 0x38975322),
    # Hubs, dense and sparse, and teams.
    "hubs=0.8": (177_634, 0x2D1D91B9),
    "n=8000&rho=0.005&hubs=1.5&cross=0.1": (63_822, 0xBD3562F8),
    "teams_per_node=6&team_size=5": (23_667, 0x9944DB66),
    "teams_per_node=4&hubs=0.7": (11_776, 0xD45870B5),
}


@pytest.mark.parametrize("link", GRAPHS)
def test_a_link_draws_the_graph_that_it_drew_when_it_was_released(link):
    adjacency = from_query(dict(parse_qsl(link)))[0].draw().adjacency
    layout = np.concatenate([adjacency.indptr, adjacency.indices], dtype="<i8")
    assert (adjacency.nnz // 2, zlib.crc32(layout)) == GRAPHS[link]


def test_a_study_draws_the_seeds_that_its_stored_table_holds():
    assert design({}, Settings(seed=7), "geonmf", 4).seeds == [
        7,
        3737738444,
        3307730196,
        3761774059,
    ]
