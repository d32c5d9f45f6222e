import streamlit as st

from geonmf.teaching.glossary import GLOSSARY, NOTATION
from geonmf.ui import address

address.arrive("glossary")

st.subheader("Glossary", anchor=False)
st.markdown(NOTATION)
left, right = st.columns(2, gap="large")
for place, (title, entries) in enumerate(GLOSSARY.items()):
    rows = [
        f"| {entry.symbol and f'${entry.symbol}$'} | **{entry.term}.** {entry.meaning} "
        f"| [{entry.link[0]}]({entry.link[1]}) |"
        for entry in entries
    ]
    table = "\n".join([f"| Symbol | {title} | See |", "|:-:|:--|:--|", *rows])
    (left if 2 * place < len(GLOSSARY) else right).markdown(table)
