import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import geonmf
from geonmf.ui import upkeep


def test_a_cache_on_disk_is_not_taken_for_a_good_one(monkeypatch, tmp_path):
    stale = tmp_path / "geonmf" / "methods" / "refined" / "__pycache__" / "newton.py39.nbi"
    stale.parent.mkdir(parents=True)
    stale.touch()
    monkeypatch.setattr(geonmf, "__file__", str(tmp_path / "geonmf" / "__init__.py"))
    monkeypatch.setattr(upkeep.subprocess, "Popen", started := Mock())
    monkeypatch.setattr(upkeep, "Thread", Mock())
    monkeypatch.setattr("geonmf.ui.workers.close_workers", Mock())

    async def start_and_stop():
        async with upkeep.lifespan(None):
            pass

    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
        pool.submit(asyncio.run, start_and_stop()).result()
    assert "geonmf.fit(" in started.call_args.args[0][-1]
    started.return_value.kill.assert_called_once()
