import streamlit as st

from geonmf.teaching.glossary import GLOSSARY

st.subheader("Glossary", anchor=False)
st.markdown(
    "The notation follows Mao, Sarkar and Chakrabarti, *On Mixed Memberships and Symmetric "
    "Nonnegative Matrix Factorizations* (ICML 2017). Each link opens the card that shows the idea."
)
columns = st.columns(len(GLOSSARY), border=True)
for column, (title, entries) in zip(columns, GLOSSARY.items(), strict=True):
    lines = [
        f"{f'${symbol}$ ' if symbol else ''}**{term}.** {meaning} [Step {step}](steps?step={step})"
        for symbol, term, meaning, step in entries
    ]
    column.markdown("\n\n".join([f"#### {title}", *lines]))
