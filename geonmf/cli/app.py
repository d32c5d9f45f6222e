"""`geonmf app`: start the dashboard."""

import argparse
import socket
from pathlib import Path

from geonmf.errors import whole_number

SHARING = """\
Sharing with everyone who can reach this computer, at http://{host}:{port}
(or with its IP address in place of the name).
There is no password and no encryption. Visitors can use this computer's processors and memory
within the app's limits, and their uploads cross the network as they are. They cannot see your
files or each other's work. Press Ctrl+C to stop."""


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("--port", type=int, help="default: 8501, or the next one that is free")
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser")
    parser.add_argument(
        "--share",
        action="store_true",
        help="serve everyone on your network, with no password (default: this computer only)",
    )
    parser.add_argument(
        "--methods",
        metavar="MODULE:FUNCTION",
        help="your own estimators f(adjacency, k), joined by commas, for every page to offer",
    )
    parser.epilog = "Streamlit's options, such as --server.baseUrlPath, are passed on to it."


def run(options: argparse.Namespace) -> None:
    """Serve the app from this process, until Ctrl+C."""
    from streamlit.web.cli import main as streamlit

    if options.methods:
        from geonmf.study.estimators import load_methods  # this loads SciPy

        load_methods(options.methods)
    streamlit(["run", str(script()), *streamlit_flags(options)], prog_name="streamlit")


def script() -> Path:
    """app.py: inside the package when that was built, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    built = package / "_app" / "app.py"
    return built if built.exists() else package.parent / "app.py"


def streamlit_flags(options: argparse.Namespace) -> list[str]:
    """Our options as Streamlit's. With --share, it also prints what that exposes."""
    flags = ["--server.headless=true"] * options.no_browser
    port = 8501 if options.port is None and options.share else options.port
    if port is not None:
        flags.append(f"--server.port={whole_number('--port', port, 1, 65535)}")
    if options.share:
        host = socket.gethostname()
        flags += ["--server.address=0.0.0.0", f"--browser.serverAddress={host}"]
        print(SHARING.format(host=host, port=port), flush=True)
    return flags + options.passed_on
