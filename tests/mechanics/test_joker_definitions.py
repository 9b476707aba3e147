"""The referee must agree with a literal implementation of docs/jokers.md.

That implementation tries every way to match the tiles before a turn with the tiles after it.
"""

from collections import Counter
from itertools import combinations, permutations, product
from random import Random

import pytest
from project import in_ci

import rulekit
from rulekit.plugin import game_of
from rulekit.positions.answers import judge
from rulekit.positions.samples import small_turn
from rulekit.rummy.melds import shapes_of
from rulekit.tiles.tile import JOKER, bare, face, jokers_in, number, numbered, suit

SETTINGS = {
    "joker.release": ["any", "rack-or-table", "rack", "never"],
    "joker.group-of-three": ["either", "both"],
    "joker.reuse": ["anywhere", "new-meld", "two-from-rack"],
    "joker.locked": [False, True],
    "joker.slide": [False, True],
}


def slots(table):
    return {(at, place): bare(tile) for at, meld in enumerate(table) for place, tile in enumerate(meld)}


def matchings(old, new):
    def ways(tile):
        sources = [slot for slot in old if old[slot] == tile]
        targets = permutations([slot for slot in new if new[slot] == tile], len(sources))
        return [list(zip(sources, each, strict=True)) for each in targets]

    return ({k: v for part in parts for k, v in part} for parts in product(*map(ways, set(old.values()))))


def allows(shapes, before, after, moved, release, group_of_three, reuse, locked, slide):
    old, new = slots(before), slots(after)
    jokers, from_rack = [slot for slot in old if old[slot] == JOKER], new.keys() - moved.values()

    def stands_for(table, slot):
        meld = table[slot[0]]
        if shapes.added:
            return shapes.stands_for(meld, meld[slot[1]])
        if suit(meld[0]) == suit(meld[1]):
            return {face(meld[slot[1]])}
        return {numbered(number(meld[0]), each) for each in range(4)} - set(meld)

    def homes_of_mates(joker, but=()):
        return {moved[slot][0] for slot in old if slot[0] == joker[0] and slot not in (joker, *but)}

    def may_stay(joker):
        if slide and homes_of_mates(joker) == {moved[joker][0]}:
            return [True, False]
        same = bool(stands_for(before, joker) & stands_for(after, moved[joker]))
        kind = shapes.kind_of(before[joker[0]])
        if same and kind.is_sequence and kind is shapes.kind_of(after[moved[joker][0]]):
            return [True, False]
        return [same and moved[joker][0] in homes_of_mates(joker)]

    def replacements(joker):
        beside = {
            moved[slot]
            for slot in old
            if moved[slot][0] in homes_of_mates(joker, [slot]) and release == "rack-or-table"
        }
        fit, meld = [slot for slot in from_rack | beside if new[slot] in stands_for(before, joker)], before[joker[0]]
        is_group_of_three = shapes.kind_of(meld) is shapes.group and (len(meld), jokers_in(meld)) == (3, 1)
        count = 2 if group_of_three == "both" and is_group_of_three else 1
        return [()] if release == "any" else [c for c in combinations(fit, count) if len({new[s] for s in c}) == count]

    def is_reused(joker, spent):
        at = moved[joker][0]
        is_new = max(Counter(slot[0] for slot in old if moved[slot][0] == at).values()) < 3
        own = sum(slot[0] == at for slot in from_rack - set(spent))
        return reuse == "anywhere" or (is_new and (reuse == "new-meld" or own >= 2))

    for stays in product(*map(may_stay, jokers)):
        freed = [joker for joker, stay in zip(jokers, stays, strict=True) if not stay]
        is_split = any(homes_of_mates(joker, freed) - {moved[joker][0]} for joker in jokers if joker not in freed)
        if (freed and release == "never") or (locked and is_split):
            continue
        for spent in (sum(each, ()) for each in product(*map(replacements, freed))):
            if len(set(spent)) == len(spent) and all(is_reused(joker, spent) for joker in freed):
                return True
    return False


@pytest.mark.parametrize(
    ("kind", "tries"),
    in_ci(
        2,
        [
            ("", 3000),
            ("meld pair { tiles: 2; numbers: same; suits: same }", 600),
            ("meld stairs { tiles: 3..7; numbers: rising by 2; suits: same }", 600),
            ("meld rainbow { tiles: 3..4; numbers: rising; suits: different }", 600),
            ("meld set { tiles: 3..4; numbers: same; suits: any }", 600),
        ],
    ),
)
def test_the_referee_follows_the_definitions(kind, tries):
    game, random, verdicts = game_of(rulekit.load(f"extends joker-free\n{kind}")), Random(0), Counter()
    readings = list(product(*SETTINGS.values()))
    rules = {
        each: rulekit.load(f"extends classic\n{kind}", dict(zip(SETTINGS, each, strict=True))) for each in readings
    }
    while verdicts.total() < tries:
        turn = small_turn(game, random, 14)
        if not turn or "J" not in turn["table"] or not is_legal(game, turn):
            continue
        before, after = game.read_table(turn["table"]), game.read_table(turn["after"])
        for reading in random.sample(readings, 5):
            legal = any(
                allows(shapes_of(game), before, after, moved, *reading)
                for moved in matchings(slots(before), slots(after))
            )
            assert judge(game_of(rules[reading]).parse(turn)).legal == legal, (reading, turn)
            verdicts[legal] += 1
    assert min(verdicts[True], verdicts[False]) > tries / 4


def is_legal(game, turn):
    try:
        return judge(game.parse(turn)).legal
    except rulekit.RulekitError:  # The random turn has a third copy of a tile.
        return False
