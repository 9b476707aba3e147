"""A program that uses the whole public surface. It runs in this folder, and prints `program.txt`."""

import json
import pickle

from click.testing import CliRunner
from hypothesis import find, settings

import rulekit
from rulekit.commands import main

TURN = {"table": "r4 J r6 | b9 b10 b11", "rack": "r5", "after": "r4-6 | b9 b10 b11 J"}


def show(what, *values):
    print(what, *values)


def keys(what, found, wanted):
    show(what, "lacks", sorted(set(wanted.split()) - set(found)))


def command(line):
    return json.loads(CliRunner().invoke(main, [*line, "--json"]).stdout)


def miser(view):
    most = view.best(view.candidates())
    if len(view.lays(most)) == len(view.rack):
        return most
    return view.best(view.candidates(keep=["J", "J"], rearrange=True, goal="tiles", lapses=0.0))


keys("rulekit", rulekit.__all__, "BestPlay Candidate Comparison Deal Diff Problem RulekitError Rules Simulation")
keys("rulekit", rulekit.__all__, "Verdict View check compare diff judge load pettingzoo_env plugin simulate solve")
keys("plugin", dir(rulekit.plugin), "END JOKER Action Candidate Choice Draw Expression Formula Game Mechanic Number")
keys("plugin", dir(rulekit.plugin), "Play Position Problem Refusal Scene Sentence State Statement Tile Type Variable")
keys("plugin", dir(rulekit.plugin), "Vocabulary Wish YesNo game_of number setting tile_text")
keys("strategies", dir(rulekit.strategies), "actions candidates deals positions tiles turns")

rules = pickle.loads(pickle.dumps(rulekit.load("joker-new-meld", {"opening.points": 40})))
show("rules", rules.name, rules["joker.reuse"], rules.values["opening.points"], rules.fingerprint)
show("problems", [(each.severity, each.place.line) for each in rulekit.check("classic", ["deal=14", "run.min=1"])])
try:
    rulekit.load("clasic")
except rulekit.RulekitError as failure:
    show("error", failure.problems[0].fix)

verdict = rulekit.judge(rules, TURN)
show("verdict", bool(verdict), verdict.legal, verdict.rule, verdict.why, dict(verdict.results))
show("made", rulekit.Verdict(True, None, None, "", {}).legal, rulekit.BestPlay(0, 0, "", "", True, {}).tiles)
play = rulekit.solve(rules, table="r4 J r6", rack="r5 b9 k9", goal="tiles", tidy=True)
show("play", play.tiles, play.points, play.laid, play.after, play.proved)
keys("play", play.row(), "tiles points laid after proved")

run = rulekit.simulate("kids", deals=10, players=2, bots=[miser, "greedy"], seed=3, first=2, jobs=1)
show("simulation", run.deals, run.cut_off, run.metrics["turns"].mean, list(run.by_bot))
keys("simulation", run.as_json(), "variant players bots seed deals matches cut_off interrupted metrics by_bot")
keys("rows", run.rows()[0], "variant metric mean low high n")
found = rulekit.compare("kids", vary={"deal": [5, 4]}, settings={"players": 2}, deals=10)
show("comparison", found.baseline, found.differences["kids deal=4"]["turns"].mean)
keys("comparison", found.as_json(), "baseline players bots seed deals interrupted metrics differences bites by_bot")
keys("rows", found.rows()[0], "baseline variant metric mean low high n p found paired")
apart = rulekit.diff("classic", "opening-50")
show("diff", apart.rows(), [each.legal for each in apart.witnesses[0].verdicts.values()])
keys("diff", apart.as_json(), "settings witness witnesses scoring tried")

deal = rulekit.Deal("classic", players=2, seed=7, number=1)
deal.act("draw")
show("deal", deal.seat, deal.turns, deal.view.rack_sizes, deal.view.pool_size, deal.position["rack"])
while not deal.is_over:
    deal.step("greedy")
show("scores", sum(deal.scores))
game = rulekit.plugin.game_of(rules)
show("strategy", len(find(rulekit.strategies.deals(game), bool, settings=settings(database=None)).rack))

flags = [f"--{key}={value}" for key, value in TURN.items()]
keys("judge", command(["judge", "classic", *flags])["verdicts"]["classic"], "legal rule at why")
keys("solve", command(["solve", "--readings", "--rack=r1-3", "--unopened"])["plays"], "classic official")
keys("explain", command(["explain", "kids", "--changes"]), "settings at ours sheet name title sources")
keys("check", command(["check", "classic", "--set=deal=x"])["problems"][0], "severity file line column message fix")
keys("test", command(["test", "kids", "--runs=0"])["variants"]["kids"], "passed examples properties unexercised")
keys("list", command(["list"])["variants"][0], "name title")
keys("compare", command(["compare", "kids", "--vary=deal=5,4", "--deals=2", "--jobs=1"]), "findings examples")
