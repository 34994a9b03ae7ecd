"""Find a claim's mentions in its sentence."""

import re
from collections.abc import Iterable


def mention_pattern(mentions: Iterable[str]) -> re.Pattern[str]:
    """Whole words in any letter case, also where lines were wrapped. The longest mention wins."""
    texts = sorted(filter(str.strip, mentions), key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, text.split())) for text in texts) or "(?!)"
    return re.compile(rf"(?<!\w)({choices})(?!\w)", re.IGNORECASE)
