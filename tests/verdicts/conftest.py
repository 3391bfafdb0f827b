import pytest

import numhg
from numhg.derive.tree import is_arithmetic


@pytest.fixture
def checked(monkeypatch, believing):
    """Checks under a stand-in ranker, which favours what is worked out from the number marked with a star."""

    def run(marked, headline, rest=0.001, worked=0.001, **options):
        news, starred = marked.replace("*", ""), marked.find("*")

        def weight(option, article):
            if not option.derivation:
                return 0.001
            about = any(article.source.as_given(s).start == starred for s in option.derivation.evidence)
            return (1 if about else rest) * (worked if is_arithmetic(option.derivation.calculation) else 1)

        class StandIn:
            def rank(self, question, claimed=()):
                row = [weight(option, question.article) for option in question.options]
                return [chance / sum(row) for chance in row]

        monkeypatch.setattr("numhg.ranker.RANKER.load", lambda _: StandIn())
        return numhg.check(news, headline, **options)

    return run
