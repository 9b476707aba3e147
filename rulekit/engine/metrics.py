"""The units of metrics. A metric whose meaning is a plain `str` is shown as a plain number."""


class Percentage(str):
    """The meaning of a metric that is shown as a percentage."""


class Share(Percentage):
    """The meaning of a percentage that lies between 0 and 1, so that its confidence interval does too."""
