import json
import random

import pytest

from numhg.jobs.close_calls import close_call
from numhg.quantities import read_article
from numhg.training.headlines import article_key
from numhg.verifier import VERIFIER
from numhg.verifier.train import run
from numhg.verifier.train.corruptions import corrupted
from numhg.verifier.train.recipe import VerifierData
from numhg.verifier.train.rows import prepare_pairs
from support import write_jsonl
from support.news import made_up

RECIPE = """
format = 1
kind = "verifier"
model = {{ base = "{base}" }}
data = {{ pairs = ["pairs.jsonl"], held_back = 0.2 }}
adapter = {{ rank = 8, adapt_from = 0, epochs = 10, learning_rate = 0.005, head_learning_rate = 0.01 }}
"""


def test_a_killed_run_goes_on_and_its_verifier_learns_the_fault(numhg, tiny_deberta, tmp_path, monkeypatch):
    pairs = [{"right": "Sales fell", "wrong": "Sales rose", "kind": "direction"}]
    write_jsonl(
        tmp_path / "pairs.jsonl",
        [{"news": f"Sales fell. {row['news']}", "pairs": pairs} for row in made_up(50)],
    )
    (tmp_path / "tiny.toml").write_text(RECIPE.format(base=tiny_deberta))
    steps, loss = iter(range(3)), run._loss
    with monkeypatch.context() as killed, pytest.raises(ZeroDivisionError):
        killed.setattr("numhg.training.fitting.CHECKPOINT_SECONDS", 0)
        killed.setattr(run, "_loss", lambda *given: loss(*given) * (1 / (2 - next(steps))))
        numhg("train", "tiny.toml", "--data", tmp_path)
    done, folder = numhg("train", "tiny.toml", "--data", tmp_path), tmp_path / "runs/tiny"
    assert done.status == 0 and "going on from checkpoint-2" in done.err
    assert {path.name for path in folder.iterdir()} == {"run.json", "verifier.json", "verifier.safetensors"}
    assert json.loads((folder / "run.json").read_text())["results"]["auc"] > 0.95
    assert "already holds" in numhg("train", "tiny.toml", "--data", tmp_path).err

    belief = VERIFIER.load(folder).believe(read_article("Sales fell."), "Sales rose", [])
    assert (belief.odds < 0, belief.fault, belief.word) == (True, "direction", "rose")
    (tmp_path / "a.txt").write_text("Sales fell.")
    assert numhg("check", "--article", "a.txt", "--headline", "Sales rose", "--model", folder).status == 1


def test_a_recipe_goes_on_from_its_first_recipe_or_from_a_model(numhg, tiny_deberta, tmp_path):
    pairs = [{"right": "Sales fell", "wrong": "Sales rose", "kind": "direction"}]
    rows = [{"news": f"Sales fell. {row['news']}", "pairs": pairs} for row in made_up(50)]
    write_jsonl(tmp_path / "pairs.jsonl", rows)
    (tmp_path / "one.toml").write_text(first := RECIPE.format(base=tiny_deberta))
    # It learns next to nothing itself, so what it knows is from the first.
    idle = first.replace("10, learning_rate = 0.005", "1, learning_rate = 1e-9").replace("0.01", "1e-9")
    (tmp_path / "two.toml").write_text(f'first = "one.toml"\n{idle}')
    for given, folder in (((), "a"), (("--model", "a"), "b")):
        assert numhg("train", "two.toml", "--data", tmp_path, *given, "-o", folder).status == 0
        assert json.loads((tmp_path / folder / "run.json").read_text())["results"]["auc"] > 0.95
        assert not (tmp_path / folder / ".first").exists()
    (tmp_path / "two.toml").write_text(idle.replace("rank = 8", "rank = 4"))
    assert "another rank" in numhg("train", "two.toml", "--data", tmp_path, "--model", "a", "-o", "c").err
    (tmp_path / "two.toml").write_text(f'first = "two.toml"\n{idle}')
    assert "an earlier verifier" in numhg("train", "two.toml", "--data", tmp_path, "-o", "d").err


def test_a_close_call_is_another_figure_and_never_another_rounding():
    article = read_article("The fund raised $184,300. The boat cost $920,000.")
    assert close_call(article, "Fund Raises $184K").wrong.startswith("Fund Raises $9")
    assert close_call(read_article("The fund raised $184,300."), "Fund Raises $184K") is None
    assert close_call(article, "Fund Raises Over $100K") is None


def test_keyed_pairs_find_their_articles_and_no_article_is_on_both_sides(tmp_path):
    rows = made_up(40)
    write_jsonl(tmp_path / "real.jsonl", rows)
    pairs = [{"right": "Fire Kills Many", "wrong": "Flood Kills Many", "kind": "invented"}]
    write_jsonl(tmp_path / "keyed.jsonl", [{"article": article_key(r["news"]), "pairs": pairs} for r in rows])
    data = VerifierData(
        keyed_pairs=["keyed.jsonl"], real=[{"file": "real.jsonl", "numbered": 40}], held_back=0.3
    )
    train, held = prepare_pairs(data, tmp_path, tmp_path, 0, close_call)
    assert sum(pair.right.hypothesis == "Fire Kills Many" for pair in train + held) >= 1
    assert len(train + held) > 40 and held and not {p.article for p in train} & {p.article for p in held}


@pytest.mark.parametrize(
    ("headline", "kind", "wrong"),
    [
        ("Rents Up 5% in Leeds", "direction", "Rents Down 5% in Leeds"),
        ("Rents fall to £900", "to-by", "Rents fall by £900"),
        ("Firm May Cut 40 Jobs", "status", "Firm Cuts 40 Jobs"),
        ("Rents Up 5% in Leeds", "thing", "Rents Up 8% in Leeds"),
        ("Rents Up 5% in Leeds", "party", "Rents Up 5% in Hull"),
        ("Rents Up 5% in Leeds", "invented", "Rents Up 5% in Oslo"),
        ("Rents Climb in Leeds", "invented", "Queen Opens New Bridge"),
    ],
)
def test_a_corruption_changes_one_fact(headline, kind, wrong):
    article = read_article("Rents rose 5% in Leeds and 8% in Hull.")
    assert (wrong, kind) in corrupted(
        headline, article, ["Oslo", "Hull"], ["Queen Opens New Bridge"], random.Random(0)
    )
