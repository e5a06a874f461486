"""The texts of /help and /rules show, each a Markdown file with a section for each topic."""

from importlib.resources import files


def _topics(name: str) -> dict[str, str]:
    sections = ("\n" + (files("cogs.ui.words") / name).read_text("utf-8")).split("\n## ")[1:]
    return {
        title.lower(): body.strip() for title, _, body in (section.partition("\n") for section in sections)
    }


HELP = _topics("help.md")
RULES = _topics("rules.md")
STANDINGS = (
    "**House** is the published house rules, **core** is Saga Edition's core rules, and **ours** is this "
    "bot's ruling where those are silent."
)
