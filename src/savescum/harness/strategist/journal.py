"""The player's notes on one game, in Markdown, in that game's folder."""

from pathlib import Path

FILE_NAME = "journal.md"
LONGEST_NOTE = 300
_RECENT_CHARACTERS = 3000
_MOST_MATCHES = 5


def one_line(note: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in note).split())


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.exists():
            path.write_text("# Journal\n\n")
        text = path.read_text("utf-8-sig", "replace")
        if not text.endswith("\n"):  # After a kill or an editor, the next note needs its own line.
            self._write("\n")
        lines = text.splitlines()
        self._notes = [line[: 2 * LONGEST_NOTE] for line in lines if line.startswith("- ")]

    def add(self, turn: int, note: str) -> None:
        words = one_line(note)[:LONGEST_NOTE]
        if words and not (self._notes and self._notes[-1].endswith(f": {words}")):
            self._notes.append(f"- Turn {turn}: {words}")
            self._write(self._notes[-1] + "\n")

    def recent(self, words: str = "") -> list[str]:
        """The newest notes that have the words, and fit. Older ones can still be searched."""
        notes, room = [], _RECENT_CHARACTERS
        for note in reversed(self.having(words)):
            if (room := room - len(note) - 1) < 0:
                break
            notes.append(note)
        return notes[::-1]

    def search(self, words: str) -> list[str]:
        return self.having(words)[-_MOST_MATCHES:]

    def having(self, words: str) -> list[str]:
        return [note for note in self._notes if words.lower() in note.lower()]

    def _write(self, text: str) -> None:
        with self._path.open("a", encoding="utf-8") as stream:
            stream.write(text)
