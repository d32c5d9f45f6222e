import streamlit as st

from geonmf.teaching.story import FORMULA, SOURCE, TEXT, TITLE
from geonmf.ui import address
from geonmf.ui.teaching.story import player

address.arrive("model")

with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader(TITLE, anchor=False)
    st.page_link("pages/steps.py", label="Next: find θ from the edges alone, step by step →")
words, formula = st.columns(2, gap="large", vertical_alignment="center")
words.markdown(TEXT)
formula.latex(FORMULA)
with st.container(border=True):
    player()
st.caption(SOURCE)
