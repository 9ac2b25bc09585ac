"""The images that --plot writes: SVG as a browser shows it, and PDF and PNG beside that."""

import base64
import io
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from jobs import make, prepare, table
from PIL import Image, ImageFilter

pytestmark = pytest.mark.xdist_group("browser")

JOBS = ["fit-values", "survey", "attach-entries", "cascade-dates", "check"]  # every kind of series
NAMES = ["Возраст", "ηλικία", "العمر", "גיל", "office", "W" * 60, "年齢と性別" * 9, "😀" * 30]
BOXES = """[...document.querySelectorAll('text')].map(text => {
    const box = text.getBoundingClientRect()
    return [text.textContent, box.left, box.top, box.right, box.bottom]
})"""


def with_names(hubtail):
    rows = [(i, *(i // (1 + k) % 3 for k in range(len(NAMES)))) for i in range(300)]
    hubtail.write("nodes.csv", table(",".join(["id", *NAMES]), rows))
    hubtail.write("timed.csv", make("timed.csv", 600))
    options = "--node-table nodes.csv --models logit --fitness none --aging none --windows 2"
    features = ",".join(f"same:{name}" for name in NAMES)
    return ["attach", "timed.csv", *options.split(), "--features", features]


def show(browser, path):
    """Opens an SVG file, and returns its width and height in pixels."""
    root = ElementTree.parse(path).getroot()
    width, height = (
        float(root.get(side).removesuffix("pt")) * 4 / 3 for side in ("width", "height")
    )
    assert browser.open(path, round(width)) == ([], [])
    return width, height


@pytest.mark.parametrize("job", [*JOBS, "names"])
def test_text_stays_on_the_sheet_and_apart(hubtail, browser, job):
    hubtail.run(
        *(with_names(hubtail) if job == "names" else prepare(hubtail, job, 600)), "--plot=a.svg"
    )
    width, height = show(browser, hubtail.folder / "a.svg")
    boxes = browser.evaluate(BOXES)
    assert len(boxes) > 20
    for text, left, top, right, bottom in boxes:
        assert 0 <= left < right <= width and 0 <= top < bottom <= height, text
    for a, b in combinations(boxes, 2):
        across, down = min(a[3], b[3]) - max(a[1], b[1]), min(a[4], b[4]) - max(a[2], b[2])
        assert across <= 0 or down < 3, (a, b)  # a box is a little taller than its letters


def blurred(image, size):
    grey = image.convert("L").resize(size, Image.Resampling.BOX)
    return np.asarray(grey.filter(ImageFilter.GaussianBlur(2)), float)


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="no pdftoppm")
@pytest.mark.parametrize("job", JOBS)
def test_the_three_formats_look_alike(hubtail, browser, job):
    arguments = prepare(hubtail, job, 600)
    for name in "a.svg", "a.pdf", "a.png":
        hubtail.run(*arguments, "--plot", name)
    width, height = show(browser, hubtail.folder / "a.svg")
    clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 3}
    shot = browser.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
    svg = base64.b64decode(shot["data"])
    pdf = subprocess.check_output(["pdftoppm", "-r", "288", hubtail.folder / "a.pdf"])
    size = round(width), round(height)
    png = blurred(Image.open(io.BytesIO((hubtail.folder / "a.png").read_bytes())), size)
    for other in svg, pdf:
        difference = np.abs(blurred(Image.open(io.BytesIO(other)), size) - png)
        assert difference.max() < 35  # of 255; an axis that is missing gives about 40


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext")
def test_other_scripts_can_be_copied_from_a_pdf(hubtail):
    hubtail.run(*with_names(hubtail), "--plot", "a.pdf")
    drawn = subprocess.check_output(["pdftotext", hubtail.folder / "a.pdf", "-"], encoding="utf-8")
    for name in NAMES[:5]:
        assert name in drawn


def test_only_pdf_and_png_need_a_font(hubtail):
    arguments = prepare(hubtail, "degrees", 100)
    bare = {"FONTCONFIG_FILE": str(hubtail.folder / hubtail.write("fonts.conf", "<fontconfig/>"))}
    hubtail.run(*arguments, "--plot=usual.svg")
    hubtail.run(*arguments, "--plot=bare.svg", "--report=bare.html", env=bare)
    assert hubtail.files()["bare.svg"] == hubtail.files()["usual.svg"]
    for name in "bare.pdf", "bare.png":
        assert "need a font" in hubtail.error(*arguments, "--plot", name, env=bare)
        assert name not in hubtail.files()
