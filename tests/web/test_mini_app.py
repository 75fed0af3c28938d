"""The slider page's files, as the bot serves them and as an operator publishes them."""

from aiohttp import ClientSession, web
from typer.testing import CliRunner

from bot.cli import app
from bot.demo.standin.server import listening
from bot.doctor import setup
from bot.settings import Settings
from bot.web import mini_app
from tests.support.live import running


def test_the_page_is_small():
    assert sum(file.stat().st_size for file in mini_app.files().values()) <= 30_000


async def test_the_bot_serves_the_page_and_no_other_file(game):
    async with running(game, webhook=True) as service, ClientSession(service.root) as http:
        assert "default-src 'none'" in await (await http.get("/sliders/")).text()
        script = await http.get("/behind/a/proxy/sliders/sliders.js")
        assert script.content_type == "text/javascript" and "sendData" in await script.text()
        assert (await http.get("/sliders/mini_app.py")).status == 404


def test_copying_replaces_a_copy_but_no_other_page(tmp_path):
    def copy(folder):
        return CliRunner().invoke(app, ["mini-app", str(folder)])

    folder = tmp_path / "site" / "sliders"
    assert copy(folder).exit_code == copy(folder).exit_code == 0
    assert sorted(each.name for each in folder.iterdir()) == list(mini_app.files())
    (home := tmp_path / "index.html").write_text("My home page")
    assert "another page" in copy(tmp_path).output and home.read_text() == "My home page"
    assert "Cannot write" in copy(home).output


async def test_the_doctor_compares_the_published_copy(tmp_path):
    async def static(request):
        return web.FileResponse(tmp_path / (request.match_info["name"] or "index.html"))

    site = web.Application()
    site.router.add_get("/s/{name:.*}", static)
    async with listening(web.AppRunner(site), 0) as root:
        settings = Settings.model_construct(mini_app_url=f"{root}/s/")
        missing = await setup.sliders(settings)
        assert missing.verdict == "FAIL" and "(404)" in missing.text
        mini_app.copy_to(tmp_path)
        assert (await setup.sliders(settings)).verdict == "ok"
        (tmp_path / "plot.js").write_text("// An older one")
        stale = await setup.sliders(settings)
        assert stale.verdict == "warn" and "plot.js" in stale.text
