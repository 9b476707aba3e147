"""The units of metrics. A metric's meaning that is plain text is that of a plain number."""


class Percentage(str):
    """The meaning of a metric that is shown as a percentage."""


class Share(Percentage):
    """The same, of one that lies between 0 and 1, so that its interval does too."""
