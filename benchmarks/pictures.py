"""Makes the README's animation of a drag, from the running app."""

import io

from PIL import Image
from servers import ROOT, chromium, metric, new_page, plot, serve, slider

if __name__ == "__main__":
    with serve() as (url, _), chromium() as browser:
        page, frames = new_page(browser), []
        page.goto(url)
        plot(page, "main-memberships")
        box = slider(page, "ρ").bounding_box()
        page.mouse.move(box["x"] + 0.8 * box["width"], middle := box["y"] + box["height"] / 2)
        page.mouse.down()
        for share in (0.8, 0.72, 0.64, 0.56, 0.48, 0.4, 0.32, 0.44, 0.56, 0.68, 0.88, 0.99, 0.9):
            page.mouse.move(box["x"] + share * box["width"], middle)
            page.wait_for_timeout(1200)
            metric(page, "Bayes floor").get_by_text("0.").wait_for()
            shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB").resize((1080, 675))
            frames.append(shot.quantize(128, Image.Quantize.FASTOCTREE))
    durations = [1500] + [300] * (len(frames) - 1)
    frames[0].save(
        ROOT / "docs" / "drag.gif",
        save_all=True,
        append_images=frames[1:],
        duration=durations,
        loop=0,
    )
