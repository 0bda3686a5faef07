"""SVG files for the readers' tests."""

SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def svg(folder, body, name="A.svg", box="0 0 100 100", root='width="40mm" height="40mm"'):
    view = f'viewBox="{box}"' if box else ""
    (folder / name).write_text(f"<svg {SPACES} {root} {view}>{body}</svg>")
    return folder / name
