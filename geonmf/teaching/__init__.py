"""What the teaching pages say and show: steps, lessons, presets and the glossary. No Streamlit."""
