from dataclasses import replace

import streamlit as st

from geonmf import METHODS, InputError
from geonmf.ui import address
from geonmf.ui.controls import controls_and_body, on_phones, simulation_controls
from geonmf.ui.downloads import simulation_downloads
from geonmf.ui.limits import check_size
from geonmf.ui.panels import PICKING, detail_panels, recovery_panels
from geonmf.ui.presets import preset_picker
from geonmf.ui.text import warn

address.arrive("playground", shows_settings=True)

side, body = controls_and_body()
settings = address.settings()

with body:
    run = None
    try:
        check_size(settings)
    except InputError as error:
        warn(error)
    else:
        if settings.rival is None:
            run = recovery_panels(settings)
        else:
            methods = {"main": settings.method, "rival": settings.rival}
            for column, (name, method) in zip(st.columns(2), methods.items(), strict=True):
                with column:
                    st.subheader(METHODS[method].label, anchor=False)
                    shown = recovery_panels(replace(settings, method=method), name)
                    run = run or shown
        assert run
        detail_panels(run)

with side:  # after the charts, so that those reach the browser first
    on_phones("last", "introduction").markdown(
        "**GeoNMF.** Simulate a network whose nodes belong to several communities at once, then "
        "recover those memberships from the edges alone."
    )
    simulation_controls()
    with on_phones("last", "extras"):
        preset_picker()
        if run:
            simulation_downloads(run)
        PICKING.show_status(settings.n)
