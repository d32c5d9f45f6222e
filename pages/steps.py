import streamlit as st

from geonmf.ui import address
from geonmf.ui.controls import simulation_controls
from geonmf.ui.panels import node_panel
from geonmf.ui.presets import preset_picker
from geonmf.ui.teaching.cards import split_switch, step_bar, step_card

address.arrive("steps", shows_settings=True)

with st.container():
    number = step_bar()
with st.container():
    drawn, views = step_card(number)

with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    split_switch()
    node_panel(address.settings().n, views)

# Once a problem has opened the controls they stay open, or they would close under the finger.
if not drawn or address.problems():
    st.session_state["graph controls open"] = True
with st.expander("Change the graph", expanded="graph controls open" in st.session_state):
    preset_picker()
    simulation_controls()
