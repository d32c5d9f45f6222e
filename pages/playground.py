from dataclasses import replace

import streamlit as st

from geonmf import METHODS, InputError
from geonmf.ui import address, shell
from geonmf.ui.compute import run_for
from geonmf.ui.controls import controls_and_body, simulation_controls
from geonmf.ui.downloads import simulation_downloads
from geonmf.ui.panels import PICKING, detail_panels, recovery_panels
from geonmf.ui.presets import preset_picker
from geonmf.ui.text import warn

shell.begin("playground", shows_settings=True)

side, body = controls_and_body()
settings = address.settings()

with body:
    run = None
    try:
        run = run_for(settings)
    except InputError as error:
        warn(error)
    else:
        if settings.rival is None:
            recovery_panels(run)
        else:
            runs = {"main": run, "rival": run_for(replace(settings, method=settings.rival))}
            for column, (name, each) in zip(st.columns(2), runs.items(), strict=True):
                with column:
                    st.subheader(METHODS[each.settings.method].label, anchor=False)
                    recovery_panels(each, name, side_by_side=False)
        detail_panels(run)

with side:  # after the charts, so that those reach the browser first
    st.container(key="desktop_only").markdown(
        "**GeoNMF.** Simulate a network whose nodes belong to several communities at once, then "
        "recover those memberships from the edges alone."
    )
    simulation_controls()
    preset_picker()
    if run:
        simulation_downloads(run)
    PICKING.show_status(settings.n)
