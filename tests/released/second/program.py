"""A program that uses what the second release added. It prints `program.txt`."""

import pickle

import rulekit

SHORT = "variant short extends classic\nplayers: 2\nforbid play when round = 1\nend when turns >= 2"
TIMED = "variant timed extends classic\nforbid play when turns < 40\nend when turns >= joker.penalty"


def keys(what, found, wanted):
    print(what, "lacks", sorted(set(wanted.split()) - set(found)))


keys("rulekit", rulekit.__all__, "Review Style Tuning review tune")

style = rulekit.Style(reach=4, open_round=2, open_with="fewest", hold="everything", danger=1, pool_end=3, name="mine")
print("style", style.reach, style.open_round, style.open_with, style.hold, style.danger, style.pool_end, style.name)
print("same", pickle.loads(pickle.dumps(style)) == style, rulekit.Style(reach="perfect") == rulekit.Style())
keys("values", style.values(), "reach open-round open-with hold danger pool-end")
keys("text", str(style).replace(":", "").split(), "reach open-round open-with hold danger pool-end")
deal = rulekit.Deal("classic", players=2, position={"table": "b1-3", "rack": "r10-12 b4 k7"})
print("holds", deal.copy().step(style), deal.copy().step(rulekit.Style()))
print("plays", list(rulekit.simulate(SHORT, deals=2, bots=[style, "greedy"]).by_bot))

shares = []
review = rulekit.review(SHORT, players=2, bots="greedy", effort=0.1, seed=1, jobs=1, progress=shares.append)
print("review", review.variant, review.bots, review.seed, review.effort, review.interrupted, shares[-1])
blocked = next(each for each in review.warnings if each.kind == "blocked")
print("warning", blocked.kind, blocked.players, blocked.figure.mean, bool(blocked.message))
part = review.parts[0]
print("part", part.players, part.fair, part.ladder[0].bot, part.ladder[0].turns.mean, part.ladder[0].blocked.mean)
print("exploit", all(isinstance(each.style, rulekit.Style) for each in part.exploits))
found = review.as_json()
keys("review", found, "variant bots seed effort interrupted warnings parts doubts")
keys("warning", found["warnings"][0], "kind players message measured figure cures")
keys("part", found["parts"][0], "players ladder skill same_winner exploits rules")
keys("ladder", found["parts"][0]["ladder"][0], "bot turns blocked seats early_leader_loses lengths")
keys("exploit", found["parts"][0]["exploits"][0], "reach style in_words challenge from_stalling everyone")
keys("rule", found["parts"][0]["rules"][0], "text at bit deals")
keys("rows", review.rows()[0], "variant kind players message")

tuning = rulekit.tune(TIMED, vary={"joker.penalty": [5, 30]}, want="turns<=10", players=2, bots="greedy", effort=0.01)
print("tuning", tuning.variant, tuning.met, dict(tuning.changes), dict(tuning.settings), tuning.tried, tuning.possible)
check = tuning.checks[0]
print("check", check.wish, check.metric, check.players, check.bots, check.before.mean, check.after.mean, check.met)
print("file", rulekit.load(tuning.text)["joker.penalty"], tuning.metrics["turns"].mean)
keys("tuning", tuning.as_json(), "variant met tried possible seed text settings changes metrics checks unplayable")
keys("rows", tuning.rows()[0], "wish metric players bots met sure before mean low high n")
