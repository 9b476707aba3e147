"""Completion in bash, which cuts a word at `=` and `:`, and replaces only the last piece."""

from click.shell_completion import BashComplete, CompletionItem

_CUTS = ("=", ":")


class Bash(BashComplete):
    # After `joker.release=` the value is still to come, so no space follows.
    source_template = BashComplete.source_template.replace(
        "COMPREPLY+=($value)", "COMPREPLY+=($value); [[ $value == *= ]] && compopt -o nospace"
    )

    def get_completion_args(self) -> tuple[list[str], str]:
        pieces, last = super().get_completion_args()
        words: list[str] = []
        for piece in (*pieces, last):
            if words and piece and (piece in _CUTS or words[-1].endswith(_CUTS)):
                words[-1] += piece
            else:
                words.append(piece)
        return words[:-1], words[-1]

    def format_completion(self, item: "CompletionItem[str]") -> str:
        return super().format_completion(CompletionItem(item.value.rpartition("=")[2] or item.value, item.type))
