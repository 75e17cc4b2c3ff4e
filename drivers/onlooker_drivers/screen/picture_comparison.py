"""Pictures with masked parts, and their differences."""

import json
from base64 import b64encode
from dataclasses import dataclass
from functools import reduce
from io import BytesIO

from PIL import Image, ImageChops, ImageDraw
from PIL.PngImagePlugin import PngInfo

from onlooker_drivers.screen.picture_difference import PictureDifference

Rectangle = tuple[int, int, int, int]

_MASKS = "onlooker-masks"
_MASK_COLOUR, _DIFFERENCE_COLOUR = "#ff00ff", "#e01b24"
_MARGIN = 60
_NOISE = 8
"""The colour difference that is ignored, out of 255 in each channel. Anti-aliasing varies this much."""


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    masks: tuple[Rectangle, ...]

    @classmethod
    def read(cls, png: bytes, masks: tuple[Rectangle, ...] | None = None) -> "Picture":
        """Decodes a PNG. An approved one stores its own masks, since what they cover may change in size."""
        with Image.open(BytesIO(png)) as opened:
            saved = tuple(map(tuple, json.loads(opened.info.get(_MASKS, "[]"))))
            picture = cls(opened.convert("RGB"), saved if masks is None else masks)
        for box in picture.masks:
            ImageDraw.Draw(picture.image).rectangle(box, _MASK_COLOUR)
        return picture

    def png(self) -> bytes:
        notes, file = PngInfo(), BytesIO()
        notes.add_text(_MASKS, json.dumps(self.masks))
        self.image.save(file, "PNG", pnginfo=notes)
        return file.getvalue()


def compare(seen: Picture, approved: Picture | None) -> PictureDifference:
    size = seen.image.size
    if approved is None or approved.image.size != size:
        return PictureDifference(size, approved.image.size if approved else None)
    compared, differing = _compared(seen, approved), _differing(seen, approved)
    return PictureDifference(size, size, compared.histogram()[255], differing.histogram()[255], differing.getbbox())


def allure_image_diff(seen: Picture, approved: Picture) -> str:
    """Both pictures and their difference, in Allure's format."""
    pictures = {"expected": approved, "actual": seen, "diff": _marked(seen, approved)[0]}
    return json.dumps(
        {key: f"data:image/png;base64,{b64encode(each.png()).decode()}" for key, each in pictures.items()}
    )


def close_ups(seen: Picture, approved: Picture) -> dict[str, Picture]:
    """The difference and both pictures, by caption, each cut down to the part that differs."""
    marked, area = _marked(seen, approved)
    left, top, right, bottom = area or (0, 0, *marked.image.size)

    def close_up(picture: Picture) -> Picture:
        width, height = picture.image.size
        box = max(left - _MARGIN, 0), max(top - _MARGIN, 0), min(right + _MARGIN, width), min(bottom + _MARGIN, height)
        return Picture(picture.image.crop(box), ()) if seen.image.size == approved.image.size else picture

    pictures = {"what differs, in red": marked, "that part as approved": approved, "that part now": seen}
    return {caption: close_up(picture) for caption, picture in pictures.items()}


def _marked(seen: Picture, approved: Picture) -> tuple[Picture, Rectangle | None]:
    """The faded screen with its differences in red, and where they are. What only one picture covers differs."""
    size = (0, 0, max(seen.image.width, approved.image.width), max(seen.image.height, approved.image.height))
    ours, theirs = (Picture(each.image.crop(size), each.masks) for each in (seen, approved))
    faded = Image.blend(ours.image, Image.new("RGB", ours.image.size, "white"), 0.7)
    differing = _differing(ours, theirs)
    faded.paste(_DIFFERENCE_COLOUR, mask=differing)
    return Picture(faded, ()), differing.getbbox()


def _compared(seen: Picture, approved: Picture) -> Image.Image:
    compared = Image.new("L", seen.image.size, 255)
    # A step with no masks must not inherit those of the step that approved the picture.
    for box in seen.masks + approved.masks[: len(seen.masks)]:
        ImageDraw.Draw(compared).rectangle(box, 0)
    return compared


def _differing(seen: Picture, approved: Picture) -> Image.Image:
    largest = reduce(ImageChops.lighter, ImageChops.difference(seen.image, approved.image).split())
    return ImageChops.darker(largest.point(lambda level: 255 * (level > _NOISE)), _compared(seen, approved))
