import io

from PIL import Image


def blank_picture(_picture, _language):
    png = io.BytesIO()
    Image.new("1", (8, 8)).save(png, "PNG")
    return png.getvalue()
