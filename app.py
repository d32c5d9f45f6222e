"""The dashboard's navigation. Start it with `geonmf` or `streamlit run app.py`."""

import streamlit as st

from geonmf.ui import server, shell

# File, title, and whether the simulation's settings belong in the page's URL.
PAGES = (
    ("playground", "Playground", True),
    ("steps", "Step by step", True),
    ("lessons", "Lessons", False),
    ("sensitivity", "Sensitivity", True),
    ("network", "Your network", False),
    ("glossary", "Glossary", False),
)


def main() -> None:
    st.set_page_config(page_title="GeoNMF", page_icon="🔺", layout="wide")
    pages = {st.Page(f"pages/{name}.py", title=title): shared for name, title, shared in PAGES}
    page = st.navigation(list(pages), position="top")
    shell.show(page, shows_settings=pages[page])


app = st.App(main, routes=server.ROUTES)

if __name__ == "__main__":  # how AppTest runs this file
    main()
