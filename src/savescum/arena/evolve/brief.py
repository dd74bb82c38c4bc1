"""What a mutator is told. It holds nothing of the held-out seeds."""

import codecs
from pathlib import Path

from savescum.arena import report
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import Candidate
from savescum.arena.evolve.report import outcome
from savescum.arena.store import read_result
from savescum.errors import InputError
from savescum.support.checks import read_bounded
from savescum.support.text import printable

USUAL_RECIPE = """\
Find the commonest cause of death or of wasted time below, and the code that allows it. Make one
focused change against it. Do not repeat a hypothesis that has failed, and do not fit the change to
these seeds: the best bots are judged on others."""
_TABLES = {
    "current": "`nle.nethack.ACTIONS`",
    "2021": "the 113 actions of `nle.nethack.ACTIONS` as of nle 0.7.2, not today's",
}
_POINTS = {
    "progress": "A game earns points for its greatest depth or experience level, and a few for "
    "its score.",
    "ascent": "A game earns points for steps toward a win: experience levels, armor, an artifact "
    "weapon, resistances, the prizes of Sokoban and Mines' End, the Quest, Medusa, the Castle and "
    "on. Depth earns little, and less for a weak hero. The score earns nothing.",
}
_MOST_RECIPE_BYTES = 2**16
_WORST_GAMES, _LATEST, _BEST = 10, 30, 10


def read_recipe(path: str) -> str:
    try:
        data = read_bounded(Path(path), _MOST_RECIPE_BYTES, "a recipe")
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text") from None
    if not text.strip():
        raise InputError(f"{path}: the recipe is empty")
    return "\n".join(text.strip().splitlines())


def write_brief(
    child: Candidate, ledger: Ledger, recipe: str, seconds: float, scratch: Path
) -> str:
    parent, *mates = (ledger.candidates[number] for number in child.parents)
    folder = ledger.place(parent.number, "full").absolute()
    result = read_result(folder)
    worst = sorted(result.games, key=lambda game: game.points_by(result.rated_by))[:_WORST_GAMES]
    # An import's words are a stranger's, and whoever reads the brief may act on them.
    own = [each for each in ledger.candidates if each.commit and each.parents]
    shown = {each.number for each in [*own[-_LATEST:], *ledger.ranking()[:_BEST], parent]}
    past = [
        f"{each.number}, from {each.parents[0]}: {each.hypothesis:.400} => {outcome(each)}"
        for each in own
        if each.number in shown
    ]
    sections = [
        "# Improve this NetHack bot",
        (
            f"The working directory is a copy of candidate {parent.number}. Edit it in place, and "
            f"exit with 0 within {seconds:g} seconds. "
            "Its bot.py must go on defining `make_agent()`, whose "
            "agent has `reset(observation)` and `act(observation)`, which returns an index into "
            f"{_TABLES[ledger.settings.action_table]}. "
            "Files whose names begin with a dot are not kept."
        ),
        (
            f"Say what you changed, and why it should help, in {scratch / 'hypothesis.txt'} "
            "or as the last line that you print."
        ),
        *(
            f"Candidate {mate.number} is another elite, {outcome(mate)}. You may borrow "
            f"from its copy in {scratch / 'mate'}."
            for mate in mates
        ),
        "## Strategy",
        recipe,
        "## Scores and deaths",
        f"{_POINTS[result.rated_by]} A crash earns -1. The worst quarter of the games weighs more.",
        _block(report.lines(result)[1:]),
        "## The worst games",
        _block([report.game_line(game) for game in worst]),
        f"Their run files, for `savescum replay`, and the bot's logs are in {folder}.",
        (
            "`savescum postmortem RUN_FILE` rewinds a death, and names the choice that would have "
            "saved the hero. Given that whole folder, it ranks the causes of death by their cost."
        ),
        "## Past hypotheses",
        _block(past or ["None yet."]),
    ]
    return "\n\n".join(sections) + "\n"


def _block(lines: list[str]) -> str:
    return "\n".join(f"    {printable(line)}".rstrip() for line in lines)
