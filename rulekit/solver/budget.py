"""How much work a search may do. Work is counted in steps, never in seconds, so that a seed always gives one result."""

from attrs import define


@define
class Budget:
    cases: int  # how many more cases may be tried
    blind_cost: int  # a case from a blind split counts as this many cases, because such a search seldom ends
    work: int  # what is left for the cover kernel and the linear programs; the unit is one variable in one pivot

    @classmethod
    def of(cls, effort: str) -> "Budget":
        return cls(*_EFFORTS[effort])


_EFFORTS = {
    "little": (30_000, 1000, 3_000_000),  # property tests
    "usual": (30_000, 300, 20_000_000),  # bots
    "great": (30_000, 10, 80_000_000),  # `solve`
    "tidy": (500, 10, 10_000_000),  # the search for fewer changes
}
