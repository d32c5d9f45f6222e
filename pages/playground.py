from dataclasses import replace

import streamlit as st

from geonmf import METHODS, InputError
from geonmf.ui import address
from geonmf.ui.controls import controls_and_body, on_phones, simulation_controls
from geonmf.ui.downloads import simulation_downloads
from geonmf.ui.limits import check_size
from geonmf.ui.panels import estimate_panels, graph_panels, node_panel, recovery_panels, run_view
from geonmf.ui.presets import preset_picker
from geonmf.ui.runs import run_for
from geonmf.ui.text import escaped, warn

address.arrive("playground", shows_settings=True)

side, body = controls_and_body()
settings = address.settings()
methods = {"main": settings.method, "rival": settings.rival}
shown = {name: replace(settings, method=method) for name, method in methods.items() if method}

# The main charts go first, since whatever is sent before them holds them up in the browser.
try:
    check_size(settings)
except InputError as error:
    shown = {}
    with body:
        warn(error)
else:
    for column, name in zip(body.columns(len(shown)), shown, strict=True):
        with column:
            if settings.rival:
                st.subheader(escaped(METHODS[shown[name].method].label), anchor=False)
            recovery_panels(shown[name], name)

with side:
    on_phones("last", "introduction").markdown(
        "**GeoNMF.** Simulate a network whose nodes belong to several communities at once, then "
        "recover those memberships from the edges alone."
    )
    simulation_controls()
    with (extras := on_phones("last", "extras")):
        preset_picker()

if shown:
    with extras:
        simulation_downloads(settings, map(run_for, shown.values()))
        fitted = (run for run in map(run_for, shown.values()) if run.fit)
        node_panel(settings.n, map(run_view, fitted))
    with body:
        graph_panels(run_for(settings))
        for column, name in zip(st.columns(len(shown)), shown, strict=True):
            with column:
                estimate_panels(run_for(shown[name]), name)
