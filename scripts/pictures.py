"""Make the README's pictures by playing: ``python -m scripts.pictures``.

It needs the ``pictures`` extra, and Chromium on the PATH.
"""

import asyncio
import shutil
from pathlib import Path

from playwright.async_api import async_playwright, expect

from bot.draw.canvas import WIDTH
from bot.play.demo import play_turn
from bot.play.driver import GM, Post, Simulator
from bot.play.fights import AUTOPILOT
from bot.play.stock import FIRST_PLAYER, stocked_simulator

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
SEED = 11
ROUNDS = 6


async def photograph(sim: Simulator, post: Post, name: str) -> None:
    """One message, as the web page shows it on a phone."""
    viewers = [sim.member(FIRST_PLAYER)]
    preview = sim.env.preview(sim.channel("table"), viewers=viewers, layout="channel")
    async with preview, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 470, "height": 1300}, device_scale_factor=1.5)
        await page.goto(preview.url)
        message = page.locator(f'.channel-message[data-message-id="{post.message.id}"]')
        await message.scroll_into_view_if_needed()
        await expect(message.get_by_alt_text("Hex map")).to_have_js_property(
            "naturalWidth", WIDTH, timeout=30_000
        )
        await message.screenshot(path=PICTURES / name)
        await browser.close()


async def main() -> None:
    async with stocked_simulator(SEED) as sim:
        for who, line in (
            (FIRST_PLAYER, "/ship edit ship:Red Five defense:18 int:16"),
            (FIRST_PLAYER, "/weapon add Laser cannons ship:Red Five damage:6d10x2 attack:8"),
            (GM, "/battle start name:Ambush at the Shoals"),
            (GM, "/battle add Red Five team:Rebels hex:5053 facing:N speed:3 initiative:20"),
            (GM, "/battle add Gold Two team:Rebels hex:5354 facing:N speed:3 initiative:15"),
            (GM, "/battle add TIE fighter count:4 team:Empire hex:4748 facing:SE speed:3 initiative:10"),
            (GM, "/battle terrain asteroids hex:5349 radius:1 label:The Shoals"),
            (GM, "/battle begin"),
        ):
            notice = (await sim.say(who, line)).last
        helm = (await sim.press(FIRST_PLAYER, notice, "Helm")).last
        await photograph(sim, helm, "helm.png")
        await photograph(sim, (await sim.say(FIRST_PLAYER, "/maneuver 3-05L")).last, "maneuver.png")
        if (moved := sim.latest()).find("Left:"):
            await sim.press(FIRST_PLAYER, moved, "Left:")
        await sim.press(FIRST_PLAYER, notice, "End turn")
        while (
            f"Round {ROUNDS + 1}" not in (latest := sim.latest()).text and "End battle" not in latest.buttons
        ):
            await (sim.press(GM, latest, AUTOPILOT) if AUTOPILOT in latest.buttons else play_turn(sim, GM))
        replay = (await sim.say(GM, "/battle replay")).last.files[0]
        (PICTURES / "replay.gif").write_bytes(replay.data)


if __name__ == "__main__":
    asyncio.run(main())
