"""The dashboard's navigation. Start it with `geonmf` or `streamlit run app.py`."""

import streamlit as st

from geonmf.ui import components, server, upkeep

PAGES = {
    "playground": "Playground",
    "model": "The model",
    "steps": "Step by step",
    "lessons": "Lessons",
    "sensitivity": "Sensitivity",
    "network": "Your network",
    "glossary": "Glossary",
}


def main() -> None:
    st.set_page_config(page_title="GeoNMF", page_icon="🔺", layout="wide")
    pages = [st.Page(f"pages/{name}.py", title=title) for name, title in PAGES.items()]
    page = st.navigation(pages, position="top")
    forgotten = components.connect([each.url_path for each in pages])
    from geonmf.ui import shell  # this loads SciPy, which the browser need not wait for

    shell.show(page, forgotten)


app = st.App(main, routes=server.ROUTES, lifespan=upkeep.lifespan)

if __name__ == "__main__":  # how AppTest runs this file
    main()
