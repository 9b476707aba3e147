import sys
from pathlib import Path

from rulekit.language.citing import shipped

ROOT = Path(__file__).parents[1]
SHIPPED = list(shipped())
RULEKIT = [sys.executable, str(ROOT / "cli.py")]
LADDER = ["joker-free", "classic", "joker-new-meld", "joker-two-from-rack", "pressman-2009", "joker-strict"]
