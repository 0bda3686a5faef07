"""Filled-in template pages, and what cameras and scanners do to them."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphvae.sources.template import layout, printing


def filled_in(chars, sheet=None, font=None, ink=30, paper="letter"):
    """Grey pixels. A character's later boxes get narrower letters."""
    sheet, font = sheet or layout.Layout(), font or ImageFont.load_default(210)
    page, seen = printing.draw_page(paper, sheet), []
    corner = np.subtract(layout.PAPERS[paper], layout.AREA) / 2
    for char, x, y in sheet.boxes():
        if char in chars:
            letter = Image.new("L", layout.dots(20, 28))
            ImageDraw.Draw(letter).text(layout.dots(10, layout.BASELINE), char, 255, font, "ms")
            letter = letter.resize(layout.dots(20 * 0.8 ** seen.count(char), 28))
            page.paste(ink, layout.dots(*corner + (x + 0.5, y)), letter)
            seen.append(char)
    return np.array(page)


def shadowed(page, light=0.5, blur=12):
    """By a hand, whose fingers lie across the first rows."""
    shade = np.ones(np.array(page.shape) // 4, np.float32)
    cv2.ellipse(shade, (200, 500), (190, 230), 0, 0, 360, light, -1)
    for finger in range(4):
        cv2.line(shade, (90 + 75 * finger, 400), (70 + 110 * finger, 125), light, 45)
    shade = cv2.resize(cv2.GaussianBlur(shade, (0, 0), blur / 4), page.shape[::-1])
    return (0.92 * page * shade).astype(np.uint8)


def curled(page, millimetres=2.5):
    """With its middle out of place, as when the sheet does not lie flat."""
    rows, columns = (np.arange(side, dtype=np.float32) for side in page.shape)
    bulge = np.outer(np.sin(rows / len(rows) * np.pi), np.sin(columns / len(columns) * np.pi))
    bulge *= millimetres * layout.DOTS_PER_MM
    maps = columns + 0.5 * bulge, rows[:, None] + bulge
    return cv2.remap(page, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def folded(page):
    """In four, and opened again."""
    light = np.ones(page.shape, np.float32)
    light[len(page) // 2 :][:6] = light[:, page.shape[1] // 2 :][:, :6] = 0.7
    return (page * light).astype(np.uint8)


def photo(page, height=2000):
    """Upside down and at an angle, on a desk, with blur, noise and JPEG."""
    page = cv2.resize(page, None, None, *[min(height / len(page), 1)] * 2, cv2.INTER_AREA)
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(page.shape[::-1])
    seen = np.float32([(0.76, 0.95), (0.05, 0.98), (0.1, 0.04), (0.72, 0.06)]) * height
    matrix = cv2.getPerspectiveTransform(corners, seen)
    picture = cv2.warpPerspective(page, matrix, (round(0.8 * height), height), borderValue=90)
    noise = np.random.default_rng(0).standard_normal(picture.shape, np.float32)
    picture = (0.85 * cv2.GaussianBlur(picture, (0, 0), 0.7) + 15 + 3 * noise).clip(0, 255)
    return cv2.imdecode(cv2.imencode(".jpg", picture.astype(np.uint8))[1], cv2.IMREAD_GRAYSCALE)


def scanned(page, dpi=300):
    """A little askew."""
    scale = dpi / 25.4 / layout.DOTS_PER_MM
    page = cv2.resize(page, None, None, scale, scale, cv2.INTER_AREA)
    matrix = cv2.getRotationMatrix2D((page.shape[1] / 2, page.shape[0] / 2), 0.7, 1)
    return cv2.warpAffine(page, matrix, page.shape[::-1], borderValue=255)


def darkened(page, gamma=2.2):
    return (255 * (np.arange(256) / 255) ** gamma).astype(np.uint8)[page]


def two_tone(page, threshold=232):
    return np.uint8(255) * (page >= threshold)


def dithered(page):
    return np.asarray(Image.fromarray(page).convert("1").convert("L"))


def enhanced(picture):
    """As a phone's scanning app does: whatever is darker than its surroundings is nearly black."""
    return darkened(cv2.divide(picture, cv2.blur(picture, (61, 61)), scale=262), 5)


def in_colour(page):
    return np.dstack([page] * 3)
