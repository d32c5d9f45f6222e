import streamlit as st

from geonmf.teaching.glossary import GLOSSARY
from geonmf.ui import address

address.arrive("glossary")

st.subheader("Glossary", anchor=False)
st.markdown(
    "The notation follows Mao, Sarkar and Chakrabarti, *On Mixed Memberships and Symmetric "
    "Nonnegative Matrix Factorizations* (ICML 2017)."
)
left, right = st.columns(2, gap="large")
for place, (title, entries) in enumerate(GLOSSARY.items()):
    rows = [
        f"| {entry.symbol and f'${entry.symbol}$'} | **{entry.term}.** {entry.meaning} "
        f"| {entry.link} |"
        for entry in entries
    ]
    table = "\n".join([f"| Symbol | {title} | See |", "|:-:|:--|:--|", *rows])
    (right if place else left).markdown(table)
