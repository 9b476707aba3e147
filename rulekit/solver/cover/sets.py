"""Sets of options. A set is an array of words, in which each option has one bit."""

from rulekit.solver.compiled import Array, lean

WORD = 63  # the bits of a word; the sign bit stays clear
NONE = -1


@lean
def add(options: Array, option: int) -> None:
    options[option // WORD] |= 1 << (option % WORD)


@lean
def remove_all(options: Array, others: Array) -> None:
    for word in range(len(options)):
        options[word] &= ~others[word]


@lean
def count_common(options: Array, others: Array) -> int:
    """Return how many options are in both of two sets."""
    count = 0
    for word in range(len(options)):
        count += _bit_count(options[word] & others[word])
    return count


@lean
def first_common(options: Array, others: Array, start: int) -> int:
    """Return the first option from `start` on that is in both of two sets, or `NONE`."""
    from_start = -1 << (start % WORD)
    for word in range(start // WORD, len(options)):
        common = options[word] & others[word] & from_start
        if common:
            return word * WORD + _bit_count((common & -common) - 1)
        from_start = -1
    return NONE


@lean
def _bit_count(word: int) -> int:
    """Return the number of bits that are set. The compiler turns this loop into one instruction."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count
